// Asks make a question without letting it change a file.
//
// Even under -n and -q, make runs $(shell ...), $(file ...), the rules that remake included files,
// and each recipe line that has $(MAKE) or a +. Here they all run under a seccomp filter, which no
// process can shed: it refuses sockets, and stops each system call that would change a file or
// signal another process. A preloaded guard (dry_guard.c) then reports success and does nothing,
// unless the file is in $TMPDIR, which is a private scratch folder, or in profwrap's cache.
//
// The guard starts no command whose environment has lost it, as after `env -i`. A program that
// cannot load it, such as a static one, is killed by the filter at its first write.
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
