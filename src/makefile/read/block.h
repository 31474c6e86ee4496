// The marked block that prof-adapt keeps in a Makefile, configure.ac or CMakeLists.txt.
//
//     # >>> profwrap block, format 2 ...
//     # Also in: lib/Makefile                 in the top Makefile, a line for each other one
//     ...the body (propose/render.h)...
//     # <<< profwrap block CHECKSUM
//
// Format 1 had a blank line first. Users keep adapted files for years: every release must find and
// remove blocks of all earlier formats, and answer the calls of prof-adapt that they make
// (answer/).
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { BLOCK_DEFAULT, BLOCK_OPT_IN, BLOCK_AUTOMAKE, BLOCK_CMAKE } BlockKind;

typedef struct {
    BlockKind kind;
    const char *content; // the lines between the markers
} MarkedBlock;

// A file taken apart.
typedef struct {
    char *own;        // the text without the block, to the byte as it was before the block came
    char *content;    // the lines between the markers, ending in LF; NULL if there is no block
    bool edited;      // the content is not as it was written
    bool is_outdated; // the block is of an earlier format
} BlockParts;

// `path` is for messages. Fails on unpaired markers, a second block or a later format.
bool block_remove(const char *text, const char *path, BlockParts *result, GError **error);

void block_parts_clear(BlockParts *parts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BlockParts, block_parts_clear)

// The content of a file's block, or NULL if it has none or cannot be read.
char *block_read(const char *path);

// `own` with the block in its place (place.h). `path` is for messages.
char *block_insert(const char *own, const MarkedBlock *block, const char *path, GError **error);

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
