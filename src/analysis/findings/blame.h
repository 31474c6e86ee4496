// From time in libraries, the kernel and calls to the user's function and line that caused it.
#pragma once

#include "analysis/findings/inquiry.h"
#include "loops/annotation.h"

// How much of a path's self time a rule is about.
typedef double PathCharge(const Inquiry *inquiry, const CallPath *path);

// All but waiting and MPI.
PathCharge blame_busy_time;

typedef struct {
    const double *by_path;    // the time in question; NULL stands for blame_busy_time
    const Function *function; // the user's that has the most of that time; may be NULL
    double ns;                // its part
    double all_ns;
    bool with_callees; // for blame_culprit: what the user's functions beneath it take counts too
} Blame;

Blame blame_find(Inquiry *inquiry, PathCharge *charge);

// The same for times that a rule has gathered in an array from blame_new_times.
double *blame_new_times(Inquiry *inquiry);
Blame blame_of_times(Inquiry *inquiry, const double *by_path);

// The blamed function, at the line that has the most of the charged time.
Culprit blame_culprit(Inquiry *inquiry, const Blame *blame);

// The nearest path at or above this one that is in the user's own code, and not in a system header
// or a mere wrapper of malloc. NULL if there is none.
const CallPath *blame_owner(Inquiry *inquiry, const CallPath *path);

// NULL if the program was built without --loops, which is quick to tell.
Annotation *loops_annotation(Inquiry *inquiry);

// A function at its hottest line, and the start of a loop.
Culprit culprit_of_function(Inquiry *inquiry, const Function *function);
Culprit culprit_of_loop(Inquiry *inquiry, const SourceLoop *loop);

// "31% of the time, 20% of it in solve (mesh.c:40)", or shorter if the culprit has nearly all.
const char *blame_text(Inquiry *inquiry, const Blame *blame, Culprit culprit);

// What a call sent, received, read or wrote.
double path_bytes(const Profile *profile, const CallPath *path);

// Whether it is malloc, free, new or one of their kin.
bool function_is_allocator(const Function *function);
