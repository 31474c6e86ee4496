// What the files that fill an annotation share.
#pragma once

#include "loops/annotation.h"

struct annotator {
    Annotation *annotation;
    GHashTable *routines; // a key of annotator_routine's -> struct routine *
};

// These find what they are asked for, or add it.
struct source_file *annotator_file(struct annotator *annotator, const char *interned_path);
struct source_line *annotator_line(struct source_file *file, unsigned number);

// A routine is known by its first line, or where that is not known (`name` is not NULL), by name.
struct routine *annotator_routine(struct annotator *annotator, struct source_file *file,
                                  unsigned line, const char *name);

// Loops and counts. These come first, since samples are added to loops too.
void annotate_graphs(struct annotator *annotator);
void annotate_samples(struct annotator *annotator);
