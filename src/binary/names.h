// From the names that compilers give to the linker back to the names in the source.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// For hash tables: on names as long as those of templates, several times faster than g_str_hash().
unsigned name_hash(const void *name);

// The length of a linker name without its clone suffixes and symbol version.
size_t name_base_length(const char *linker_name);

// A copy of that much of it.
char *name_base(const char *linker_name);

// Whether this is a specialised copy or a part of a function.
bool name_is_clone(const char *linker_name);

// Whether Fortran would have to be read differently from C: `solve_` may be either.
bool name_depends_on_language(const char *linker_name);

// Whether this is what a Fortran compiler calls the main program, whatever its real name.
bool name_is_fortran_main(const char *linker_name);

// Whether this is an OpenMP body whose name does not tell which function it came from.
bool name_is_anonymous_openmp(const char *linker_name);

// See symbols_name(). The caller frees the result.
char *name_in_source(const char *linker_name, bool is_fortran);

// See symbol_is_part().
bool name_is_part(const char *linker_name);

// See symbols_call_continues().
bool name_call_continues(const char *caller, const char *callee);
bool name_may_continue(const char *callee);
