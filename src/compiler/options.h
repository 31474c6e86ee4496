// What profwrap must know about a compiler's options. The names are in share/options.
#pragma once

#include "definition/config.h"

typedef enum {
    OPTION_PLAIN,
    OPTION_QUERY, // the compiler answers it, or does work that is no concern of ours
    OPTION_PREPROCESS,
    OPTION_SYNTAX, // it stops before it generates code for the host
    OPTION_ASSEMBLY,
    OPTION_OBJECT,
    OPTION_OUTPUT,
    OPTION_LANGUAGE,
    OPTION_PREPROCESSOR, // defines a macro or finds a header
    OPTION_LIBRARY,
    OPTION_LINKER,      // the value is one word for the linker
    OPTION_LINKER_LIST, // the value is words for the linker, with commas between
    OPTION_HOST_LIST,   // the same for nvcc's host compiler
    OPTION_HOST_COMPILER,
    OPTION_SHARED,
    OPTION_STATIC,
    OPTION_PARTIAL,
    OPTION_STRIP,
    OPTION_NO_LIBC,
    OPTION_FREESTANDING,
    OPTION_LTO,
    OPTION_NO_LTO,
    OPTION_LEVEL,   // replaces the default level of optimisation
    OPTION_OFFLOAD, // the sources are compiled for a device too
    OPTION_TARGET,  // chooses the processor, or the compiler behind a wrapper
    OPTION_END,     // the remaining words are files
} OptionMeaning;

typedef struct {
    OptionMeaning meaning;
    const char *value; // "" if it has none; NULL if the next word is missing
    unsigned length;   // in words
} Option;

// A GArray, in which a later entry overrides an earlier one of the same name.
typedef GArray OptionTable;
OptionTable *option_table_new(void);

// Adds a mapping from meanings to names to the table that `target` points to.
ConfigReader option_table_read;

// A lone - is a file: standard input.
static inline bool option_starts(const char *word)
{
    return word[0] == '-' && word[1];
}

// Reads the option at the start of `words`, which ends in NULL. A file is one plain word.
Option option_read(const OptionTable *table, char *const *words);

// What one word means to a linker: OPTION_PARTIAL, _SHARED, _QUERY, _STRIP or _PLAIN.
OptionMeaning option_of_linker(const char *word);
