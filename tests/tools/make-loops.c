// Writes a random program full of loops and jumps, twice: as a user would write it, and with calls
// that count for themselves (see fixtures/loops/oracle.c). Both take the same paths.
//
// usage: make-loops c|c-parallel|free|free-parallel|fixed|tangled SEED PLAIN COUNTING
// Prints what the counters mean: "line LINE KEY", "true LINE KEY" or "loop LINE KEY KEY", the last
// for entries and iterations.
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Each form is a template. A newline ends a line, and these letters after a % stand for:
//   l      a statement starts this line
//   t u    around the condition of the line's first IF
//   e E    a loop is entered that starts on this line, or on the next
//   i      its body starts
//   B      statements
//   L N    the same, as the body of a loop; with and without break and continue
//   S J    a simple statement; a jump
//   C M    a condition; one that ends a loop sooner or later
//   v n    the loop's variable; a small number, often zero
//   1 2 3  the labels of this form, which are defined where a colon comes before the digit
//   ( )    braces that only the counting program needs
typedef const char *const *Forms;

typedef struct {
    Forms simple, conditions, endings, jumps, loop_jumps, branches, loops;
    const char *start, *function, *end, *tick, *test, *small;
    bool is_c;
} Language;

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static const Language c = {
    .is_c = true,
    .simple = LIST("x = x * 69069 + 1;", "x = next();", "x += x & 8 ? next() : 77;"),
    .conditions = LIST("x & 16", "!(x & 96)", "x & 4 && next() % 3", "x & 2 || !(next() % 3)",
                       "!(x & 8 && x & 64)", "x & 1 && (x & 32 || next() & 8)", "x % 5 < 2"),
    .endings = LIST("more()", "more() && x % 7", "more() || (next() & 48) == 0"),
    .jumps = LIST("return x;", "goto done;"),
    .loop_jumps = LIST("break;", "continue;"),
    .branches = LIST("%lif (%t%C%u) x++;\n", "%lif (%t%C%u) x = next();\n", "%lif (%t%C%u) %J\n",
                     "%lif (%t%C%u)\n%(%l%J%)\n", "%lif (%t%C%u) {\n%B}\n",
                     "%lif (%t%C%u) {\n%l%S\n%J\n}\n", "%lif (%t%C%u) x += 3; else x *= 5;\n",
                     "%lif (%t(%C) &&\n(%C)%u) {\n%B} else {\n%B}\n",
                     "%lif (%t%C%u) {\n%B} else %(%lif (%t%C%u) {\n%B} else\n%(%l%J%)%)\n",
                     "%lswitch (x % 3) {\ncase 0:\n%Bbreak;\ncase 1:\n%Bdefault:\n%l%S\n}\n"),
    .loops = LIST("%l%efor (int %v = 0, n = %n; %v < n; %v++) {%i\n%L}\n",
                  "%l%efor (int %v = %n;\n%v > 0 && x % 11;\n%v--) {%i\n%L}\n",
                  "%l%ewhile (%M) {%i\n%L}\n", "%l%edo {%i\n%L} while (%M);\n",
                  "%efor (;;) {%i\n%lif (%t!(%M)%u)\n%(%lbreak;%)\n%L}\n",
                  "%ewhile (FOREVER) {%i\n%N%lif (%t!(%M)%u) break;\n}\n",
                  "%lx++; %eREPEAT(%n) %(%ix += 5;%)\n",
                  "%ewhile (1) {%i\n%N%lif (%t!(%M)%u) break;\n}\n", "%l%ewhile (%M)%(%i\n;%)\n",
                  "%l%ewhile (%M) %(%ix++;%)\n", "%l%edo %(%ix++;%) while (%M);\n",
                  "%l%efor (int %v = %n; %v; %v--) %(%iif (%t%C%u) x += 9;%)\n",
                  "%l%ewhile (%M) {%ix++; %efor (int %v = %n; %v; %v--) %(%ix *= 3;%) }\n",
                  "%l%ewhile (%M) %(%ix++;%) %edo {%ix += 2; } while (%M);\n",
                  "%efor (;;) {%i x++; if (!more()) break; }\n",
                  "%lx ^= 1;%E\n%:1%i%l%S\n%B%lif (%t%M%u) goto %1;\n",
                  "%E\n%:1%lif (%t!(%M)%u) goto %2;%i\n%Bgoto %1;\n%:2%l%S\n",
                  "%E\n%:1\n%lif (%t%M%u) {%i\n%l%S\ngoto %1;\n}\n",
                  "%l%Eif (%t%C%u) goto %2;\n%:1%i%l%S\n%:2%l%S\n%lif (%t%M%u)\n%(%lgoto %1;%)\n"),
    .start =
        "#define FOREVER 1\n#define REPEAT(n) for (int k = n; k; k--)\n"
        "#ifdef __cplusplus\nextern \"C\"\n#endif\nunsigned next(void);\n"
        "#ifdef __cplusplus\nextern \"C\"\n#endif\nint more(void), tick(int), test(int, int);\n",
    .function = "unsigned f%d(unsigned x)\n{\n%%B%%lif (%%tx == 1%%u) goto done;\n%%Bdone:\n"
                "return x;\n}\n",
    .end = "int main(void)\n{\n%efor (int i = 0; i < 40; i++) {%i\nf0(next()), f1(next()), "
           "f2(next());\n}\n}\n",
    .tick = "tick(%u); ",
    .test = "test(%u, !!(",
    .small = "next() % 4",
};

