#include "makefile/find/project.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/error.h"
#include "common/files.h"
#include "common/words.h"

enum { MAX_SUGGESTIONS = 8, MAX_SUBFOLDERS = 200 };

// In make's order. Make does not look for the last by itself.
static const char *const default_names[] = {"GNUmakefile", "makefile", "Makefile", "MAKEFILE",
                                            NULL};

static const char *default_name(const char *folder)
{
    for (const char *const *name = default_names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return *name;
    }
    return NULL;
}

static bool is_likely_name(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return name[0] != '.' && !strstr(name, ".profwrap.") &&
           (strstr(lower, "makefile") || g_str_has_prefix(lower, "make.") ||
            g_str_has_suffix(lower, ".mk") || g_str_has_suffix(lower, ".mak") ||
            g_str_equal(name, "CMakeLists.txt") || g_str_equal(name, "configure"));
}

static void add_likely_files(GPtrArray *found, const char *folder, GPtrArray *subfolders)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) here = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        // A name with a dot is seldom a folder, and a stat of each source is slow.
        bool may_be_folder = subfolders && subfolders->len < MAX_SUBFOLDERS && !strchr(name, '.');
        if (!may_be_folder && !is_likely_name(name))
            continue;
        char *path = g_build_filename(folder, name, NULL);
        if (may_be_folder && g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(subfolders, path);
        else if (is_likely_name(name) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(here, path);
        else
            g_free(path);
    }
    words_sort(here);
    g_ptr_array_extend_and_steal(found, g_steal_pointer(&here));
}

GPtrArray *project_likely_files(const char *folder)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) subfolders = g_ptr_array_new_with_free_func(g_free);
    add_likely_files(found, folder, subfolders);
    words_sort(subfolders);
    for (guint i = 0; i < subfolders->len; i++)
        add_likely_files(found, subfolders->pdata[i], NULL);
    return found;
}

static bool report_none(const char *folder, GError **error)
{
    g_autofree char *parent = g_build_filename(g_str_equal(folder, ".") ? "" : folder, "..", NULL);
    g_autoptr(GPtrArray) likely = project_likely_files(folder);
    if (!likely->len)
        g_ptr_array_extend_and_steal(likely, project_likely_files(parent));
    g_autoptr(GString) advice = g_string_new(
        likely->len ? "name one of these, or first run the configure or cmake that makes one:"
                    : "name one, or run any other build under prof-wrap");
    for (guint i = 0; i < MIN(likely->len, MAX_SUGGESTIONS); i++)
        g_string_append_printf(advice, "\n  %s", (char *)likely->pdata[i]);
    if (likely->len > MAX_SUGGESTIONS)
        g_string_append_printf(advice, "\n  and %u more", likely->len - MAX_SUGGESTIONS);
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    return error_set(error, "there is no Makefile in %s; %s", absolute, advice->str);
}

bool project_is_program(const char *path)
{
    char start[256] = "";
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    bool has_line = fgets(start, sizeof start, file);
    fclose(file);
    return has_line && (g_str_has_prefix(start, ELFMAG) ||
                        (g_str_has_prefix(start, "#!") && !strstr(start, "make")));
}

// The value if *arguments is this option, in any of its forms. Leaves *arguments on its last word.
static const char *option_value(char *const **arguments, const char *letter, const char *name)
{
    const char *word = **arguments;
    if ((g_str_equal(word, letter) || g_str_equal(word, name)) && (*arguments)[1])
        return *++*arguments;
    if (g_str_has_prefix(word, letter) && word[2])
        return word + 2;
    return g_str_has_prefix(word, name) && word[strlen(name)] == '=' ? word + strlen(name) + 1
                                                                     : NULL;
}

static void descend(char **folder, const char *into)
{
    g_autofree char *from = *folder;
    bool replaces = g_path_is_absolute(into) || g_str_equal(from, ".");
    *folder = replaces ? g_strdup(into) : g_build_filename(from, into, NULL);
}

// Takes out -C and the first -f, and returns the other arguments.
static GStrv read_arguments(Project *project, char *const *arguments)
{
    g_autoptr(GStrvBuilder) rest = g_strv_builder_new();
    bool named = false;
    for (const char *value; *arguments; arguments++) {
        if ((value = option_value(&arguments, "-C", "--directory"))) {
            descend(&project->folder, value);
        } else if (!(value = option_value(&arguments, "-f", "--file")) &&
                   !(value = option_value(&arguments, "-f", "--makefile"))) {
            g_strv_builder_add(rest, *arguments);
        } else if (named) {
            g_strv_builder_add(rest, "-f");
            g_strv_builder_add(rest, value);
        } else {
            named = true;
            g_free(project->makefile);
            project->makefile = g_strdup(value);
        }
    }
    return g_strv_builder_end(rest);
}

