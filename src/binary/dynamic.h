// What a linked file asks of the dynamic loader.
#pragma once

#include <glib.h>
#include <libelf.h>
#include <stdbool.h>

typedef struct {
    GPtrArray *needed;              // of strings, in order
    char *soname, *rpath, *runpath; // NULL when absent
    bool is_pie;
    unsigned machine; // with `word_class`, what a library must match
    unsigned word_class;
} Dynamic;

// A file with no dynamic section needs nothing.
Dynamic *dynamic_read(Elf *elf);
// Nor does one that cannot be read.
Dynamic *dynamic_read_file(const char *path);
void dynamic_free(Dynamic *dynamic);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dynamic, dynamic_free)

// Whether this is the main library of an MPI. Two that differ cannot serve one program.
bool soname_is_mpi(const char *soname);
// The first such library that the file needs, or NULL.
const char *dynamic_needed_mpi(const Dynamic *dynamic);
