#include "analysis/findings/folding.h"

#include <string.h>

static const char *const waiting[] = {"mpi-imbalance",   "mpi-waiting", "small-messages",
                                      "omp-imbalance",   "omp-serial",  "short-regions",
                                      "lock-contention", NULL};

#define KINDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const struct {
    const char *cause;
    const char *const *symptoms;
    bool is_local; // it explains them only in its own function
} causes[] = {
    {"oversubscribed", waiting, false},
    {"lock-contention", KINDS("omp-imbalance"), false},
    {"short-regions", KINDS("omp-imbalance"), false},
    {"mpi-imbalance", KINDS("mpi-waiting"), true},
    {"small-messages", KINDS("mpi-waiting"), true},
    {"array-temporary",
     KINDS("allocation", "page-faults", "not-vectorised", "narrow-vectors", "cache-misses"), true},
    {"memory-growth", KINDS("allocation", "page-faults"), true},
    {"page-faults", KINDS("allocation"), true},
    {"run-time-checks", KINDS("not-vectorised", "not-inlined"), false},
    {"reference-blas", KINDS("unoptimised", "not-vectorised", "narrow-vectors"), true},
    {"small-io", KINDS("omp-serial", "mpi-imbalance", "mpi-waiting"), true},
    {"growing-cost", KINDS("not-vectorised", "narrow-vectors", "cache-misses", "low-ipc"), true},
};

static bool explains(const Finding *cause, const Finding *symptom)
{
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
        if (strcmp(causes[i].cause, cause->kind) == 0 &&
            g_strv_contains(causes[i].symptoms, symptom->kind) &&
            (!causes[i].is_local ||
             g_strcmp0(cause->culprit.function, symptom->culprit.function) == 0))
            return true;
    return false;
}

static Finding *cause_of(GArray *findings, const Finding *symptom)
{
    for (guint i = 0; i < findings->len; i++)
        if (explains(&g_array_index(findings, Finding, i), symptom))
            return &g_array_index(findings, Finding, i);
    return NULL;
}

static int weightiest_first(const void *a, const void *b)
{
    double left = ((const Finding *)a)->gain.share, right = ((const Finding *)b)->gain.share;
    return (left < right) - (left > right);
}

void findings_fold(GArray *findings, bool is_disturbed)
{
    for (guint i = findings->len; i-- > 0;) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        Finding *cause = cause_of(findings, finding);
        if (cause && !cause->gain.is_estimated)
            cause->gain.share = MAX(cause->gain.share, finding->gain.share);
        if (cause || (is_disturbed && g_strv_contains(waiting, finding->kind)))
            g_array_remove_index(findings, i);
    }
    g_array_sort(findings, weightiest_first);
}