// Makefile.am and Makefile.in stand for the Makefile that configure makes of them.
static bool name_makefile(Project *project, const char *path, GError **error)
{
    bool is_template = g_str_has_suffix(path, "akefile.am") || g_str_has_suffix(path, "akefile.in");
    g_autofree char *made = g_strndup(path, strlen(path) - (is_template ? strlen(".am") : 0));
    g_autofree char *name = g_path_get_basename(path);
    if (generator_reads(name) && !(is_template && g_file_test(made, G_FILE_TEST_EXISTS))) {
        project->makefile = g_steal_pointer(&name);
        return true;
    }
    if (!g_file_test(made, G_FILE_TEST_EXISTS))
        return error_set(error, "make cannot read %s; run configure, then name the Makefile made",
                         path);
    project->makefile = g_path_get_basename(made);
    return true;
}

static bool read_operand(Project *project, const char *operand, GError **error)
{
    if (access(operand, F_OK) != 0)
        return error_set_errno(error, "cannot find %s", operand);
    if (g_file_test(operand, G_FILE_TEST_IS_DIR)) {
        project->folder = g_strdup(operand);
        return true;
    }
    project->folder = g_path_get_dirname(operand);
    if (!project_is_program(operand))
        return name_makefile(project, operand, error);
    return access(operand, X_OK) == 0 ||
           error_set(error, "%s is not executable; name a program, a Makefile or a folder",
                     operand);
}

void project_set_arguments(Project *project, char *const *arguments)
{
    GPtrArray *words = words_new();
    const BuildGenerator *generator = project->generator;
    if (!project->makefile && generator->kind == GENERATOR_CMAKE)
        words_add(words, "cmake", "--build", files_below(generator->tree, project->folder) ?: ".",
                  *arguments ? "--" : NULL, NULL);
    else
        words_add(words, "make", NULL);
    // read_arguments() leaves any further -f in this form.
    if (project->makefile && (g_strv_contains((const char **)arguments, "-f") ||
                              g_str_equal(project->makefile, "MAKEFILE") ||
                              g_strcmp0(project->makefile, default_name(project->folder)) != 0))
        words_add(words, "-f", project->makefile, NULL);
    words_add_all(words, arguments);
    g_strfreev(project->make);
    project->make = words_end(words);
}

// Unless the user has named one of its Makefiles, a generated project is built from its top.
static void move_to_tree(Project *project)
{
    const BuildGenerator *generator = project->generator;
    bool is_configured = generator_has_configured(generator);
    g_free(project->folder);
    g_free(project->makefile);
    project->folder =
        is_configured ? g_strdup(generator->tree) : g_path_get_dirname(generator->source);
    project->makefile = is_configured ? g_strdup(default_name(project->folder)) : NULL;
}

Project *project_find(const char *operand, char *const *arguments, GError **error)
{
    g_autoptr(Project) project = g_new0(Project, 1);
    if (!read_operand(project, operand ? operand : ".", error))
        return NULL;
    g_auto(GStrv) rest = read_arguments(project, arguments);
    g_autofree char *given = g_steal_pointer(&project->folder);
    project->folder = realpath(given, NULL);
    if (!project->folder) {
        error_set_errno(error, "cannot find %s", given);
        return NULL;
    }
    if (!project->makefile)
        project->makefile = g_strdup(default_name(given));
    if (!generator_find(project->folder, project->makefile, &project->generator, error))
        return NULL;
    bool names_makefile = project->makefile && !generator_reads(project->makefile);
    if (project->generator && !names_makefile) {
        move_to_tree(project);
    } else if (!names_makefile) {
        g_free(project->makefile);
        project->makefile = g_strdup(default_name(given));
    }
    if (!project->generator && !project->makefile) {
        report_none(given, error);
        return NULL;
    }
    project_set_arguments(project, rest);
    return g_steal_pointer(&project);
}

const char *project_file(const Project *project)
{
    if (!project->generator)
        return project->makefile;
    return files_below(project->generator->source, project->folder) ?: project->generator->source;
}

void project_ignore_generator(Project *project)
{
    if (project->makefile)
        g_clear_pointer(&project->generator, generator_free);
}

void project_free(Project *project)
{
    g_free(project->folder);
    g_free(project->makefile);
    g_strfreev(project->make);
    g_clear_pointer(&project->generator, generator_free);
    g_free(project);
}

bool project_enter(const Project *project, GError **error)
{
    g_autofree char *here = realpath(".", NULL);
    if (g_strcmp0(here, project->folder) == 0)
        return true;
    // Makefiles read $(PWD).
    return (chdir(project->folder) == 0 && g_setenv("PWD", project->folder, true)) ||
           error_set_errno(error, "cannot enter %s", project->folder);
}
