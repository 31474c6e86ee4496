// Asks make what it would run, and through which variables. One dry run answers for the whole
// build, sub-makes included, since each of them evaluates our text after reading its Makefiles.
// It is repeated only if that shows more of them.
#pragma once

#include "makefile/probe/dry_run.h"

// Makefiles are named by their path from the top folder, and those names and variables' names are
// interned (g_intern_string), so == compares them.

// One start of make.
typedef struct {
    const char *makefile; // the first that it read
    char *folder;
    char *shell;
    GPtrArray *files; // interned paths of all that it read, but for compilers' dependency files
} MakeProcess;

// A variable whose value is part of a command.
typedef struct {
    const char *name, *makefile;
    bool is_compiler; // or a linker or stripper; else it holds flags
} VariableUse;

typedef struct {
    char **words;
    bool computed;         // see ShellCommand
    GArray *via;           // of VariableUse, in the order in which their values end
    unsigned line;         // commands of one recipe line share it
    unsigned makes_before; // how many makes had started
} PrintedCommand;

typedef struct {
    GArray *makes;    // of MakeProcess
    GArray *commands; // of PrintedCommand
    GPtrArray *files; // those of all makes, once each
    DryRun run;
} Probe;

// What `make` would do to build everything afresh, with any profwrap block turned off, as if files
// had these texts (real path -> text). `compiler_names` are marked even where they are not
// installed.
Probe *probe_variables(char *const *make, GHashTable *texts, const char *compiler_names,
                       GError **error);

// The same without `via` and with blocks on.
Probe *probe_changed(char *const *make, GHashTable *texts, GError **error);

// Text from a command, less the markers that quotes have kept inside its words.
char *probe_without_markers(const char *text);

// A command's text for comparing two dry runs: without markers, without blanks, which differ where
// a marker was, and without digits, which do where a date is.
char *probe_comparable(char *const *words);

// The explicit targets that a user might name as goals, sorted.
GPtrArray *probe_goals(char *const *make, GError **error);

// The absolute paths of the targets that have both prerequisites and a recipe, in sub-makes too.
// An archive stands for its members. Empty if make cannot be started. `others`, unless
// NULL, gets the targets with no prerequisites (absolute path -> recipe), and is to free both.
GPtrArray *probe_targets(char *const *make, GHashTable *others);

void probe_free(Probe *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Probe, probe_free)
