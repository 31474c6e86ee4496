// The flags that make a compiler put a mark (format/mark.h) into the objects that it writes.
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "format/mark.h"

// The one that works also tells what a compiler is.
typedef enum {
    MARKING_SPECS,      // GCC: a specs file has the assembler read one more file
    MARKING_HEADER,     // clang: a forced header holds the mark
    MARKING_AFTERWARDS, // any other: objcopy adds it
} MarkingMethod;

// `assembler` says that the command has no other sources. The files are in share/marks.
void marking_add_compile(GPtrArray *words, MarkingMethod method, Mark mark, bool assembler);

// For MARKING_AFTERWARDS, the command that marks an object once it is written.
GStrv marking_command(Mark mark, const char *object);

// Notes in a linked file where the compiler's own archives are, unless `dir` is empty.
void marking_add_library_dir(GPtrArray *words, const char *dir);

// For a link, which may generate code from LTO objects.
void marking_add_link(GPtrArray *words, MarkingMethod method);
