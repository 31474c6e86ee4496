// What a compiler said about a loop or a line while it optimised: whether it made vector code, and
// if not, why.
//
// An object built with --loops carries its remarks in REMARK_SECTION, one to a line: the kind's
// name, the two widths, the line and the source's path, with a space between each two. The linker
// joins these sections, and may put zeros between them.
#pragma once

#include <glib.h>
#include <stdbool.h>

#define REMARK_SECTION ".profwrap.remarks"

// Of several remarks about one loop, the one whose kind stands last here tells the most.
typedef enum {
    REMARK_NONE,
    REMARK_NO_REASON,
    REMARK_UNSUPPORTED,
    REMARK_NOT_WORTH_IT,
    REMARK_BRANCH,
    REMARK_SCATTERED,
    REMARK_CALL,
    REMARK_ERRNO,
    REMARK_UNKNOWN_TRIPS,
    REMARK_LOW_LEVEL,
    REMARK_OVERLAP,
    REMARK_DEPENDENCE,
    REMARK_STRICT_SUM,
    REMARK_VECTORISED,
    REMARK_SUM_IN_ORDER, // GCC calls it vectorised, but it adds one number at a time
    REMARK_TEMPORARY,    // about a line: gfortran copies an array there
    REMARK_KINDS,
} RemarkKind;

typedef struct {
    RemarkKind kind;
    unsigned bytes; // in a vector, or 0 if the compiler does not say
    unsigned lanes; // iterations in a vector, or 0 likewise
    unsigned line;
    const char *file; // absolute and interned
} Remark;

// Appends a remark in its stored form, unless it is about the system's code. Its `file` may be
// relative to the current folder.
void remark_store(GString *section, Remark remark);

// Returns an array of Remark. Kinds that only a later release knows are left out.
GArray *remarks_read(const char *section, size_t size);

// In plain words, such as "not vectorised: its arrays may overlap". The caller frees it.
char *remark_text(const Remark *remark);
