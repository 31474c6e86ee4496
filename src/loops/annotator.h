// What the files that fill an annotation share.
#pragma once

#include "loops/annotation.h"

typedef struct {
    Annotation *annotation;
    GHashTable *routines; // a key of annotator_routine's -> Routine *
} Annotator;

// These find what they are asked for, or add it.
SourceFile *annotator_file(Annotator *annotator, const char *interned_path);
SourceLine *annotator_line(SourceFile *file, unsigned number);

// A routine is known by its first line, or where that is not known (`name` is not NULL), by name.
Routine *annotator_routine(Annotator *annotator, SourceFile *file, unsigned line, const char *name);

// Loops and counts. These come first, since samples are added to loops too.
void annotate_graphs(Annotator *annotator);
void annotate_samples(Annotator *annotator);
