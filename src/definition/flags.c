#include "definition/flags.h"

#include "common/paths.h"
#include "common/words.h"
#include "definition/placeholder.h"

static bool any_matches(const GRegex *pattern, const char *const *arguments)
{
    CONFIG_EACH (argument, arguments)
        if (g_regex_match(pattern, *argument, 0, NULL))
            return true;
    return false;
}

static bool is_of_family(const char *const *families, const char *family)
{
    CONFIG_EACH (name, families)
        if (family && g_ascii_strcasecmp(*name, family) == 0)
            return true;
    return false;
}

bool definition_condition_holds(const RuleCondition *rule, const DefinitionCommand *command)
{
    return (command->facts & rule->when) == rule->when && !(command->facts & rule->unless) &&
           (!rule->families || is_of_family(rule->families, command->family)) &&
           (!rule->argument || any_matches(rule->argument, command->arguments)) &&
           (!rule->no_argument || !any_matches(rule->no_argument, command->arguments));
}

DefinitionFlags *definition_flags_new(const char *skip)
{
    DefinitionFlags *flags = g_new(DefinitionFlags, 1);
    *flags = (DefinitionFlags){
        .environment = words_new(),
        .prefix = words_new(),
        .compiler = words_new(),
        .compile = words_new(),
        .link = words_new(),
        .libraries = words_new(),
        .conflicts = words_new(),
        .skip = skip,
    };
    return flags;
}

static bool has_argument(const DefinitionCommand *command, const char *word)
{
    return command->arguments && g_strv_contains(command->arguments, word);
}

// Adds what makes <profwrap.h> and the Fortran module call the chosen profiler.
static void add_annotation_flags(const Definition *definition, const DefinitionCommand *command,
                                 DefinitionFlags *flags)
{
    const char *backend = flags->skip ? NULL : definition->annotations.backend;
    if (command->facts & FACT_COMPILE && command->facts & (FACT_C | FACT_CXX)) {
        // Searched last, so that a real <dlio_profiler/dlio_profiler.h> wins over ours.
        bool gnu = !g_strcmp0(command->family, "gcc") || !g_strcmp0(command->family, "clang");
        g_autofree char *headers = paths_data("include");
        words_add_printf(flags->compile, gnu ? "-idirafter%s" : "-I%s", headers);
        g_autofree char *upper = backend ? g_ascii_strup(backend, -1) : NULL;
        if (upper)
            words_add_printf(flags->compile, "-DPROFWRAP_WITH_%s", upper);
    }
    if (!backend || !(command->facts & FACT_FORTRAN || has_argument(command, "-lgfortran")))
        return;
    // The module's own routines do nothing, and the linker sends the calls to ours instead. It
    // cannot do so within one object, which LTO makes of them all.
    if (command->facts & FACT_COMPILE && command->facts & FACT_LTO)
        words_add(flags->compile, "-DPROFWRAP_NO_STUBS", NULL);
    if (command->facts & FACT_LINK) {
        g_autofree char *name = g_strconcat("libprofwrap-fortran-", backend, ".a", NULL);
        g_autofree char *archive = paths_private(name);
        words_add(flags->link, "-Wl,--wrap=profwrap_begin_,--wrap=profwrap_end_", NULL);
        // Before the profiler's own libraries, which it calls.
        g_ptr_array_insert(flags->libraries, 0, g_strconcat("-Wl,", archive, NULL));
    }
}

DefinitionFlags *definition_flags_for(const Definition *definition, char *const *install,
                                      const DefinitionCommand *command)
{
    g_autoptr(DefinitionFlags) flags = definition_flags_new(NULL);
    CONFIG_EACH (next, definition->build) {
        const BuildRule *rule = *next;
        if (!definition_condition_holds(&rule->condition, command))
            continue;
        if (rule->skip) {
            definition_flags_free(flags);
            flags = definition_flags_new(rule->skip);
            break;
        }
        flags->plain_dependencies |= rule->plain_dependencies;
        placeholder_expand_words(flags->environment, rule->environment, install);
        placeholder_expand_words(flags->prefix, rule->prefix, install);
        placeholder_expand_words(flags->compiler, rule->compiler, install);
        placeholder_expand_words(flags->conflicts, rule->conflicts, install);
        if (command->facts & FACT_COMPILE)
            placeholder_expand_words(flags->compile, rule->compile, install);
        if (command->facts & FACT_LINK) {
            placeholder_expand_words(flags->link, rule->link, install);
            placeholder_expand_words(flags->libraries, rule->libraries, install);
        }
        if (rule->last)
            break;
    }
    add_annotation_flags(definition, command, flags);
    return g_steal_pointer(&flags);
}

void definition_flags_free(DefinitionFlags *flags)
{
    g_ptr_array_unref(flags->environment);
    g_ptr_array_unref(flags->prefix);
    g_ptr_array_unref(flags->compiler);
    g_ptr_array_unref(flags->compile);
    g_ptr_array_unref(flags->link);
    g_ptr_array_unref(flags->libraries);
    g_ptr_array_unref(flags->conflicts);
    g_free(flags);
}
