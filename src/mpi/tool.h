// Running a compiler for our own purposes, also from within a wrapped build.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Runs `command` followed by the further words, which end with NULL, in the current folder. What it
// prints goes to *output (which may be NULL) even if it fails; the error quotes its complaints.
bool tool_run(const GPtrArray *command, char **output, GError **error, ...) G_GNUC_NULL_TERMINATED;

// A command of just this program, whose words are freed with it.
GPtrArray *tool_command(const char *program);
