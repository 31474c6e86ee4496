// Applies the `recognise:` parts of all profiler definitions to one file at a time.
#pragma once

#include "binary/binary.h"
#include "check/detection.h"

typedef struct Recogniser Recogniser;

Recogniser *recogniser_new(GError **error);
void recogniser_free(Recogniser *recogniser);

// A program, a shared library, an object, or one member of an archive.
typedef struct {
    const Binary *binary;
    const BinaryContent *content;
    bool in_program;    // a library that is judged as part of a program
    const char *member; // its name, if it is in an archive
} Specimen;

// Merges what it shows of each profiler, other than the built-in one, into an array of Detection.
void recogniser_examine(const Recogniser *recogniser, const Specimen *specimen,
                        GPtrArray *detections);

// Drops the detections that another one explains, as Score-P explains function hooks.
void recogniser_drop_replaced(const Recogniser *recogniser, GPtrArray *detections);

// The profiler that a needed library is itself part of, or NULL.
const char *recogniser_library_owner(const Recogniser *recogniser, const char *name);

// The title of a definition, or NULL if there is none by that name.
const char *recogniser_title(const Recogniser *recogniser, const char *name);
