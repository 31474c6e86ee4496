#include "mpi/link.h"
#include "mpi/prototypes.h"

// "RESULT NAME(TYPE|TYPE)" for each prototype, joined by "; ".
static char *describe(const char *header)
{
    g_autoptr(GPtrArray) prototypes = prototypes_parse(header);
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < prototypes->len; i++) {
        const Prototype *prototype = prototypes->pdata[i];
        g_string_append_printf(text, "%s%s %s(", i ? "; " : "", prototype->result, prototype->name);
        for (unsigned j = 0; j < prototype->parameters->len; j++)
            g_string_append_printf(text, "%s%s", j ? "|" : "",
                                   (char *)prototype->parameters->pdata[j]);
        g_string_append_c(text, ')');
    }
    return g_string_free(text, false);
}

static void test_prototypes(void)
{
    static const char *const cases[][2] = {
        {"int MPI_Finalize(void);", "int MPI_Finalize()"},
        {"extern double\r\nMPI_Wtime ( ) ;", "double MPI_Wtime()"},
        {"int MPI_Init(int *, char ***);", "int MPI_Init(int *|char ***)"},
        {"int MPI_A(const void *const in, MPI_Comm, const MPI_Aint at[], int r[][3]);",
         "int MPI_A(const void *const|MPI_Comm|const MPI_Aint []|int [][3])"},
        {"int MPI_B(unsigned long, long long integer, struct s *, struct s value);",
         "int MPI_B(unsigned long|long long|struct s *|struct s)"},
        {"int MPI_C(int (*call)(int a, int b), int c);", "int MPI_C(int (*)(int a, int b)|int)"},
        {"int MPI_Pcontrol(const int level, ...);", "int MPI_Pcontrol(const int)"},
        {"__attribute__((visibility(\"default\"))) int MPI_D(int a)\n"
         "__attribute__((deprecated(\"gone; use MPI_E(\")));",
         "int MPI_D(int)"},
        {"#pragma once\nint MPIX_F(); int PMPI_F(); int QMPI_F(); int MPIX_F();", "int MPIX_F()"},
        {"typedef int MPI_User_function(void *); typedef int (MPI_Other)(int);", ""},
        {"static inline int f(int a) { return MPI_G(a); } MPI_Comm MPI_H(int);",
         "MPI_Comm MPI_H(int)"},
        {"int MPI_Cut(int a", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *found = describe(cases[i][0]);
        g_assert_cmpstr(found, ==, cases[i][1]);
    }
}

static void test_uses_mpi(void)
{
    static const struct {
        const char *command;
        bool uses_mpi;
    } cases[] = {
        {"gcc a.o -lmpi", true},
        {"gcc a.o -l mpich", true},
        {"gfortran a.o -lmpi_mpifh", true},
        {"gcc a.o -l:libmpi.so.40", true},
        {"gcc a.o /opt/lib/libmpi_cray.a", true},
        {"gcc a.o -Wl,--as-needed,-lmpi", true},
        {"gcc a.o -lm", false},
        {"/opt/mpi/gcc a.o -L/opt/libmpi.a", false},
        {"gcc a.o -lmpi_stubs -lmpiP -lmpir -lmpiuni", false},
        {"gcc -shared a.o -o libmpi.so", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) words = g_strsplit(cases[i].command, " ", -1);
        if (mpi_link_uses_mpi((const char *const *)words) != cases[i].uses_mpi)
            g_error("wrong for: %s", cases[i].command);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/mpi/prototypes", test_prototypes);
    g_test_add_func("/mpi/uses-mpi", test_uses_mpi);
    return g_test_run();
}
