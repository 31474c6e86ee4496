// LLVM IR as clang prints it before any pass has run, with its blocks' names.
#pragma once

#include "loops/graph/graph.h"

typedef struct {
    char *text;
    GPtrArray *lines;     // pieces of `text`; an instruction is one, however many lines it takes
    GHashTable *metadata; // N -> what follows "!N = "
    GHashTable *files;    // what a DIFile says -> its interned path
} Ir;

Ir *ir_read(const char *text);
void ir_free(Ir *ir);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ir, ir_free)

// The place in the source of a `define` or an instruction; its file is NULL if it has none.
Place ir_place(const Ir *ir, const char *line);

// The number of the metadata that ir_place reads, as text that runs on; or NULL.
const char *ir_location(const char *line);

// The line from its opcode on, or NULL if it is no instruction.
const char *ir_opcode(const char *line);

// The linker's name for the function of a `define`, interned.
const char *ir_function_name(const char *line);

// For the label of a block, the labels of those that jump to it, once for each jump.
GStrv ir_predecessors(const char *line);
