// What a compiler takes each of its input files to be.
#pragma once

#include <stdbool.h>

typedef enum {
    INPUT_LINKER, // an object, a library, or anything unknown
    INPUT_ASSEMBLER,
    INPUT_HEADER, // becomes a precompiled header
    INPUT_PREPROCESSED,
    INPUT_SOURCE,
} InputKind;

typedef struct {
    const char *path;
    const char *forced; // the -x in force, or NULL
    InputKind kind;
    unsigned language; // FACT_C, FACT_CXX, FACT_FORTRAN, or 0 for any other
} Input;

Input input_classify(const char *path, const char *forced);

// Whether it is CUDA or HIP.
bool input_has_device_code(const Input *input);

// Whether -x takes this name.
bool input_is_language(const char *name);

// Whether the compiler generates code from it.
static inline bool input_is_code(const Input *input)
{
    return input->kind == INPUT_SOURCE || input->kind == INPUT_PREPROCESSED;
}