static const Language fortran = {
    .simple = LIST("X = MOD(X * 75 + 74, 65537)", "X = NEXT()", "CALL STEP(X)"),
    .conditions = LIST("MOD(X, 3) .EQ. 0", ".NOT. BTEST(X, 4)", "BTEST(X, 2) .AND. X .GT. 20000",
                       "BTEST(X, 5) .OR. MOD(X, 7) .LT. 2"),
    .endings = LIST("MORE()", "MORE() .AND. MOD(X, 9) .NE. 0"),
    .jumps = LIST("RETURN", "GOTO 9"),
    .loop_jumps = LIST("EXIT", "CYCLE"),
    .branches =
        LIST("%lIF (%t%C%u) X = X + 1\n", "%lIF (%t%C%u) CALL STEP(X)\n", "%lIF (%t%C%u) %J\n",
             "%lIF (%t%C%u) THEN\n%l%J\nEND IF\n", "%lIF (%t%C%u) THEN\n%BEND IF\n",
             "%lIF (%t%C%u) GOTO %1\n%B%:1CONTINUE\n", "%lIF (%t%C%u) GOTO %1\n%l%S\n%:1%l%S\n",
             "%lIF (%t%C%u) THEN\n%BELSE IF (%t%C%u) THEN\n%BELSE\n%l%J\nEND IF\n",
             "%lIF (MOD(X, 3) - 1) %1, %2, %3\n%:1%l%S\n%l%S\n%:2%l%S\n%:3%l%S\n",
             "%lSELECT CASE (MOD(X, 4))\nCASE (0)\n%BCASE (1, 2)\n%l%S\nEND SELECT\n"),
    .loops =
        LIST("%l%eDO %v = 1, %n%i\n%LEND DO\n", "%l%eDO %v = %n, 1, -2%i\n%LEND DO\n",
             "%l%eDO %v = 1, %n, 1 + MOD(X, 2)%i\n%LEND DO\n", "%l%eDO %v = 1, 6, 3%i\n%LEND DO\n",
             "%l%eDO %1 %v = 1, %n%i\n%L%:1CONTINUE\n",
             "%l%eDO %1 %v = 1, %n%i\n%lIF (%t%C%u) GOTO %1\n%L%:1CONTINUE\n",
             "%l%eDO WHILE (%M)%i\n%LEND DO\n", "%eDO%i\n%lIF (%t.NOT. MORE()%u) EXIT\n%LEND DO\n",
             "%l%eDO %v = 1, %n%i; X = X + 1; END DO\n",
             "%lK = 0%E\n%:1%i%lK = K + 1\n%lIF (%tK .LT. MOD(X, 6)%u) GOTO %1\n",
             "%E\n%:1%iCONTINUE\n%l%S\n%B%lIF (%t%M%u) GOTO %1\n",
             "%E\n%:1%lIF (%t.NOT. MORE()%u) GOTO %2%i\n%BGOTO %1\n%:2%l%S\n",
             "%E\n%:1%lIF (%t%M%u) THEN%i\n%l%S\nGOTO %1\nEND IF\n",
             "%l%EIF (%t%C%u) GOTO %2\n%:1%i%l%S\n%:2%l%S\n%lIF (%t%M%u) GOTO %1\n"),
    .start = "",
    .function = "SUBROUTINE F%d(X)\nINTEGER X\nLOGICAL MORE, TEST\n%%B%%B9 CONTINUE\nEND\n",
    .end = "%eDO I = 1, 40%i\nCALL STEP(J)\nCALL F0(J)\nCALL F1(J)\nCALL F2(J)\nEND DO\nEND\n",
    .tick = "CALL TICK(%u);",
    .test = "TEST(%u, (",
    .small = "MOD(NEXT(), 4)",
};

