// Asks make a question without letting it change a file.
//
// Even under -n and -q, make runs $(shell ...), $(file ...), the rules that remake included files,
// and each recipe line that has $(MAKE) or a +. Here they all run under a preloaded guard
// (dry_guard.c) that lets their writes succeed and discards them. Only $TMPDIR, which is a private
// scratch folder, and profwrap's cache can really be written. A static program escapes the guard.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *out, *err; // what the command printed, in the C locale
    bool succeeded;
} DryRun;

// Runs argv, which brings its own -n or -q. extra_env holds NAME=VALUE strings, or is NULL.
// `stand_ins` (path -> text), or NULL, has what make is to read in place of those files.
// Fails only if the command cannot be started.
bool dry_run(char *const *argv, char *const *extra_env, GHashTable *stand_ins, DryRun *run,
             GError **error);

void dry_run_clear(DryRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DryRun, dry_run_clear)
