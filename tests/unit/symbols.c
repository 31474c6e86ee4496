// Names, places and inlining, read from what real compilers make of tests/fixtures/binary.
#include <glib/gstdio.h>
#include <string.h>

#include "binary/names.h"
#include "binary/ranges.h"
#include "binary/symbols.h"

typedef struct {
    Symbols *symbols;
    char *listing; // of nm
} Program;

// Runs a shell command that leaves the file $OUT, with $S naming the fixtures.
static Program build(const char *command)
{
    g_autofree char *dir = g_dir_make_tmp(NULL, NULL);
    g_autofree char *out = g_build_filename(dir, "program", NULL);
    g_autofree char *fixtures = g_test_build_filename(G_TEST_DIST, "fixtures", "binary", NULL);
    g_autofree char *script = g_strdup_printf("OUT=$1 S=$2; %s && nm \"$OUT\"", command);
    const char *argv[] = {"sh", "-c", script, "sh", out, fixtures, NULL};
    Program program;
    int status;
    g_assert_true(g_spawn_sync(dir, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                               &program.listing, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
    program.symbols = symbols_open(out, NULL);
    g_assert_nonnull(program.symbols);

    g_autoptr(GDir) entries = g_dir_open(dir, 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(dir, name, NULL);
        g_remove(path);
    }
    g_remove(dir);
    return program;
}

static void program_clear(Program *program)
{
    symbols_free(program->symbols);
    g_free(program->listing);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Program, program_clear)

static const Symbol *find(const Program *program, const char *linker_name)
{
    g_autofree char *ending = g_strdup_printf(" %s\n", linker_name);
    const char *line = strstr(program->listing, ending);
    g_assert_nonnull(line);
    while (line > program->listing && line[-1] != '\n')
        line--;
    uint64_t address = g_ascii_strtoull(line, NULL, 16);
    const Symbol *symbol = symbols_find(program->symbols, address);
    g_assert_nonnull(symbol);
    g_assert_cmpuint(symbol->start, ==, address);
    g_assert_true(symbols_find(program->symbols, address + symbol->size - 1) == symbol);
    g_assert_true(symbols_find(program->symbols, address + symbol->size) != symbol);
    return symbol;
}

static const char *name_of(const Program *program, const char *linker_name)
{
    return symbols_name(program->symbols, find(program, linker_name));
}

static void assert_place(SourcePlace place, const char *file, unsigned first, unsigned last)
{
    g_assert_true(place.file && g_path_is_absolute(place.file));
    g_assert_cmpstr(strrchr(place.file, '/') + 1, ==, file);
    g_assert_cmpuint(place.line, >=, first);
    g_assert_cmpuint(place.line, <=, last);
}

static void test_cxx(const void *command)
{
    g_auto(Program) program = build(command);
    Symbols *symbols = program.symbols;
    const Symbol *area = find(&program, "_ZN6shapes4areaEi");
    const Symbol *twice = find(&program, "_ZN6shapes5twiceEi");
    g_assert_cmpstr(symbols_name(symbols, area), ==, "shapes::area(int)");
    g_assert_cmpstr(name_of(&program, "trailing_"), ==, "trailing_");
    assert_place(symbols_definition(symbols, twice), "shapes.h", 4, 5);
    assert_place(symbols_definition(symbols, area), "shapes.cc", 20, 21);
    g_assert_true(symbols_also_inlined(symbols, twice));
    g_assert_false(symbols_also_inlined(symbols, area));

    g_autoptr(GArray) chain = symbols_inline_chain(symbols, find(&program, "only_stores")->start);
    const InlineFrame *frames = (InlineFrame *)chain->data;
    g_assert_cmpuint(chain->len, ==, 3);
    g_assert_true(g_str_has_prefix(frames[0].function, "store"));
    assert_place(frames[0].place, "shapes.cc", 7, 7);
    g_assert_true(g_str_has_prefix(frames[1].function, "publish"));
    assert_place(frames[1].place, "shapes.cc", 12, 12);
    g_assert_cmpstr(frames[2].function, ==, "only_stores");
    assert_place(frames[2].place, "shapes.cc", 17, 17);
}

static void test_inlining(const void *command)
{
    g_auto(Program) program = build(command);
    g_assert_true(symbols_also_inlined(program.symbols, find(&program, "_ZL5scalei")));
    g_assert_true(symbols_also_inlined(program.symbols, find(&program, "_ZN7InlinedC2Ei")));
    g_assert_false(symbols_also_inlined(program.symbols, find(&program, "_ZN6CalledC2Ei")));
    g_assert_false(
        symbols_also_inlined(program.symbols, find(&program, "_ZL6clonedii.constprop.0")));
}

// The .dwo files are gone, as when a profile is read on another machine.
static void test_split_debug_information(void)
{
    g_auto(Program) program = build("g++ -O2 -g -gsplit-dwarf \"$S\"/*.cc -o \"$OUT\"");
    const Symbol *symbol = find(&program, "trailing_");
    assert_place(symbols_definition(program.symbols, symbol), "main.cc", 5, 6);
}

static void test_no_debug_information(void)
{
    g_auto(Program) program = build("g++ -O2 \"$S\"/*.cc -o \"$OUT\"");
    const Symbol *symbol = find(&program, "_ZN6shapes5twiceEi");
    g_assert_cmpstr(symbols_name(program.symbols, symbol), ==, "shapes::twice(int)");
    g_assert_null(symbols_definition(program.symbols, symbol).file);
    g_assert_false(symbols_also_inlined(program.symbols, symbol));
    g_autoptr(GArray) chain = symbols_inline_chain(program.symbols, symbol->start);
    g_assert_cmpuint(chain->len, ==, 1);
    g_assert_null(symbols_find(program.symbols, 0));
}

static void test_fortran(const void *command)
{
    g_auto(Program) program = build(command);
    bool has_debug_information = strstr(command, "-g1");
    g_assert_cmpstr(name_of(&program, "__solver_MOD_relax"), ==, "solver::relax");
    g_assert_cmpstr(name_of(&program, "__solver_MOD_relax._omp_fn.0"), ==,
                    "solver::relax [OpenMP 1]");
    g_assert_cmpstr(name_of(&program, "outside_"), ==, "outside");
    g_assert_cmpstr(name_of(&program, "MAIN__"), ==, has_debug_information ? "demo" : "MAIN__");
}

static void test_names(void)
{
    static const struct {
        const char *linker_name, *in_c, *in_fortran;
    } rows[] = {
        {"work.isra.0", "work", NULL},
        {"work.constprop.0.cold", "work", NULL},
        {"work.lto_priv.0", "work", NULL},
        {"work.llvm.123456", "work", NULL},
        {"work@@LIB_1.0", "work", NULL},
        {"_ZN6solver4stepEi.part.1", "solver::step(int)", NULL},
        {"_ZN6solver4stepEi._omp_fn.2", "solver::step(int) [OpenMP 3]", NULL},
        {"work.omp_outlined", "work [OpenMP 1]", NULL},
        {"_ZN4mesh5cellsEPZNS_5cellsEiE22_ZN4mesh5cellsEi.Frame.actor",
         "mesh::cells(int) [resumed]", NULL},
        {"_ZN4mesh5cellsEi.destroy", "mesh::cells(int) [destroyed]", NULL},
        {"_Znot_mangled", "_Znot_mangled", NULL},
        {"_GLOBAL__sub_I_main.cc", "_GLOBAL__sub_I_main.cc", NULL},
        {"__grid.inner_MOD_swap.isra.0", "grid::swap", NULL},
        {"__SOME_MOD_INIT", "__SOME_MOD_INIT", NULL},
        {"_QMgridPswap", "grid::swap", NULL},
        {"_QMgridSinnerPswap", "grid::swap", NULL},
        {"solve_", "solve_", "solve"},
        {"solve_.part.0", "solve_", "solve"},
        {"grid_mp_swap_", "grid_mp_swap_", "grid::swap"},
        {"master.0.solve_", "master.0.solve_", "solve [all entries]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *in_c = name_in_source(rows[i].linker_name, false);
        g_autofree char *in_fortran = name_in_source(rows[i].linker_name, true);
        g_assert_cmpstr(in_c, ==, rows[i].in_c);
        g_assert_cmpstr(in_fortran, ==, rows[i].in_fortran ? rows[i].in_fortran : rows[i].in_c);
    }
}

static void test_long_name(void)
{
    g_autofree char *word = g_strnfill(3000, 'x');
    g_autofree char *mangled = g_strdup_printf("_Z3000%si", word);
    g_autofree char *name = name_in_source(mangled, false);
    g_assert_true(g_str_has_suffix(name, "xx(int)"));
}

static void test_continued_calls(void)
{
    g_assert_true(name_call_continues("work", "work.part.0"));
    g_assert_true(name_call_continues("work.isra.0", "work.part.0.isra.0"));
    g_assert_true(name_call_continues("_ZN4NodeD0Ev", "_ZN4NodeD2Ev"));
    g_assert_false(name_call_continues("_ZN4NodeD2Ev", "_ZN4NodeD0Ev"));
    g_assert_false(name_call_continues("_ZN4NodeD2Ev", "_ZN4NodeD2Ev"));
    g_assert_false(name_call_continues("_ZN2D1D2Ev", "_ZN2D2D2Ev"));
    g_assert_false(name_call_continues("work", "work.constprop.0"));
    g_assert_false(name_call_continues("work.part.0", "work.part.0"));
    g_assert_false(name_call_continues("main", "work.part.0"));
}

#define CXX(compiler) compiler " -O2 -fcf-protection=none \"$S\"/*.cc -o \"$OUT\""
#define FORTRAN(flags) "gfortran -fopenmp " flags " \"$S\"/demo.f90 -o \"$OUT\""

static const Range *find_by_scanning(const GArray *unsorted, uint64_t address)
{
    const Range *best = NULL;
    for (unsigned i = 0; i < unsorted->len; i++) {
        const Range *range = &g_array_index(unsorted, Range, i);
        if (range->start <= address && (!best || range->start > best->start))
            best = range;
    }
    return best && address - best->start < best->size ? best : NULL;
}

static void test_ranges(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned count = 0; count < 56; count++) {
        g_autoptr(GArray) unsorted = g_array_new(FALSE, FALSE, sizeof(Range));
        for (unsigned i = 0; i < count; i++) {
            Range range = {(uint64_t)g_rand_int_range(random, 0, 300) << count, i + 1};
            g_array_append_val(unsorted, range);
        }
        g_autoptr(GArray) sorted = g_array_copy(unsorted);
        ranges_sort(sorted);
        for (uint64_t step = 0; step < 600; step++) {
            uint64_t address = (step / 2 << count) + step % 2 * (count / 2);
            const Range *found = ranges_find(sorted, address);
            const Range *expected = find_by_scanning(unsorted, address);
            g_assert_cmpuint(found ? found->size : 0, ==, expected ? expected->size : 0);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/names/table", test_names);
    g_test_add_func("/names/long", test_long_name);
    g_test_add_func("/names/continued-calls", test_continued_calls);
    g_test_add_data_func("/symbols/gcc-g1", CXX("g++ -g1"), test_cxx);
    g_test_add_data_func("/symbols/gcc-dwarf4", CXX("g++ -g -gdwarf-4"), test_cxx);
    g_test_add_data_func("/symbols/gcc-lto", CXX("g++ -g1 -flto"), test_cxx);
    g_test_add_data_func("/symbols/compressed-without-code",
                         CXX("g++ -g -gz") " && objcopy --only-keep-debug \"$OUT\"", test_cxx);
    g_test_add_data_func("/symbols/clang-g1", CXX("clang++ -g1 -fdebug-info-for-profiling"),
                         test_cxx);
    g_test_add_data_func("/symbols/clang-g", CXX("clang++ -g"), test_cxx);
    g_test_add_data_func("/symbols/inlining-g1", CXX("g++ -g1"), test_inlining);
    g_test_add_data_func("/symbols/inlining-g", CXX("g++ -g"), test_inlining);
    g_test_add_func("/symbols/ranges", test_ranges);
    g_test_add_func("/symbols/split", test_split_debug_information);
    g_test_add_func("/symbols/no-debug", test_no_debug_information);
    g_test_add_data_func("/symbols/fortran-g1", FORTRAN("-g1"), test_fortran);
    g_test_add_data_func("/symbols/fortran-no-debug", FORTRAN(""), test_fortran);
    return g_test_run();
}