// For "tangled": what gfortran gives false lines, so that not every line can have a count.
static const Forms tangled_simple =
    LIST("X = NEXT()", "CALL STEP(X)", "X = MOD(X * 75 &\n+ 74 + N, 65537)", "L = BTEST(X, 3)");
static const Forms tangled_branches = LIST(
    "%lIF (%t%C%u) %J\n", "%lIF (%t%C%u) THEN\n%B%l%J\nEND IF\n",
    "%lIF (%t%C%u) THEN\n%BELSE\n%B%l%J\nEND IF\n", "%lIF (%t%C%u) GOTO %1\n%B%:1%l%S\n",
    "%lIF (%t%C%u) GOTO %1\n%lIF (.FALSE.) THEN\n%l%S\nEND IF\n%:1%l%S\n",
    "ASSOCIATE (Y => X + 1)\n%B%BEND ASSOCIATE\n",
    "%lSELECT CASE (MOD(X, 4))\nCASE (0)\n%BCASE (1)\n%BCASE DEFAULT\n%BEND SELECT\n",
    "%lSELECT CASE (M)\nCASE (:3)\n%BEND SELECT\n",
    "%lSELECT CASE (MOD(X, 5))\nCASE (0)\nCASE (1)\n%l%J\nCASE (2)\n%BCASE (3)\n%l%J\nEND SELECT\n",
    "%lSELECT CASE (N)\nCASE DEFAULT\n%BCASE (1:2)\nEND SELECT\n",
    "%lSELECT CASE (ACHAR(97 + MOD(X, 3)))\nCASE ('a')\n%BCASE ('b')\n%BEND SELECT\n",
    "%lSELECT CASE (L)\nCASE (.TRUE.)\n%BCASE (.FALSE.)\n%BEND SELECT\n",
    "%lSELECT CASE (L)\nCASE (.FALSE.)\n%BCASE (.TRUE.)\n%BEND SELECT\n");

static Language tangled_fortran(void)
{
    Language tangled = fortran;
    tangled.simple = tangled_simple;
    tangled.branches = tangled_branches;
    tangled.function =
        "SUBROUTINE F%d(X)\nINTEGER X\nLOGICAL MORE, TEST, L\nEXTERNAL MORE, TEST, NEXT\n"
        "COMMON N\n"
        "L = X > 9; N = MOD(X, 3); M = MOD(X, 7)\n%%B%%B9 CONTINUE\nEND\n";
    return tangled;
}

// GCC moves a parallel body into a function of its own, with its blocks in another order.
static Language in_parallel(Language serial)
{
    serial.jumps++; // all but the return, which must not leave such a body
    serial.function =
        serial.is_c
            ? "unsigned f%d(unsigned x)\n{\n#pragma omp parallel num_threads(1)\n{\n"
              "%%B%%lif (%%tx == 1%%u) goto done;\n%%Bdone:\nx++;\n}\nreturn x;\n}\n"
            : "SUBROUTINE F%d(X)\nINTEGER X\nLOGICAL MORE, TEST\n!$OMP PARALLEL NUM_THREADS(1)\n"
              "%%B%%B9 CONTINUE\n!$OMP END PARALLEL\nEND\n";
    return serial;
}

static const Language *language;
static bool fixed_form;
static GRand *random_source;
static GString *plain_line;
static FILE *plain, *counting;
static unsigned line = 1, keys, labels = 10;

typedef struct {
    unsigned depth;
    bool in_loop;
} Scope;

static const char *pick(Forms list)
{
    return list[g_rand_int_range(random_source, 0, (int)g_strv_length((char **)list))];
}

