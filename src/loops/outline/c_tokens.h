// C and C++ text as tokens, with comments and directives dropped and brackets paired.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *text;
    guint length; // 0 for the tokens that end the array
    guint line;
    guint directive; // the line of an OpenMP pragma just before it, or 0
    guint partner;   // of an opening bracket: the index of its closing one, or of the end
} CToken;

// So many empty tokens end the array, so that looking ahead needs no test.
enum { C_TOKENS_PADDING = 8 };

// Returns an array of CToken that point into the text.
GArray *c_tokens_read(const char *text, size_t size);

bool c_token_is(const CToken *token, const char *text);
bool c_token_is_word(const CToken *token);
