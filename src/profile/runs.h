// The runs that an output folder holds: finding, listing and pruning them.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// A folder with at least one .prof file, as the headers of its first few files describe it.
typedef struct {
    char *dir;
    char *program; // NULL if no header could be read
    char *label;   // prof-run's, or NULL
    unsigned processes;
    unsigned ranks; // the size of the MPI job, or 0
    uint64_t start_unix_ns;
    uint64_t end_unix_ns;
    bool during_build;
    bool partial;
    bool started_here; // in the current folder
} Run;

// $PROFWRAP_OUTPUT, or the "profwrap.out" that programs started in the current folder write to: its
// own, or that of a folder above where a make built them.
const char *runs_output_dir(void);

// The current folder, as ProfileOrigin.start_folder has it.
uint64_t runs_this_folder(void);

// The Run * of an output folder, or of the one inside `dir`; the latest to end comes first.
GPtrArray *runs_list(const char *dir, GError **error);

// Whether it is a run of a program with this name, in whatever folder.
bool run_is_of(const Run *run, const char *program);

// The run that a user means, as a path for profile_load. `name` is a run's folder, one file of it,
// an output folder or the folder above one, a run's name, a program, "previous", or NULL. Among
// several runs it is the newest; one made during a build only if there is no other. In
// the usual output folder, runs that were started in the current folder are preferred.
// `compared_dir` is NULL, or the run that it will be compared with: "previous" is then the one
// before that, and an output folder gives a run of the same program.
char *runs_find(const char *name, const char *compared_dir, GError **error);

// The paths of the .prof files in a run's folder, sorted; or just `run`, if that is a file.
GPtrArray *runs_files(const char *run, GError **error);

// The sorted paths of a folder's entries that end in `suffix`.
GPtrArray *runs_entries(const char *dir, const char *suffix, GError **error);

// An output folder's symbols/, and those of its other users.
GPtrArray *runs_symbols_dirs(const char *output_dir);

// Whether a folder with this name is one of those, and not a run.
bool runs_is_symbols_name(const char *name);

// Where a run's copy of a module's symbols is, or should have been. The caller frees it.
char *runs_symbols_path(const char *run_dir, const char *key);

typedef struct {
    unsigned removed;
    unsigned kept;
    unsigned kept_running; // those among them that were kept because they run, or may
} Pruning;

// Removes all but the newest `keep` runs, and the symbols that only they used. Runs made during a
// build go first. Nothing is removed that the runtime did not write, nor a run that may be going
// on.
bool runs_prune(const char *dir, unsigned keep, Pruning *result, GError **error);

// Removes our files from a run's folder, and the folder if that empties it.
bool runs_remove_folder(const char *run_dir, GError **error);
