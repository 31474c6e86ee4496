#include "build/recorder.h"

#include <inttypes.h>

#include "build/top_make.h"
#include "common/paths.h"
#include "common/words.h"
#include "format/home.h"

static bool forbids_undefined(const CompilerCommand *command)
{
    for (char **word = command->words; *word; word++)
        if (strstr(*word, "-no-undefined") ||
            g_regex_match_simple("(^|,|-z)defs(,|$)", *word, G_REGEX_RAW, 0))
            return true;
    return false;
}

static void add_home(GPtrArray *words, const Setup *setup)
{
    g_autofree char *home = g_strdup(setup->home) ?: top_make_folder(setup->compilers);
    if (home)
        words_add_printf(words,
                         "-Wl,--defsym=" HOME_BASE_SYMBOL "=1,--defsym=" HOME_SYMBOL "=%#" PRIx64,
                         1 + home_hash(home, strlen(home)));
}

void recorder_add(DefinitionFlags *flags, const Setup *setup, const CompilerCommand *link,
                  bool own_libc)
{
    // Libraries of their own before glibc 2.34, and empty since.
    static const char parts_of_libc[] = "-Wl,-ldl,-lpthread";
    // The recorder stands in for libc's functions, so it goes just before libc: a getline or send
    // in one of the project's own libraries must still win.
    GPtrArray *before_libc = link->names_libc ? flags->link : flags->libraries;
    g_autofree char *dir = paths_private("");
    words_add(flags->link, "-Wl,--wrap=__cxa_begin_catch,-u,profwrap_module", NULL);
    words_add_printf(flags->link, "-Wl,%s/libprofwrap-hooks.a", dir);
    add_home(flags->link, setup);
    // After the project's own libraries, which may have hooks of these names.
    words_add_printf(before_libc, "-Wl,%s/libprofwrap-portable.a", dir);
    if (setup->loops == LOOPS_COUNTED)
        words_add_printf(flags->link, "-Wl,-u,profwrap_counts,%s/libprofwrap-counts.a", dir);
    if (link->is_static) {
        words_add_printf(flags->link,
                         "-Wl,--whole-archive,%s/libprofwrap-static.a,--no-whole-archive", dir);
        words_add(flags->link, parts_of_libc, NULL);
        words_add_printf(flags->link, "-Wl,@%s/libprofwrap-static.wrap", dir);
        words_add_printf(flags->libraries, "-Wl,%s/libprofwrap-static.ld", dir);
    } else if (!setup->embed) {
        words_add_printf(before_libc,
                         "-Wl,--push-state,--no-as-needed,%s/libprofwrap-link.so,--pop-state", dir);
        words_add_printf(flags->link, "-Wl,-rpath,%s", dir);
        // The program will run with the system's C library, which has all that the recorder needs.
        if (own_libc)
            words_add(flags->link, "-Wl,--allow-shlib-undefined", NULL);
    } else if (!link->shared) {
        words_add_printf(before_libc,
                         "-Wl,--whole-archive,%s/libprofwrap-embedded.a,--no-whole-archive", dir);
        words_add(before_libc, parts_of_libc, NULL);
        words_add(flags->link, "-Wl,--export-dynamic-symbol=profwrap_*", NULL);
    } else if (forbids_undefined(link)) {
        // A library finds the recorder in the program that loads it.
        words_add(flags->libraries, "-Wl,--unresolved-symbols=ignore-all", NULL);
    }
}

void recorder_add_no_hooks(DefinitionFlags *flags)
{
    g_autofree char *archive = paths_private("libprofwrap-no-hooks.a");
    words_add_printf(flags->libraries, "-Wl,%s", archive);
}
