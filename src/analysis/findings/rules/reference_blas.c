// reference-blas: much time in Netlib's BLAS, which is written to be read and not to be fast.
#include "analysis/findings/blame.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

// Distributions let libblas.so be a link to whichever BLAS is chosen.
static bool is_reference_library(const Profile *profile, const char *library)
{
    if (!g_str_has_prefix(library, "libblas.") && !g_str_has_prefix(library, "librefblas."))
        return false;
    for (guint i = 0; i < profile->modules->len; i++) {
        const char *path = ((const Module *)profile->modules->pdata[i])->path;
        g_autofree char *real = g_str_has_suffix(path, library) ? realpath(path, NULL) : NULL;
        if (real)
            return !g_regex_match_simple("openblas|blis|mkl|atlas|flexi|armpl", real, G_REGEX_RAW,
                                         0);
    }
    return false;
}

// Projects also carry copies of its sources. Only the products of matrices gain much.
static bool is_matrix_product(const char *name)
{
    return strchr("sdcz", *name) && strlen(name) <= strlen("dsyr2k_") &&
           g_regex_match_simple("^.(gemm|symm|hemm|trmm|trsm|syr2?k|her2?k)_?$", name, G_REGEX_RAW,
                                0);
}

static double reference_time(const Inquiry *inquiry, const CallPath *path)
{
    const Function *function = path->function;
    if (inquiry_percent(inquiry, (double)function->cost.self_ns) < 1)
        return 0;
    bool is_reference = function->library
                            ? is_reference_library(inquiry->profile, function->library)
                            : function->module && is_matrix_product(function->name) &&
                                  inquiry_options(inquiry, function)->is_fortran;
    return is_reference ? (double)path->cost.self_ns : 0;
}

static const char *remedy(Inquiry *inquiry)
{
    glob_t found;
    if (glob("/usr/{lib,lib64,lib/*-linux-gnu,local/lib}/lib{openblas,blis,mkl_rt}.so", GLOB_BRACE,
             NULL, &found) != 0)
        return "Install a tuned BLAS, such as OpenBLAS or BLIS, and link with that. It can change "
               "the results by rounding.";
    const char *name = strrchr(found.gl_pathv[0], '/') + strlen("/lib");
    const char *text = inquiry_text(
        inquiry,
        "Link with -l%.*s instead, which is installed. It can change the results by rounding.",
        (int)strcspn(name, "."), name);
    globfree(&found);
    return text;
}

void rule_reference_blas(Inquiry *inquiry)
{
    Blame blame = blame_find(inquiry, reference_time);
    Gain gain = gain_of_cure(inquiry, blame.all_ns, TUNED_BLAS);
    if (!gain_matters(inquiry, gain))
        return;
    Culprit culprit = blame_culprit(inquiry, &blame);
    inquiry_report(inquiry, (Finding){"reference-blas", culprit, gain,
                                      inquiry_text(inquiry, "the untuned reference BLAS takes %s.",
                                                   blame_text(inquiry, &blame, culprit)),
                                      remedy(inquiry), NULL});
}
