#include "definition/search.h"

#include "common/error.h"
#include "definition/prefix.h"

typedef struct {
    const InstallRecipe *recipe;
    GString *places;
    GStrv found;
    bool names_file;
} InstallSearch;

static char *output_of(char **argv, GError **error)
{
    g_autofree char *output = NULL, *complaint = NULL;
    int status;
    if (!g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &complaint,
                      &status, error))
        return NULL;
    if (status == 0)
        return g_strstrip(g_steal_pointer(&output));
    error_set(error, "%s failed: %.500s", argv[0], g_strstrip(*complaint ? complaint : output));
    return NULL;
}

char *search_ask(char **argv, GError **error)
{
    char *output = output_of(argv, error);
    return output ? g_strdelimit(output, "\r\n", ' ') : NULL;
}

G_GNUC_PRINTF(2, 3) static bool missed(InstallSearch *search, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_string_append(search->places, "\n  ");
    g_string_append_vprintf(search->places, format, args);
    va_end(args);
    return false;
}

static bool try_prefix(InstallSearch *search, const char *prefix)
{
    g_autofree char *lacking = NULL;
    search->found = prefix_examine(search->recipe, prefix, &lacking);
    return search->found;
}

static bool try_matches(InstallSearch *search, const char *folder, const char *pattern)
{
    g_auto(GStrv) prefixes = prefix_glob(folder, pattern);
    CONFIG_EACH (prefix, prefixes)
        if (try_prefix(search, *prefix))
            return true;
    return false;
}

// A place that the user or a package names: a prefix, or something in one.
static bool try_named(InstallSearch *search, const char *label, const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return missed(search, "%s: %s does not exist", label, path);
    g_autofree char *prefix = prefix_of(path), *lacking = NULL;
    search->found = prefix_examine(search->recipe, prefix, &lacking);
    CONFIG_EACH (pattern, search->recipe->below)
        if (!search->found)
            try_matches(search, prefix, *pattern);
    if (!search->found)
        return missed(search, "%s: %s has no %s", label, prefix, lacking);
    // Naming one of several files, as TAU_MAKEFILE does, chooses it.
    if (search->recipe->files && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        !g_file_test(path, G_FILE_TEST_IS_EXECUTABLE)) {
        g_autofree char *file = g_canonicalize_filename(path, NULL);
        search->found = g_environ_setenv(search->found, "file", file, true);
        search->names_file = true;
    }
    return true;
}

static bool try_variables(InstallSearch *search)
{
    CONFIG_EACH (variable, search->recipe->variables) {
        const char *value = g_getenv(*variable);
        if (!value || !*value)
            missed(search, "%s: not set", *variable);
        else if (try_named(search, *variable, value))
            return true;
    }
    return false;
}

// Environment modules, Spack and conda put an install's folders in these.
static bool try_search_paths(InstallSearch *search)
{
    static const char *const variables[] = {"PATH", "LD_LIBRARY_PATH", "LIBRARY_PATH",
                                            "CMAKE_PREFIX_PATH", NULL};
    CONFIG_EACH (variable, variables) {
        const char *value = g_getenv(*variable);
        g_auto(GStrv) folders = g_strsplit(value ? value : "", ":", -1);
        CONFIG_EACH (folder, folders) {
            g_autofree char *prefix = prefix_of(*folder);
            // The system's own folders are in every PATH, so a library there comes last.
            bool system = !strcmp(prefix, "/") || !strcmp(prefix, "/usr");
            if (**folder && (search->recipe->programs || !system) && try_prefix(search, prefix))
                return true;
        }
    }
    g_autofree char *names = g_strjoinv(", ", (char **)variables);
    return missed(search, "the folders of %s", names);
}

static bool try_pkg_config(InstallSearch *search)
{
    CONFIG_EACH (package, search->recipe->pkg_config) {
        g_autofree char *label = g_strconcat("pkg-config ", *package, NULL);
        const char *argv[] = {"pkg-config", "--variable=libdir", "--", *package, NULL};
        g_autofree char *libdir = output_of((char **)argv, NULL);
        if (!libdir || !*libdir)
            missed(search, "%s: unknown", label);
        else if (try_named(search, label, libdir))
            return true;
    }
    return false;
}

static bool try_pip(InstallSearch *search)
{
    // Python is slow to start, and --list would ask it again and again.
    static GStrv folders;
    if (search->recipe->pip && !folders) {
        const char *argv[] = {"python3", "-c", "import sys; print('\\n'.join(sys.path[1:]))", NULL};
        g_autofree char *output = output_of((char **)argv, NULL);
        folders = g_strsplit(output ? output : "", "\n", -1);
    }
    CONFIG_EACH (package, search->recipe->pip) {
        CONFIG_EACH (folder, folders)
            if (try_matches(search, *folder, *package))
                return true;
        missed(search, "%s in python3's site-packages", *package);
    }
    return false;
}

static bool try_system(InstallSearch *search, const char *name)
{
    g_autofree char *optional = g_strconcat(name, "*", NULL);
    return try_prefix(search, "/usr/local") || try_prefix(search, "/usr") ||
           try_matches(search, "/opt", optional) ||
           missed(search, "/usr/local, /usr and /opt/%s", optional);
}

// TAU has a file for each configuration, and one without MPI or threads would measure wrongly.
static bool has_choice_of_files(InstallSearch *search)
{
    const char *const *patterns = search->recipe->files;
    g_auto(GStrv) files = patterns && *patterns
                              ? prefix_glob(g_environ_getenv(search->found, "prefix"), *patterns)
                              : NULL;
    if (!files || !files[0] || !files[1])
        return false;
    g_autofree char *list = g_strjoinv("\n    ", files);
    missed(search,
           "an install that has several configurations; give --profiler-dir one of:\n    %s", list);
    return true;
}

GStrv search_install(const Definition *definition, const char *dir, GString *places)
{
    InstallSearch search = {&definition->install, places, NULL, false};
    bool found = dir ? try_named(&search, "--profiler-dir", dir)
                     : try_variables(&search) || try_search_paths(&search) ||
                           try_pkg_config(&search) || try_pip(&search) ||
                           try_system(&search, definition->name);
    if (found && !search.names_file && has_choice_of_files(&search))
        g_clear_pointer(&search.found, g_strfreev);
    return found ? search.found : NULL;
}
