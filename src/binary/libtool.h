// The script that libtool leaves in place of a program that is not installed yet.
#pragma once

#include <glib.h>

// If the file at `path`, with this text, is such a script: the program that it runs. Else NULL.
// *library_path is then set to what the script puts in LD_LIBRARY_PATH, or to NULL.
char *libtool_read_script(const char *path, const char *text, size_t size, char **library_path);
