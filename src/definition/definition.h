// Profiler definitions: one YAML file each, described in profwrap-profiler(5).
#pragma once

#include "definition/config.h"
#include "definition/recognition.h"

#define PROFILER_BUILTIN "builtin"

// What a rule can ask about a compiler command.
typedef enum {
    FACT_C = 1 << 0, // the language of the sources; in a link, of the driver
    FACT_CXX = 1 << 1,
    FACT_FORTRAN = 1 << 2,
    FACT_COMPILE = 1 << 3, // it generates code from source, or only preprocesses
    FACT_LINK = 1 << 4,    // it links a program or a shared library (not -r)
    FACT_SHARED = 1 << 5,
    FACT_STATIC = 1 << 6,
    FACT_LTO = 1 << 7,
    FACT_MPI = 1 << 8,
    FACT_X86_64 = 1 << 9,    // the target
    FACT_OFFLOAD = 1 << 10,  // one driver compiles for the host and a device, as for HIP and SYCL
    FACT_HOOKLESS = 1 << 11, // the compiler accepts none of the built-in profiler's hooks
} DefinitionFact;

// Which commands a rule is for. All that is given must hold.
typedef struct {
    unsigned when, unless; // facts: all of these, none of those
    const char **families; // any of these; NULL for all
    GRegex *argument;      // some argument matches
    GRegex *no_argument;   // none does
} RuleCondition;

// One entry of `build:`. Its words may hold ${placeholders}; flags.h applies it.
typedef struct {
    RuleCondition condition;
    const char **compile, **link, **libraries, **prefix, **compiler, **environment, **conflicts;
    const char *skip; // why such a command cannot be instrumented
    bool plain_dependencies;
    bool last; // if it applies, no later rule does
} BuildRule;

// A value that the install is asked for, once.
typedef struct {
    const char *name;
    const char **command;
    const char *fallback; // the value if the command fails; without one, that is an error
} InstallQuery;

// What an install consists of, and where to look for one. Of each list, one entry must exist.
typedef struct {
    const char **programs, **libraries, **headers, **files;
    const char **mpi_libraries; // in place of `libraries`, show which MPI it is for; need not exist
    const char **readers;       // programs that read a measurement; need not exist
    const char **below; // patterns for folders in a named prefix that are prefixes themselves
    const char **variables, **pkg_config, **pip;
    InstallQuery **queries;
} InstallRecipe;

// One entry of `measure:`. What it gives replaces what earlier entries gave.
typedef struct {
    RuleCondition condition;
    const char **environment, **launcher;
    const char *read; // a shell command
    const char *note;
} MeasureRule;

// `result:`, what a run leaves behind; see results.h.
typedef struct {
    const char **files; // shell patterns
    const char *read;   // a shell command
} ResultRecipe;

typedef struct {
    const char *backend;  // what <profwrap.h> calls, such as "scorep"; NULL for nothing
    const char **headers; // a source that includes one of these is annotated for this profiler
} AnnotationSupport;

typedef struct {
    const char *name; // for -p: the file's name without .yaml
    const char *path;
    const char *title;
    const char *summary;
    const char *get; // how to get it
    AnnotationSupport annotations;
    Recognition recognition;
    InstallRecipe install;
    BuildRule **build; // NULL if it is only recognised
    MeasureRule **measure;
    ResultRecipe result;
    ConfigFile *file;
} Definition;

static inline bool definition_is_builtin(const Definition *definition)
{
    return g_str_equal(definition->name, PROFILER_BUILTIN);
}

// False if the compiler has all that it takes.
static inline bool definition_needs_install(const Definition *definition)
{
    const InstallRecipe *recipe = &definition->install;
    return recipe->programs || recipe->libraries || recipe->headers || recipe->files;
}

static inline void definition_free(Definition *definition)
{
    config_free(definition->file);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Definition, definition_free)
