// The marked block that prof-adapt keeps in a Makefile.
//
//     (a blank line)
//     # >>> profwrap block, format 1 ...
//     # Also in: lib/Makefile                 in the top Makefile, a line for each other one
//     ...the body (render.h)...
//     # <<< profwrap block CHECKSUM
//
// Users keep adapted Makefiles for years: every release must find and remove a format 1 block,
// and answer the calls of prof-adapt that one makes (answer.h).
#pragma once

#include <glib.h>
#include <stdbool.h>

// A Makefile taken apart.
typedef struct {
    char *own;     // the text without the block, to the byte as it was before the block came
    char *content; // the lines between the markers, ending in LF; NULL if there is no block
    bool edited;   // the content is not as it was written
} MakefileParts;

// `path` is for messages. Fails on unpaired markers, a second block or a later format.
bool block_remove(const char *text, const char *path, MakefileParts *result, GError **error);

void makefile_parts_clear(MakefileParts *parts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MakefileParts, makefile_parts_clear)

// The content of a file's block, or NULL if it has none or cannot be read.
char *block_read(const char *path);

// `own` with a block at its end, or else above the part that `make depend` rewrites.
char *block_insert(const char *own, const char *content);

// Whether variables may be set below the block that this text has.
bool block_precedes_settings(const char *text);

// The content for a body. `others` are the other adapted Makefiles, or NULL.
char *block_content(const char *body, char *const *others, bool for_automake);

// The other Makefiles that a block's content names.
GStrv block_others(const char *content);

// A file of templates/ with each @NAME@ replaced. The arguments are pairs of name and value.
char *block_template(const char *name, GError **error, ...) G_GNUC_NULL_TERMINATED;

// A word as Makefile text that reaches the shell unchanged. NULL if it has a control character.
char *block_quote(const char *word, GError **error);
