// The routines that the linker puts in place of those in profwrap.F90. This file is compiled once
// for each profiler that <profwrap.h> can call.
#include <profwrap.h>

#include <string.h>

enum { MAX_NAME = 256 };

// Fortran passes the length last, and pads with blanks. Some compilers pass only 32 bits of it.
static const char *c_string(char *buffer, const char *name, unsigned length)
{
    if (length >= MAX_NAME)
        length = MAX_NAME - 1;
    while (length && name[length - 1] == ' ')
        length--;
    buffer[length] = '\0';
    return memcpy(buffer, name, length);
}

void __wrap_profwrap_begin_(const char *name, unsigned length)
{
    char buffer[MAX_NAME];
    PROFWRAP_BEGIN(c_string(buffer, name, length));
}

void __wrap_profwrap_end_(const char *name, unsigned length)
{
    char buffer[MAX_NAME];
    PROFWRAP_END(c_string(buffer, name, length));
}
