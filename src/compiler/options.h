// What profwrap must know about compilers' options. Any other option is one word and means nothing.
#pragma once

#include <stdbool.h>

typedef enum {
    OPTION_PLAIN,
    OPTION_QUERY, // the compiler answers it and does no work
    OPTION_PREPROCESS,
    OPTION_SYNTAX,
    OPTION_ASSEMBLY,
    OPTION_OBJECT,
    OPTION_OUTPUT,
    OPTION_LANGUAGE,
    OPTION_PREPROCESSOR, // defines a macro or finds a header
    OPTION_LIBRARY,
    OPTION_LINKER,      // the value is one word for the linker
    OPTION_LINKER_LIST, // the value is words for the linker, with commas between
    OPTION_SHARED,
    OPTION_STATIC,
    OPTION_PARTIAL,
    OPTION_STRIP,
    OPTION_NO_LIBC,
    OPTION_FREESTANDING,
    OPTION_LTO,
    OPTION_NO_LTO,
    OPTION_TARGET, // chooses the processor, or the compiler behind a wrapper
    OPTION_END,    // the remaining words are files
} OptionMeaning;

enum {
    VALUE_NEXT = 1,   // the name alone takes the next word
    VALUE_JOINED = 2, // the value may follow the name in one word
};

typedef struct {
    const char *name;
    unsigned value;
    OptionMeaning meaning;
} OptionRow;

typedef struct {
    OptionMeaning meaning;
    const char *value; // "" if it has none; NULL if the next word is missing
    unsigned length;   // in words
} Option;

// Sorted by strcmp(), and ended by a row with no name.
extern const OptionRow option_table[];

// A lone - is a file: standard input.
static inline bool option_starts(const char *word)
{
    return word[0] == '-' && word[1];
}

// Reads the option at the start of `words`, which ends in NULL. A file is one plain word.
Option option_read(char *const *words);

// What one word means to a linker: OPTION_PARTIAL, _SHARED, _QUERY, _STRIP or _PLAIN.
OptionMeaning option_of_linker(const char *word);
