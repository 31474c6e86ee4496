// What a rule works with. A rule looks at the run, and reports what it finds:
//
//     void rule_NAME(Inquiry *inquiry)
//     {
//         Blame blame = blame_find(inquiry, time_to_blame);
//         Gain gain = gain_of_saving(inquiry, blame.function, blame.all_ns);
//         if (gain_matters(inquiry, gain))
//             inquiry_report(inquiry, (Finding){"kind", blame_culprit(inquiry, &blame), gain,
//             ...});
//     }
#pragma once

#include "analysis/analysis.h"
#include "analysis/findings/finding.h"
#include "analysis/findings/thresholds.h"
#include "binary/producer.h"

typedef struct {
    Analysis *analysis;
    Profile *profile;
    const Work *work;
    double work_ns;
    double preempted_ns; // waiting for a processor, also within MPI and waits
    bool is_large;       // reading its files again, as for a line, would take long
    GArray *found;       // Finding
    GStringChunk *strings;
    GPtrArray *scratch;      // memory that is freed when the rules are done
    BuildOptions **options;  // see inquiry_options; by function
    const CallPath **owners; // see blame_owner; by path
} Inquiry;

#define RULE(name, scope) void rule_##name(Inquiry *inquiry);
#include "analysis/findings/rules.def"
#undef RULE

// The inquiry adds to `found` and `strings`, which outlive it.
Inquiry inquiry_begin(Analysis *analysis, GArray *found, GStringChunk *strings);
void inquiry_end(Inquiry *inquiry);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inquiry, inquiry_end)

// Without a `command`, the finding gets the one that shows the culprit's source.
void inquiry_report(Inquiry *inquiry, Finding finding);

// How a function was compiled. Nothing is known of one with next to no time, or that is
// not the user's.
const BuildOptions *inquiry_options(const Inquiry *inquiry, const Function *function);

// The lines of a source that has samples, as source_text_read gives them. NULL if there are none.
GPtrArray *inquiry_source(Inquiry *inquiry, const char *path);

// The command that shows a view of one function.
const char *inquiry_command(Inquiry *inquiry, const char *view, const char *function);

// Formatted text that lives as long as the findings.
const char *inquiry_text(Inquiry *inquiry, const char *format, ...) G_GNUC_PRINTF(2, 3);

// "solve (mesh.c:40)", or as much of that as is known.
const char *inquiry_name(Inquiry *inquiry, Culprit culprit);

// "1200" or "3.4 million".
const char *inquiry_count(Inquiry *inquiry, double count);

// Of the work, from 0 to 100.
double inquiry_percent(const Inquiry *inquiry, double ns);

// The gain from saving `ns`, summed over the threads that run `function`, which may be NULL.
Gain gain_of_saving(Inquiry *inquiry, const Function *function, double ns);

// The gain from shortening the run, as the clock measured it, by `ns`.
Gain gain_of_shortening(const Inquiry *inquiry, double ns);

// The least and the most that a kind of cure usually saves of the time that it concerns.
typedef struct {
    double least, most;
} Cure;

// For a cause in code that takes `ns`, where only trying tells how much would be saved. The share
// is 0 unless the code is hot.
Gain gain_of_cure(const Inquiry *inquiry, double ns, Cure cure);

// Whether a gain deserves a finding.
bool gain_matters(const Inquiry *inquiry, Gain gain);
