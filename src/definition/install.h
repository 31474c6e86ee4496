// Finding where a profiler is installed.
#pragma once

#include "definition/definition.h"

// An install is the values of a definition's ${placeholders}, as a NAME=VALUE vector that
// g_environ_getenv() reads and g_strfreev() frees. No entry holds a newline, so joining them with
// "\n" passes an install to another process. "mpi-library", if set, is the path of a shared library
// that needs the MPI which the install was built for, if there is one.
//
// Finds one, in `dir` alone (--profiler-dir) unless that is NULL. May run programs, so call it
// once per build. The error says where it looked and how to get the profiler, or that the
// profiler is only recognised.
GStrv definition_find_install(const Definition *definition, const char *dir, GError **error);

// In an install, if at all: the libraries of its own that the loader would not find, each followed
// by a colon. See build/dependencies.h.
#define INSTALL_DEPENDENCIES "dependencies"

// The text of `prof-wrap --list`.
char *definition_list(GError **error);
