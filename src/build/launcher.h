// `prof-wrap --launcher`: the prefix that an adapted build puts before its compilers, as it would
// put ccache. Configured trees keep that command, so every release must accept it.
#pragma once

#include "build/setup.h"

#define LAUNCHER_OPTION "--launcher"

// The options as one string of words, each after a blank. Their values are percent-encoded, so
// make, m4, CMake, libtool and the shell all leave them alone.
char *launcher_encode_options(const SetupOptions *options);

// Decodes the values of options that were parsed from such words.
void launcher_decode_options(SetupOptions *options);

// Becomes the command, instrumented. Unlike prof-wrap, it does not check the result.
G_NORETURN void launcher_run(SetupOptions *encoded, char *const *argv);
