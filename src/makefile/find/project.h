// Finds the Makefile that the user means, and the make command that builds with it.
#pragma once

#include "makefile/find/generator.h"

typedef struct {
    char *folder;   // where make runs; absolute
    char *makefile; // as make is given it; NULL with Ninja, or before the first configure
    GStrv make;     // the command, with the user's goals and variables
    BuildGenerator *generator; // NULL unless it is Automake's or CMake's
} Project;

// `operand` is a Makefile or its source, a folder, a program or NULL. `arguments` are for make;
// their -C and first -f say where the Makefile is, too.
Project *project_find(const char *operand, char *const *arguments, GError **error);

// The file that takes the block, or the top one if several do.
const char *project_file(const Project *project);

// Has a generated Makefile, if there is one, take the block like any other.
void project_ignore_generator(Project *project);

// Replaces the goals and variables.
void project_set_arguments(Project *project, char *const *arguments);

void project_free(Project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)

// Makes its folder the working directory, as the rest of this module expects.
bool project_enter(const Project *project, GError **error);

// Whether the file is a compiled program or a script, rather than a Makefile.
bool project_is_program(const char *path);

// The files in `folder` and its direct subfolders that are named like a Makefile, sorted.
GPtrArray *project_likely_files(const char *folder);
