// The YAML files that profwrap ships, parsed when it is built: parsing them all would take longer
// than the rest of prof-check. A tree is used only for a file whose text is still the same, so an
// edited file needs no care. prepare-yaml.c writes the tables; a cross-build leaves them empty.
#pragma once

#include "definition/config.h"

// Positions stand for pointers, which the loader would have to relocate at every start.
typedef struct {
    unsigned kind, line, column, count;
    unsigned start; // of a scalar's text in prepared_bytes, or of the items in prepared_nodes
} PreparedNode;

typedef struct {
    unsigned start, size; // in prepared_bytes
    unsigned root;        // in prepared_nodes
} PreparedFile;

// Not in .rodata, where prof-check would take the signatures for traces of their profilers.
extern const unsigned char prepared_bytes[] __attribute__((section(".profwrap.yaml")));
extern const PreparedNode prepared_nodes[];
extern const PreparedFile prepared_files[]; // ends with one of size 0

// The root, still to be filled in, of a new file.
ConfigNode *config_new_root(const char *path);
