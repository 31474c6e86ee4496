#include "build/setup.h"

#include "build/dependencies.h"
#include "common/error.h"
#include "common/files.h"
#include "common/paths.h"
#include "common/words.h"
#include "compiler/plugin.h"
#include "definition/catalogue.h"
#include "definition/install.h"
#include "format/mark.h"

void setup_options_add(SetupOptions *options, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"profiler", 'p', 0, G_OPTION_ARG_FILENAME, &options->profiler,
         "Instrument for this profiler (default: " PROFILER_BUILTIN ")", "NAME"},
        {"profiler-dir", 0, 0, G_OPTION_ARG_FILENAME, &options->profiler_dir,
         "Where that profiler is installed", "DIR"},
        {"found-in", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &options->found_in, NULL,
         NULL},
        {"include", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->include,
         "Instrument only the sources whose path matches", "REGEX"},
        {"exclude", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->exclude,
         "Leave out the sources whose path matches", "REGEX"},
        {"loops", 0, 0, G_OPTION_ARG_NONE, &options->loops, "Also time every loop", NULL},
        {"counts", 0, 0, G_OPTION_ARG_NONE, &options->counts,
         "Also count loop iterations and statements", NULL},
        {"embed", 0, 0, G_OPTION_ARG_NONE, &options->embed,
         "Link the runtime in, so that programs run without profwrap", NULL},
        {0},
    };
    g_option_context_add_main_entries(context, entries, NULL);
}

static GRegex *new_regex(const char *pattern, GError **error)
{
    return g_regex_new(pattern, G_REGEX_RAW, 0, error);
}

// One expression that matches what any of the patterns does.
static bool join_patterns(const char *option, char *const *patterns, GRegex **joined,
                          GError **error)
{
    if (!patterns)
        return true;
    for (char *const *pattern = patterns; *pattern; pattern++) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(GRegex) alone = new_regex(*pattern, &cause);
        if (!alone)
            return error_set(error, "%s takes a regular expression, such as 'solver/.*\\.c$': %s",
                             option, cause->message);
    }
    g_autofree char *inner = g_strjoinv(")|(?:", (GStrv)patterns);
    g_autofree char *whole = patterns[1] ? g_strdup_printf("(?:%s)", inner) : g_strdup(inner);
    return (*joined = new_regex(whole, error));
}

static const char *pattern_text(const GRegex *regex)
{
    return regex ? g_regex_get_pattern(regex) : "";
}

static void set_ids(Setup *setup)
{
    g_autofree char *definition = NULL;
    g_file_get_contents(setup->profiler->path, &definition, NULL, NULL);
    g_autofree char *install = g_strjoinv("\n", setup->install);
    g_autofree char *flags = g_strdup_printf("%s\n%s\n%s\n%d", setup->profiler->name,
                                             definition ? definition : "", install, setup->loops);
    g_autofree char *all =
        g_strjoin("\n", flags, pattern_text(setup->include), pattern_text(setup->exclude), NULL);
    setup->id_of_flags = mark_hash(flags);
    // clang's assembler refuses a mark whose highest bit is set.
    setup->id = mark_hash(all) >> 1;
}

static bool check_builtin_options(const Setup *setup, GError **error)
{
    if (!definition_is_builtin(setup->profiler))
        return (!setup->loops && !setup->embed) ||
               error_set(error, "--loops, --counts and --embed need the built-in profiler, not %s",
                         setup->profiler->name);
    g_autofree char *dir = paths_private("");
    return !strpbrk(dir, ",:") ||
           error_set(error,
                     "a linker cannot be given %s; move profwrap to a path without , or :", dir);
}

static GStrv find_install(const Definition *profiler, const SetupOptions *options, GError **error)
{
    g_autoptr(GError) cause = NULL;
    GStrv install = definition_find_install(profiler, options->profiler_dir, &cause);
    if (!install && options->found_in)
        install = definition_find_install(profiler, options->found_in, NULL);
    if (!install)
        g_propagate_error(error, g_steal_pointer(&cause));
    return install;
}

Setup *setup_new(const SetupOptions *options, GError **error)
{
    Setup *setup = g_new0(Setup, 1);
    setup->root = g_get_current_dir();
    setup->loops = options->counts ? LOOPS_COUNTED : options->loops ? LOOPS_TIMED : LOOPS_OFF;
    setup->embed = options->embed;
    const char *name = options->profiler ? options->profiler : PROFILER_BUILTIN;
    if (!join_patterns("--include", options->include, &setup->include, error) ||
        !join_patterns("--exclude", options->exclude, &setup->exclude, error) ||
        !(setup->compilers = compilers_load(error)) ||
        !(setup->profiler = definition_load(name, error)) || !check_builtin_options(setup, error) ||
        !(setup->install = find_install(setup->profiler, options, error))) {
        setup_free(setup);
        return NULL;
    }
    setup->install = dependencies_find(setup->install);
    set_ids(setup);
    return setup;
}

