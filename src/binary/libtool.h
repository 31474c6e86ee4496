// The script that libtool leaves in place of a program that is not installed yet.
#pragma once

#include "binary/binary.h"

// If the text is such a script, sets the kind, target and library path, and returns true.
bool libtool_read_script(Binary *binary, const char *text, size_t size);