static void end_line(void)
{
    const char *text = plain_line->str;
    int label = fixed_form ? (int)strspn(text, "0123456789") : 0;
    fprintf(plain, "%-*.*s%s\n", fixed_form ? 6 : 0, label, text, text + label);
    fputc('\n', counting);
    g_string_truncate(plain_line, 0);
    line++;
}

static void both(const char *format, unsigned number)
{
    g_string_append_printf(plain_line, format, number);
    fprintf(counting, format, number);
}

static void tick(unsigned key)
{
    bool starts = strspn(plain_line->str, "0123456789 ") == plain_line->len;
    fputs(!language->is_c && !starts ? ";" : "", counting);
    fprintf(counting, language->tick, key);
}

static void expand(const char *form, Scope scope);

// Returns whether the last of them is a branch.
static bool statements(Scope scope)
{
    int kind = 0;
    scope.depth++;
    for (int count = g_rand_int_range(random_source, 1, scope.depth == 1 ? 6 : 3); count; count--) {
        kind = scope.depth > 3 ? 0 : g_rand_int_range(random_source, 0, 5);
        expand(kind == 0 ? "%l%S\n" : pick(kind < 3 ? language->branches : language->loops), scope);
    }
    return kind == 1 || kind == 2;
}

static void expand_counter(char letter, unsigned *body_key)
{
    if (letter == 'l' || letter == 't') {
        printf("%s %u %u\n", letter == 'l' ? "line" : "true", line, ++keys);
        if (letter == 'l')
            tick(keys);
        else
            fprintf(counting, language->test, keys);
    } else if (letter == 'i') {
        tick(*body_key);
    } else {
        printf("loop %u %u %u\n", line + (letter != 'e'), keys + 1, keys + 2);
        tick(++keys);
        *body_key = ++keys;
    }
}

static void expand(const char *form, Scope scope)
{
    bool is_c = language->is_c;
    unsigned label = labels, body_key = 0;
    labels += strpbrk(form, "123") && strstr(form, "%:") ? 3 : 0;
    for (const char *at = form; *at; at++) {
        if (*at == '\n') {
            end_line();
        } else if (*at != '%' || at[1] == ' ') {
            both("%c", *at);
        } else if (strchr("lteEi", *++at)) {
            expand_counter(*at, &body_key);
        } else if (strchr("()u", *at)) {
            fputs(*at == 'u' ? "))" : *at == '(' ? "{" : "}", counting);
        } else if (strchr("BLN", *at)) {
            bool ended_in_branch =
                statements((Scope){scope.depth, *at == 'B' ? scope.in_loop : *at == 'L'});
            // An IF that jumps to where it would go anyway is compiled to nothing.
            if (ended_in_branch)
                expand("%l%S\n", scope);
        } else if (*at == 'J') {
            bool local = scope.in_loop && g_rand_int_range(random_source, 0, 8);
            expand(pick(local ? language->loop_jumps : language->jumps), scope);
        } else if (strchr("SCM", *at)) {
            expand(pick(*at == 'S'   ? language->simple
                        : *at == 'C' ? language->conditions
                                     : language->endings),
                   scope);
        } else if (*at == 'n') {
            expand(language->small, scope);
        } else if (*at == 'v') {
            both(is_c ? "i%u" : "I%u", scope.depth);
        } else if (*at == ':') {
            both(is_c ? "label%u: " : "%u ", label + *++at - '1');
        } else {
            both(is_c ? "label%u" : "%u", label + *at - '1');
        }
    }
}

int main(int argc, char **argv)
{
    if (argc != 5 || !(plain = fopen(argv[3], "w")) || !(counting = fopen(argv[4], "w")))
        return EXIT_FAILURE;
    static Language chosen;
    chosen = *argv[1] == 'c' ? c : strcmp(argv[1], "tangled") == 0 ? tangled_fortran() : fortran;
    if (g_str_has_suffix(argv[1], "-parallel"))
        chosen = in_parallel(chosen);
    language = &chosen;
    fixed_form = strcmp(argv[1], "fixed") == 0;
    random_source = g_rand_new_with_seed(strtoul(argv[2], NULL, 10));
    plain_line = g_string_new(NULL);

    expand(language->start, (Scope){0});
    for (int i = 0; i < 3; i++) {
        g_autofree char *function = g_strdup_printf(language->function, i);
        expand(function, (Scope){0});
    }
    expand(language->end, (Scope){0});
    return fclose(plain) || fclose(counting);
}
