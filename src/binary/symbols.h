// From an address in a program or shared library to its function and source line.
//
// Opening a file reads only its symbol table. Names are demangled, and debug information is read,
// when first asked for: ask about the functions that will be shown, not about all of them.
// Addresses are those of the ELF file. Everything returned lives as long as the Symbols.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Symbols Symbols;

// One piece of code. A function of the source may have several (clones, constructor variants),
// which share their name and place.
typedef struct {
    uint64_t start;
    uint64_t size;
    const char *linker_name; // as in the symbol table, with any clone suffix
} Symbol;

typedef struct {
    const char *file; // absolute if the compiler recorded its folder; NULL when unknown
    unsigned line;    // 0 when unknown
} SourcePlace;

// One level of the calls that were inlined at an address.
typedef struct {
    const char *function; // as in the source
    SourcePlace place;
} InlineFrame;

// A function of the user's, as the debug information describes it where it was inlined.
typedef struct {
    const char *name; // as in the source
    SourcePlace definition;
    const Symbol *symbol; // code that the same unit has for calls that were not inlined, or NULL
} InlinedFunction;

// Reads a program, a shared library, or a copy of one without its code.
Symbols *symbols_open(const char *path, GError **error);
void symbols_free(Symbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symbols, symbols_free)

// Whether it has lost its symbol table, and so names at most what it exports.
bool symbols_are_stripped(const Symbols *symbols);

// The bytes of a section, or NULL if the file has none by that name.
const void *symbols_section(Symbols *symbols, const char *name, size_t *size);

// The code that contains the address, or NULL. The same code always gives the same pointer.
const Symbol *symbols_find(Symbols *symbols, uint64_t address);

// The name as in the source: `solver::step(int)`, `module::routine`, with clone suffixes dropped.
// The body of an OpenMP construct is a function of its own: `solve [OpenMP 1]`.
const char *symbols_name(Symbols *symbols, const Symbol *symbol);

// Whether a call from `caller` to `callee` merely goes on with the call of one source function
// (into a split-off part, or from a deleting destructor), and so must not be counted again.
bool symbols_call_continues(const Symbol *caller, const Symbol *callee);

// Whether that can be so for any caller.
bool symbol_may_continue(const Symbol *callee);

// Whether the compiler split this code off a function, which alone enters it.
bool symbol_is_part(const Symbol *symbol);

// The source's name of the variable that contains the address, or NULL. It reads all the symbols.
const char *symbols_variable_name(Symbols *symbols, uint64_t address);

// Where the function is defined.
SourcePlace symbols_definition(Symbols *symbols, const Symbol *symbol);

// The compiler and options that made the code at an address (producer.h), or NULL.
const char *symbols_producer(Symbols *symbols, uint64_t address);

// Whether the debug information shows that the function was also inlined somewhere in this file.
bool symbols_also_inlined(Symbols *symbols, const Symbol *symbol);

// An array of InlineFrame, which the caller frees. The first is the instruction's own line, in the
// innermost function; each later one is the call that was inlined, and the last is in
// symbols_find(). Empty when the address is in no function.
GArray *symbols_inline_chain(Symbols *symbols, uint64_t address);

// Adds an InlinedFunction * for each call that was inlined at the address, the outermost first.
// Those from the system's headers are left out. The same function of a unit has the same pointer.
void symbols_inlined_at(Symbols *symbols, uint64_t address, GPtrArray *functions);
