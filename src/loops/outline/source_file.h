// A user's source file, as both the compile and the report read it.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Code from files that match one of these is the system's, and gets no graph.
#define SYSTEM_SOURCES "^/usr/include/;^/usr/lib(64)?/;/include/c[+][+]/;/lib/clang/"
bool source_is_system(const char *path);

// Its text without a byte order mark, in which each line ends in LF or CRLF. Fails unless it is a
// regular file of at most 256 MiB.
GBytes *source_read(const char *path, GError **error);

// The caller frees it.
char *source_checksum(GBytes *text);
