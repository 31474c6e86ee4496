// What a run tells about its source files: the time of each line from the samples, and where the
// build kept graphs, the loops and the counts.
//
// Everything is merged by its place in the source, so a template's instances, and the copies of an
// inline function, are one.
#pragma once

#include "loops/remarks/remark.h"
#include "profile/samples.h"

typedef struct SourceFile SourceFile;

// A time that rests on fewer samples than this may be wrong by a third or more.
enum { ANNOTATION_FEW_SAMPLES = 10 };

typedef struct {
    uint64_t ns;
    uint64_t samples;
} SampledTime;

// A function's lines.
typedef struct {
    SourceFile *file;
    unsigned first_line;
    unsigned last_line;
    const char *name;        // see routine_name
    const char *linker_name; // from a graph, or NULL
    bool is_fortran;
    bool has_instances; // several functions are made from these lines
    unsigned runs;      // how many of those ran, where that is counted
} Routine;

typedef struct SourceLoop {
    Routine *routine;
    SourceFile *file;
    unsigned first_line;
    unsigned last_line;
    unsigned depth; // 1 for an outermost loop of its function
    struct SourceLoop *parent;
    GPtrArray *children;
    struct SourceLoop *next_on_line; // the next one with the same first line
    bool is_goto;                    // it has no head: its first line is part of its body
    bool is_array_expression;        // in Fortran
    bool has_branches;               // besides its exit test; a call that may not return is one
    Remark remark;                   // see loop_remark
    bool counted;
    uint64_t entries;
    uint64_t iterations;
    SampledTime time;     // with the loops inside it and the functions that it calls
    uint64_t own_ns;      // in its own instructions, those of inlined functions included
    bool shares_time;     // with another loop on one of its lines: samples cannot tell which
    bool is_outlined;     // in the body of an OpenMP construct
    const void *credited; // the latest sample that was added to it
} SourceLoop;

// A figure that is lacking for one of the functions made from the line is not shown.
typedef struct {
    bool counted;
    bool are_calls; // a function starts on the line
    bool lacks_count;
    bool has_true; // it has an IF
    bool lacks_true;
    uint64_t count;
    uint64_t true_count;
} LineCounts;

typedef struct {
    SampledTime time;    // with the code inlined there and the functions that it calls
    uint64_t self_ns;    // without them
    uint64_t library_ns; // the part of that in libraries and the kernel,
    uint64_t copying_ns; // and of that, what a copy of an array may cause: malloc, memcpy, faults
    LineCounts counts;
    unsigned copy_starts; // if gfortran copies an array there, its statement's first line; else 0
    const char *defines;  // interned: the first function that was met starting on it, or NULL
    SourceLoop *opens;    // the first loop that starts on it, or NULL
    GPtrArray *loops;     // the innermost ones that it has code in; NULL if there are none
    const void *credited;
} SourceLine;

typedef struct SourceFile {
    const char *path;       // interned
    const char *checksum;   // from its graphs; without one, only its time tells whether it changed
    bool is_twin;           // see annotation_twin_file
    bool has_versions;      // objects were compiled from different states of it
    uint64_t built_unix_ns; // the time of the oldest module with code of it; 0 if unknown
    bool was_copied;        // that module was copied or moved after it was built
    const char *producer;   // of the first sample in it; see binary/producer.h
    GArray *outline;        // of Fortran, from its graphs; else NULL
    GHashTable *lines;      // number -> SourceLine *
    GPtrArray *routines;    // Routine *; they may overlap
    GPtrArray *loops;       // SourceLoop *
} SourceFile;

typedef struct {
    Profile *profile;
    GHashTable *files;  // interned path, or a key of annotation_twin_file's -> SourceFile *
    GPtrArray *nests;   // the outermost SourceLoop *
    GPtrArray *samples; // Sample *
    bool has_graphs;
    bool has_counts;
    uint64_t *placed_ns;  // by function: the self time on any line, even a system header's
    GHashTable *routines; // a key of annotation_routine's -> Routine *
    GStringChunk *strings;
} Annotation;

// An empty one; annotate.h gives a full one.
Annotation *annotation_new(Profile *profile);
void annotation_free(Annotation *annotation);

// These find what they are asked for, or add it.
SourceFile *annotation_file(Annotation *annotation, const char *interned_path);
SourceLine *source_file_add_line(SourceFile *file, unsigned number);

// One line of a macro may define several functions. All but the first get a SourceFile of their
// own with the same path, so that each has its own time on that line.
SourceFile *annotation_twin_file(Annotation *annotation, const SourceFile *file, const char *name);

// A routine is known by its first line, or where that is not known (`name` is not NULL), by name.
Routine *annotation_routine(Annotation *annotation, SourceFile *file, unsigned line,
                            const char *name);

// NULL if nothing is known about the line.
SourceLine *source_file_line(const SourceFile *file, unsigned number);

// The self time of a function that runs code, for which no line is known.
uint64_t annotation_unplaced_ns(const Annotation *annotation, const Function *function);

// What the compiler did with a loop, or NULL if it did not say. An outer loop has a remark only if
// it was vectorised, or its inner loops were unrolled.
const Remark *loop_remark(const SourceLoop *loop);

// "array copy" or "array expression" for such a loop of Fortran; else NULL.
const char *loop_form(const SourceLoop *loop);

// As in the source. The arguments of a template with several instances are left out.
const char *routine_name(Annotation *annotation, Routine *routine);
