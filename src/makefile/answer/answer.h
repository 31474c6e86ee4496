// The hidden options by which blocks call prof-adapt. Adapted files outlive releases, so a question
// that a block has ever asked, and the form of its answer, must not change.
#pragma once

#include "build/setup.h"

typedef struct {
    gboolean define, evaluate; // from a Makefile; see define.h
    gboolean print_prefix;     // from configure --enable-profwrap
    gboolean outdate;          // from a block that is turned off
    char *print_flags;         // from a block of format 1; see flags.h
    gboolean print_hook;       // likewise
} BlockQuestion;

void question_add_options(BlockQuestion *question, GOptionContext *context);
bool question_is_asked(const BlockQuestion *question);

// `arguments` are the command's operands. Returns the line to print, which may be empty.
char *question_answer(const BlockQuestion *question, SetupOptions *options, bool opt_in,
                      char *const *arguments, GError **error);
