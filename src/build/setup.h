// A set-up: the profiler and options that a build is instrumented with. prof-wrap and prof-adapt
// make one from their command line, and hand it to the compiler driver in a variable.
#pragma once

#include <stdint.h>

#include "compiler/compilers.h"

typedef enum {
    LOOPS_OFF,
    LOOPS_TIMED,   // --loops: objects carry their control-flow graphs; the code is unchanged
    LOOPS_COUNTED, // --counts: the program also counts the edges of those graphs
} LoopsLevel;

typedef enum {
    INTERCEPT_PRELOAD,
    INTERCEPT_SHIMS,
    INTERCEPT_NOTHING, // the build's own Makefile adds the flags
} Interception;

typedef struct {
    char *profiler;
    char *profiler_dir;
    char *found_in; // where an adapted build once found the install, in case a search now fails
    GStrv include, exclude;
    gboolean loops, counts, embed;
} SetupOptions;

// Adds -p, --profiler-dir, --include, --exclude, --loops, --counts and --embed, which fill
// *options.
void setup_options_add(SetupOptions *options, GOptionContext *context);

typedef struct {
    Definition *profiler;
    GStrv install;
    Compilers *compilers;
    GRegex *include, *exclude; // NULL if not given
    char *root;                // the folder that source paths are relative to, for those two
    const char *home;          // for links (format/home.h); NULL takes the running top make's
    LoopsLevel loops;
    bool embed;
    uint32_t id;            // Mark.setup; objects with the same one are compiled alike
    uint32_t id_of_flags;   // the same, but for the choice of sources; setup_decode() omits it
    GHashTable *toolchains; // toolchain.c's memory
} Setup;

// Finds the profiler's install. Fails if that is absent, or the options do not go together.
Setup *setup_new(const SetupOptions *options, GError **error);
void setup_free(Setup *setup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Setup, setup_free)

// One number for all that decides how files are compiled and linked, down to where profwrap is
// installed. It is 0 if `setup` is NULL, which stands for plain files.
uint32_t setup_wanted(const Setup *setup, Interception interception);

// One line of ASCII, from which setup_decode() makes the same set-up with no search. Decoding also
// tells common/paths.h where the commands are.
char *setup_encode(const Setup *setup);
Setup *setup_decode(const char *text, GError **error);

// The compiler option for setup->loops, which is not LOOPS_OFF.
char *setup_plugin_option(const Setup *setup);

// Whether --include and --exclude choose this source, named as in a command that runs in `dir`
// (NULL: here).
bool setup_selects(const Setup *setup, const char *source, const char *dir);
