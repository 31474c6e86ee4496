// One compiler command line, classified. Only response files are read, and a compiler whose name
// does not tell its dialect is asked for its version.
#pragma once

#include "compiler/compilers.h"
#include "compiler/inputs.h"

// How far the compiler goes.
typedef enum {
    STAGE_NONE, // a query, no input, a malformed line, or a build system's test of the compiler
    STAGE_PREPROCESS,
    STAGE_SYNTAX,
    STAGE_HEADER, // precompiles a header
    STAGE_ASSEMBLY,
    STAGE_OBJECT,
    STAGE_LINK,
} Stage;

typedef struct {
    GStrv argv;              // as given
    unsigned compiler_index; // in argv; launchers such as ccache stand before it
    const CompilerRow *row;
    const Dialect *dialect; // like `row`, NULL for a call of the linker
    GStrv words;            // those after the compiler, with response files expanded

    Stage stage;
    GArray *inputs;            // of Input; the texts here and below point into `words`
    const char *output;        // the value of -o, or NULL
    GPtrArray *target;         // the words that choose a processor or a wrapper's compiler
    GPtrArray *host_words;     // those that nvcc hands to the host's compiler
    const char *host_compiler; // that program; cc for the linker; NULL for any other

    bool shared, is_static, partial; // the kind of link; a dynamic program has none of these
    bool lto;
    bool offloads;     // it compiles for a device too
    bool sets_level;   // of optimisation; known only for a dialect with a default level
    bool freestanding; // it does without the C library
    bool names_libc;   // with -lc
    bool opts_out;     // -DPROFWRAP_SKIP
} CompilerCommand;

// NULL unless argv starts with a compiler or a launcher. `dir` is where it runs; NULL means here.
CompilerCommand *command_new(const Compilers *compilers, char *const *argv, const char *dir);
void command_free(CompilerCommand *command);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CompilerCommand, command_free)

static inline const Input *command_input(const CompilerCommand *command, unsigned index)
{
    return &g_array_index(command->inputs, Input, index);
}

static inline Option command_option(const CompilerCommand *command, char *const *words)
{
    return option_read(command->dialect->options, words);
}

bool command_has_input(const CompilerCommand *command, InputKind kind);

// Whether it is a build system's test of the compiler.
bool command_is_probe(const CompilerCommand *command, const Compilers *compilers, const char *dir);

// Whether it generates code from a source, other than assembler.
bool command_compiles(const CompilerCommand *command);

// Whether it links a program or a shared library.
bool command_links(const CompilerCommand *command);

// Whether flags need dialect_route_to_host().
bool command_has_host_side(const CompilerCommand *command);

// The command as the host's compiler sees it, from that compiler on.
GStrv command_for_host(const CompilerCommand *command);

// The files that it writes, as the command would name them; none before STAGE_HEADER.
GPtrArray *command_outputs(const CompilerCommand *command);

// For linker.c, which reads the words its own way.
CompilerCommand *command_new_unread(char *const *argv, unsigned compiler_index, const char *dir);
void command_read_linker_word(CompilerCommand *command, const char *word);
