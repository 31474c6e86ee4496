// Random Fortran: module procedures with many kinds of argument and result, which call each other.
// Real numbers are small and whole, so that no optimisation changes them.
#include "program.h"

#include <stdio.h>

// `make` gives a value from the integer(8) `h`, and `fold` an integer from the variable @.
static const struct {
    const char *name, *shape, *make, *fold;
} types[] = {
    {"integer(8)", "", "h", "@"},
    {"integer(1)", "", "int(mod(h, 99), 1)", "@"},
    {"real(4)", "", "real(mod(h, 999), 4)", "int(@)"},
    {"real(8)", "", "real(mod(h, 999), 8)", "int(@)"},
    {"real(selected_real_kind(18))", "", "real(mod(h, 999), selected_real_kind(18))", "int(@)"},
    {"real(16)", "", "real(mod(h, 999), 16)", "int(@)"},
    {"complex(8)", "", "cmplx(mod(h, 99), mod(h, 7), 8)", "int(real(@) * 9 + aimag(@))"},
    {"logical", "", "logical(btest(h, 3), 4)", "merge(1, 2, @)"},
    {"type(pair)", "", "pair(h, mod(h, 9))", "@%a + int(@%b)"},
    {"character(3)", "", "'a' // achar(65 + mod(h, 26)) // 'c'", "iachar(@(2:2))"},
    {"real(8)", "(3)", "real([mod(h, 9), 2_8, mod(h, 77)], 8)", "int(sum(@))"},
};
enum { VALUE_TYPES = 9 }; // those that may be passed by value

static struct {
    int result, count, parameters[MOST_PARAMETERS];
} signatures[MOST_FUNCTIONS];

static void write_mix(int type, const char *variable)
{
    g_autoptr(GString) fold = g_string_new(types[type].fold);
    g_string_replace(fold, "@", variable, 0);
    printf("h = mod(h * 31 + %s, 1000003_8)\n", fold->str);
}

// In a form, a line of @ is a call of an earlier function, whose result is mixed into `h`.
static void write_form(const char *form, int caller)
{
    for (; *form; form++) {
        if (*form != '@') {
            putchar(*form);
        } else if (caller) {
            int callee = below(caller), result = signatures[callee].result;
            printf("block\n%s :: v%s\nv = f%d(", types[result].name, types[result].shape, callee);
            for (int i = 0; i < signatures[callee].count; i++)
                printf("%s&\n(%s)", i ? ", " : "", types[signatures[callee].parameters[i]].make);
            printf(")\n");
            write_mix(result, "v");
            printf("end block");
        }
    }
    putchar('\n');
}

static void write_function(int index)
{
    int result = signatures[index].result = below(G_N_ELEMENTS(types));
    int count = signatures[index].count = below(MOST_PARAMETERS + 1);
    printf("recursive function f%d(", index);
    for (int i = 0; i < count; i++)
        printf("%sp%d", i ? ", " : "", i);
    printf(") result(r)\n%s :: r%s\ninteger(8) :: h, i\n", types[result].name, types[result].shape);
    for (int i = 0; i < count; i++) {
        int type = signatures[index].parameters[i] = below(G_N_ELEMENTS(types));
        printf("%s%s :: p%d%s\n", types[type].name,
               type < VALUE_TYPES && below(2) ? ", value" : PICK("", ", optional"), i,
               *types[type].shape ? PICK("(3)", "(:)") : "");
    }
    printf("h = %d\n", index);
    for (int i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("p%d", i);
        write_mix(signatures[index].parameters[i], name);
    }
    for (int left = below(3); left; left--)
        write_form(
            PICK("@", "@", "if (btest(h, 2)) then\n@\nend if", "do i = 1, mod(h, 3)\n@\nend do",
                 "select case (mod(h, 4))\ncase (0)\n@\ncase (2:)\nh = h + 1\nend select",
                 "call inner(2d0)", "call apply(inner)", "h = h + sum(twice([h, 1_8, 2_8]))"),
            index);
    printf("r = %s\ncontains\nrecursive subroutine inner(x)\nreal(8), value :: x\n"
           "h = h + int(x)\nend subroutine\nend function\n",
           types[result].make);
}

void write_fortran(void)
{
    printf("module procedures\nimplicit none\ntype pair\ninteger(8) :: a\nreal(8) :: b\nend type\n"
           "contains\n"
           "elemental integer(8) function twice(x)\ninteger(8), intent(in) :: x\ntwice = 2 * x\n"
           "end function\n"
           "recursive subroutine apply(work)\ninterface\nsubroutine work(x)\nreal(8), value :: x\n"
           "end subroutine\nend interface\ncall work(5d0)\nend subroutine\n");
    int count = 4 + below(MOST_FUNCTIONS - 3);
    for (int i = 0; i < count; i++)
        write_function(i);
    printf("recursive subroutine one_round(h)\ninteger(8) :: h\n");
    write_form("@\n@\n@", count);
    // Through a pointer that is set at run time, the call cannot be inlined.
    printf("end subroutine\nsubroutine other_round(h)\ninteger(8) :: h\nh = 0\nend subroutine\n"
           "end module\nuse procedures\ninteger(8) :: h, total = 0\n"
           "procedure(one_round), pointer :: round => null()\n"
           "if (command_argument_count() == 0) round => one_round\n"
           "if (command_argument_count() == 1) round => other_round\n"
           "!$omp parallel do private(h) reduction(+:total) num_threads(%d)\n"
           "do k = 1, %d\nh = k\ncall round(h)\ntotal = total + h\nend do\nprint *, total\nend\n",
           1 + below(2), ROUNDS);
}
