// Recognises a tool by its file name. It uses no heap and no lock, for the sake of the exec hook.
#pragma once

#include <stdbool.h>

// Whether the last part of `path` is one of the blank-separated `names`, perhaps with a target
// triplet before it or a version after it. A name that ends in * is a prefix.
bool names_match(const char *names, const char *path);
