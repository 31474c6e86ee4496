// Which function the members of an OpenMP team wait for at its barriers. It is the one in which the
// busiest thread spends the most time beyond the others or, where threads take turns to be late,
// the one in which the last to reach each barrier has spent the most beyond the first.
#pragma once

#include "analysis/places.h"

typedef struct {
    const Function *cause; // NULL if nothing tells
    int thread;            // the number of the late one; -1 if they take turns
} Lateness;

// Whether it is an OpenMP library's own business. A routine such as omp_get_wtime is not: it is
// part of its caller's work.
bool function_is_openmps(const Function *function);

// Add the regions, then each thread as profile_visit_threads gives them, and then ask. A region is
// known by its body or, if that has no row since it only jumps elsewhere, by its opening call.
typedef struct LatenessSurvey LatenessSurvey;
LatenessSurvey *lateness_survey_new(const Profile *profile);
void lateness_survey_free(LatenessSurvey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LatenessSurvey, lateness_survey_free)
void lateness_add_region(LatenessSurvey *survey, const Function *body, const CallPath *opening,
                         unsigned threads);
void lateness_add_thread(LatenessSurvey *survey, const ThreadCosts *costs);
Lateness lateness_of(LatenessSurvey *survey, const Function *body, const CallPath *opening,
                     uint64_t imbalance_ns);
