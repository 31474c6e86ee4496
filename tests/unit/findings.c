// What the findings rest on: compilers' remarks and options, and the folding of symptoms.
#include "analysis/findings/folding.h"
#include "binary/producer.h"
#include "loops/remarks/compilers.h"
#include "loops/remarks/remark.h"

static void assert_section(void (*read)(GString *, const char *), const char *text,
                           const char *expected)
{
    g_autoptr(GString) section = g_string_new(NULL);
    read(section, text);
    g_assert_cmpstr(section->str, ==, expected);
}

static void test_gcc_gives_the_reason_of_its_first_try(void)
{
    assert_section(remarks_from_gcc,
                   "Analyzing loop at /a.c:2\n"
                   "/a.c:2:15: missed:  some scalar iterations would need to be peeled\n"
                   "/a.c:2:15: note:  ***** Re-trying analysis with vector mode V8QI\n"
                   "/a.c:3:5: missed:   not vectorized, possible dependence between data-refs\n"
                   "/a.c:2:15: missed: couldn't vectorize loop\n"
                   "Analyzing loop at /b: c.c:6\n"
                   "/b: c.c:6:15: note:   using an in-order (fold-left) reduction.\n"
                   "/b: c.c:6:15: optimized: loop vectorized using 32 byte vectors\n"
                   "Analyzing loop at /usr/include/d.h:9\n"
                   "/usr/include/d.h:9:1: missed: couldn't vectorize loop\n"
                   "Analyzing loop at /a.c:12\n"
                   "/a.c:12:1: missed: a reason of a later release\n"
                   "/a.c:12:1: missed: couldn't vectorize loop",
                   "level 0 0 2 /a.c\nin-order 32 0 6 /b: c.c\nfailed 0 0 12 /a.c\n");
}

static void test_clang_gives_the_reason_before_the_verdict(void)
{
    assert_section(
        remarks_from_clang,
        "--- !AnalysisFPCommute\nName:            CantReorderFPOps\n"
        "DebugLoc:        { File: '/it''s/a.c', Line: 6, Column: 5 }\n...\n"
        "--- !Missed\nName:            MissedDetails\n"
        "DebugLoc:        { File: '/it''s/a.c', \n                   Line: 5, Column: 2 }\n...\n"
        "--- !Passed\nName:            Vectorized\n"
        "DebugLoc:        { File: /b.c, Line: 9, Column: 2 }\n"
        "Args:\n  - VectorizationFactor: '4'\n...\n",
        "sum 0 0 5 /it's/a.c\nvectorised 0 4 9 /b.c\n");
}

static void test_stored_remarks_skip_what_is_unknown(void)
{
    static const char section[] =
        "sum 0 0 5 /a b.c\n\0\0\0later 1 2 3 /x\nsum\n\ncall 0 0 7 /c\ncut 0";
    g_autoptr(GArray) remarks = remarks_read(section, sizeof section - 1);
    g_assert_cmpuint(remarks->len, ==, 2);
    g_assert_cmpstr(g_array_index(remarks, Remark, 0).file, ==, "/a b.c");
    g_assert_cmpuint(g_array_index(remarks, Remark, 1).kind, ==, REMARK_CALL);
    g_assert_cmpuint(g_array_index(remarks, Remark, 1).line, ==, 7);
}

static void test_options(void)
{
    static const struct {
        const char *producer;
        Optimisation optimisation;
        const char *summary;
    } cases[] = {
        {"GNU C17 12.2.0 -mtune=generic -march=x86-64 -g1", OPTIMISED_NOT, "-O0"},
        {"GNU C17 12.2.0 -march=znver3 -O3 -Og", OPTIMISED_LITTLE, "-Og -march=znver3"},
        {"GNU Fortran2008 12.2.0 -O0 -Ofast -fcheck=all", OPTIMISED_FULLY, "-Ofast -fcheck=all"},
        {"Debian clang version 14.0.6 clang -Os -c a.c -o -Out", OPTIMISED_FULLY, "-Os"},
        {"Debian clang version 14.0.6 clang @flags -c a.c", OPTIMISED_UNKNOWN, NULL},
        {"Debian clang version 14.0.6", OPTIMISED_UNKNOWN, NULL},
        {"GNU C17 12.2.0", OPTIMISED_UNKNOWN, NULL},
        {"GNU AS 2.40", OPTIMISED_UNKNOWN, NULL},
        {"clang based Intel(R) oneAPI DPC++/C++ Compiler icx -g", OPTIMISED_UNKNOWN, NULL},
        {NULL, OPTIMISED_UNKNOWN, NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *summary = producer_summary(cases[i].producer);
        g_assert_cmpuint(producer_options(cases[i].producer).optimisation, ==,
                         cases[i].optimisation);
        g_assert_cmpstr(summary, ==, cases[i].summary);
    }
    g_assert_true(producer_options("GNU C17 12 -march=x86-64 -O2").is_for_any_x86_64);
    g_assert_false(producer_options("GNU C17 12 -mavx2 -march=x86-64 -O2").is_for_any_x86_64);
}

static void assert_folded(const Finding *findings, size_t count, bool is_disturbed,
                          const char *expected)
{
    g_autoptr(GArray) list =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Finding)), findings, count);
    findings_fold(list, is_disturbed);
    g_autoptr(GString) kinds = g_string_new(NULL);
    for (guint i = 0; i < list->len; i++)
        g_string_append_printf(kinds, "%s ", g_array_index(list, Finding, i).kind);
    g_assert_cmpstr(kinds->str, ==, expected);
}

static void test_folding(void)
{
    const Finding findings[] = {
        {.kind = "allocation", .culprit.function = "parse", .gain = {0.1, .is_estimated = true}},
        {.kind = "page-faults", .culprit.function = "copy", .gain = {0.5, .is_estimated = true}},
        {.kind = "array-temporary",
         .culprit.function = "copy",
         .gain = {0.2, .is_estimated = true}},
        {.kind = "omp-imbalance", .culprit.function = "solve", .gain = {0.3, .is_estimated = true}},
        {.kind = "oversubscribed", .gain.share = 0.05},
    };
    assert_folded(findings, 4, false, "omp-imbalance array-temporary allocation ");
    assert_folded(findings, 4, true, "array-temporary allocation ");
    assert_folded(findings, 5, false, "oversubscribed array-temporary allocation ");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/remarks/gcc", test_gcc_gives_the_reason_of_its_first_try);
    g_test_add_func("/remarks/clang", test_clang_gives_the_reason_before_the_verdict);
    g_test_add_func("/remarks/stored", test_stored_remarks_skip_what_is_unknown);
    g_test_add_func("/findings/options", test_options);
    g_test_add_func("/findings/folding", test_folding);
    return g_test_run();
}
