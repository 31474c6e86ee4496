// Writes a seed's random program to standard output, and how to build it to descriptor 3: a line
// of "KIND COMPILER LINKAGE WRAP_OPTION COMPILER_OPTION...". For the kind csmith, it writes
// nothing. usage: make-program SEED
#include "program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *extra_option(void)
{
    return PICK("", "", "", "-g", "-flto", "-fno-omit-frame-pointer", "-fstack-protector-all",
                "-fstack-clash-protection", "-fno-plt", "-ffunction-sections", "-fno-inline",
                "-fno-asynchronous-unwind-tables", "-funroll-loops", "-pipe",
#ifdef __x86_64__
                "-fcf-protection", "-mno-red-zone", "-mstackrealign", "-mcmodel=medium",
#endif
                "-fexceptions");
}

int main(int argc, char **argv)
{
    static const char *const kinds[] = {"c", "c++", "fortran", "csmith", "c"};
    if (argc != 2)
        return EXIT_FAILURE;
    unsigned seed = strtoul(argv[1], NULL, 10);
    g_random_set_seed(seed);
    const char *kind = kinds[seed % G_N_ELEMENTS(kinds)];
    bool is_fortran = strcmp(kind, "fortran") == 0;
    Dialect dialect = {.is_clang = !is_fortran && below(2), .is_cxx = strcmp(kind, "c++") == 0};
#ifdef __x86_64__
    dialect.has_avx2 = __builtin_cpu_supports("avx2");
#endif
    dialect.uses_avx2 = !below(3) && dialect.has_avx2;
    const char *level = PICK("-O0", "-O1", "-O2", "-O2", "-O2", "-O3", "-O3", "-Os", "-Og");
    const char *linkage = PICK("pie", "pie", "pie", "no-pie", "shared", "static");
    const char *wrap_option = PICK("-", "-", "-", "--loops", "--counts");
    const char *first = extra_option(), *second = extra_option();
    dialect.counts = strcmp(wrap_option, "--counts") == 0;
    // Under --counts, a counter follows each call. These options put other code there.
    dialect.tail_calls = strchr("23s", level[2]) && !dialect.counts && !strstr(first, "stack") &&
                         !strstr(second, "stack");
    dprintf(3, "%s %s %s %s %s %s %s %s\n", kind,
            is_fortran         ? "gfortran"
            : dialect.is_clang ? (dialect.is_cxx ? "clang++" : "clang")
                               : (dialect.is_cxx ? "g++" : "gcc"),
            is_fortran && strcmp(linkage, "static") == 0 ? "pie" : linkage, wrap_option, level,
            first, second, dialect.uses_avx2 ? "-mavx2" : "");
    if (is_fortran)
        write_fortran();
    else if (strcmp(kind, "csmith") != 0)
        write_c(dialect);
    return fclose(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
