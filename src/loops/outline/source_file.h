// A user's source file, as both the compile and the report read it.
#pragma once

#include "binary/system_sources.h"

#include <glib.h>
#include <stdbool.h>

// Its text without a byte order mark, in which each line ends in LF or CRLF. Fails unless it is a
// regular file of at most 256 MiB.
GBytes *source_read(const char *path, GError **error);

// The caller frees it.
char *source_checksum(GBytes *text);
