// What --loops and --counts add to a build. Flags are all that they need, for every compiler, so
// the same ones serve a wrapped build and an adapted Makefile; compile/plugin.c tells how.
#pragma once

enum loops_level {
    LOOPS_OFF,
    LOOPS_TIMED,   // --loops: objects carry their control-flow graphs; the code is unchanged
    LOOPS_COUNTED, // --counts: the program also counts the edges of those graphs
};

// One word for each compile of a source file, which the caller frees; NULL for LOOPS_OFF.
char *loops_compile_flag(enum loops_level level);

// Words for each link of a program or shared library, to stand before the recorder. There may be
// none. The caller frees them with g_strfreev.
char **loops_link_flags(enum loops_level level);
