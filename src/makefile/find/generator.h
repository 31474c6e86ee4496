// Automake and CMake projects. Their Makefiles are generated, so the block goes into the one source
// that describes the whole project, and configuring a build tree turns it on.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { GENERATOR_AUTOMAKE, GENERATOR_CMAKE } GeneratorKind;

// Paths are absolute.
typedef struct {
    GeneratorKind kind;
    char *source; // configure.ac, or the top CMakeLists.txt
    char *tree;   // the top of the build tree, or where one is to be configured
} BuildGenerator;

// Whether this is the name of a file that Autoconf, Automake or CMake reads.
bool generator_reads(const char *name);

// Sets *found, or leaves it NULL if the project is of another kind. `folder` is absolute. `name` is
// the Makefile there, or a file that generator_reads(); with NULL, the folder may be anywhere in a
// build tree, or the top of the sources.
bool generator_find(const char *folder, const char *name, BuildGenerator **found, GError **error);
void generator_free(BuildGenerator *generator);

bool generator_has_configured(const BuildGenerator *generator);

// Whether the tools that read its source are here. They need not be, to build a released tarball.
bool generator_is_installed(const BuildGenerator *generator);

// The value of a variable in the top Makefile of an Automake tree, or NULL.
char *generator_variable(const BuildGenerator *generator, const char *name);
