// Puts proposed changes, an array of FileChange, before the user.
#pragma once

#include "makefile/propose/changes.h"

// Prints a unified diff that `patch` accepts with -p0 or -p1. Its paths are from `folder` if that
// holds all the files; otherwise a message says where they are from.
bool review_print_diff(const GPtrArray *changes, const char *folder, bool colour, GError **error);

// Lets the user change each new text in $VISUAL or $EDITOR. No Makefile is touched.
bool review_in_editor(GPtrArray *changes, GError **error);
