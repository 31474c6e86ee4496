// Response files: the word @FILE stands for the words in FILE.
#pragma once

#include <glib.h>

// Past these, a word is left as it is, and the compiler judges it.
enum { RESPONSE_MAX_DEPTH = 16, RESPONSE_MAX_FILES = 2000, RESPONSE_MAX_BYTES = 64 << 20 };

// The words with every @FILE expanded, by GCC's rules. One that names no regular file stays, so
// that a pipe is left for the compiler to read. Paths are relative to `dir`, which may be NULL.
GStrv response_expand(char *const *words, const char *dir);