void setup_free(Setup *setup)
{
    g_clear_pointer(&setup->profiler, definition_free);
    g_clear_pointer(&setup->compilers, compilers_free);
    g_clear_pointer(&setup->include, g_regex_unref);
    g_clear_pointer(&setup->exclude, g_regex_unref);
    g_clear_pointer(&setup->toolchains, g_hash_table_unref);
    g_strfreev(setup->install);
    g_free(setup->root);
    g_free(setup);
}

uint32_t setup_wanted(const Setup *setup, Interception interception)
{
    if (!setup)
        return 0;
    g_autofree char *dir = paths_private("");
    g_autofree char *text =
        g_strdup_printf(PACKAGE_VERSION " %u %d %d %s", setup->id, interception, setup->embed, dir);
    return g_str_hash(text) << 1 | 1;
}

// The fields of an encoded set-up. The install's values follow them.
enum { BIN_DIR, DEFINITION, ROOT, INCLUDE, EXCLUDE, ID, LOOPS, EMBED, FIELDS };

char *setup_encode(const Setup *setup)
{
    g_autofree char *bin_dir = paths_command("");
    g_autofree char *definition = g_canonicalize_filename(setup->profiler->path, NULL);
    g_autoptr(GPtrArray) fields = words_new();
    words_add(fields, bin_dir, definition, setup->root, pattern_text(setup->include),
              pattern_text(setup->exclude), NULL);
    words_add_printf(fields, "%u", setup->id);
    words_add_printf(fields, "%d", setup->loops);
    words_add_printf(fields, "%d", setup->embed);
    words_add_all(fields, setup->install);

    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < fields->len; i++) {
        g_string_append(text, i ? "," : "");
        g_string_append_uri_escaped(text, fields->pdata[i], "/=", false);
    }
    return g_string_free(text, false);
}

static GStrv split_fields(const char *text)
{
    g_auto(GStrv) fields = g_strsplit(text, ",", -1);
    for (char **field = fields; *field; field++) {
        char *plain = g_uri_unescape_string(*field, NULL);
        if (!plain)
            return NULL;
        g_free(*field);
        *field = plain;
    }
    return g_strv_length(fields) < FIELDS ? NULL : g_steal_pointer(&fields);
}

static unsigned read_number(const char *text)
{
    return g_ascii_strtoull(text, NULL, 10);
}

Setup *setup_decode(const char *text, GError **error)
{
    g_auto(GStrv) fields = split_fields(text);
    if (!fields) {
        error_set(error, "the set-up in the environment is damaged: %s", text);
        return NULL;
    }
    paths_set_bin_dir(fields[BIN_DIR]);
    Setup *setup = g_new0(Setup, 1);
    setup->root = g_strdup(fields[ROOT]);
    setup->id = read_number(fields[ID]);
    setup->loops = read_number(fields[LOOPS]);
    setup->embed = read_number(fields[EMBED]);
    setup->install = g_strdupv(fields + FIELDS);
    if ((*fields[INCLUDE] && !(setup->include = new_regex(fields[INCLUDE], error))) ||
        (*fields[EXCLUDE] && !(setup->exclude = new_regex(fields[EXCLUDE], error))) ||
        !(setup->compilers = compilers_load(error)) ||
        !(setup->profiler = definition_load_file(fields[DEFINITION], error))) {
        setup_free(setup);
        return NULL;
    }
    return setup;
}

char *setup_plugin_option(const Setup *setup)
{
    g_autofree char *plugin =
        paths_private(setup->loops == LOOPS_COUNTED ? PLUGIN_COUNTS : PLUGIN_LOOPS);
    return g_strconcat("-fplugin=", plugin, NULL);
}

// Folders above the root are no part of the project, so `--exclude test` must not match
// /home/test/app/a.c. A pattern can still spell out the whole path.
static bool path_matches(const GRegex *regex, const char *source, const char *absolute,
                         const char *root)
{
    const char *inner = files_below(absolute, root);
    if (!g_path_is_absolute(source) && g_regex_match(regex, source, 0, NULL))
        return true;
    if (!inner)
        return g_regex_match(regex, absolute, 0, NULL);
    return g_regex_match(regex, inner, 0, NULL) || g_regex_match(regex, inner - 1, 0, NULL) ||
           g_regex_match(regex, absolute, G_REGEX_MATCH_ANCHORED, NULL);
}

bool setup_selects(const Setup *setup, const char *source, const char *dir)
{
    if (!setup->include && !setup->exclude)
        return true;
    g_autofree char *base = g_canonicalize_filename(dir ? dir : ".", NULL);
    g_autofree char *absolute = g_canonicalize_filename(source, base);
    return (!setup->include || path_matches(setup->include, source, absolute, setup->root)) &&
           !(setup->exclude && path_matches(setup->exclude, source, absolute, setup->root));
}
