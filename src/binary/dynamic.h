// What a linked file asks of the dynamic loader.
#pragma once

#include <glib.h>
#include <libelf.h>
#include <stdbool.h>

typedef struct {
    GPtrArray *needed; // of strings, in order
    char *rpath;       // this and the next are NULL when absent
    char *runpath;
    bool has_soname;
    bool is_pie;
    unsigned machine; // with `word_class`, what a library must match
    unsigned word_class;
} Dynamic;

// A file with no dynamic section needs nothing.
Dynamic *dynamic_read(Elf *elf);
void dynamic_free(Dynamic *dynamic);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dynamic, dynamic_free)
