// What the user has chosen, and what a block records of that.
#pragma once

#include "build/setup.h"

typedef struct {
    SetupOptions setup;
    gboolean opt_in;    // the block is off unless make gets PROFWRAP=1
    gboolean intercept; // use the hook in any case
    gboolean force;     // edit a generated Makefile
} AdaptOptions;

// Adds those of setup_options_add(), --opt-in, --intercept and --force.
void options_add(AdaptOptions *options, GOptionContext *context);

// Whether any is given that a block records.
bool options_are_chosen(const AdaptOptions *options);

// The words for a block's call of prof-adapt, each after a blank.
char *options_encode(const AdaptOptions *options);

// Fills *options from a block's content, of any format.
bool options_read(const char *content, AdaptOptions *options, GError **error);

// Records where the search found the profiler, unless it would find it there in any environment.
void options_remember_install(AdaptOptions *options, const Setup *setup);

// The command that instruments a build alike with no edit, for a shell.
char *options_wrap_command(const AdaptOptions *options, char *const *build);
