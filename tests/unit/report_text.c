// Shortening and escaping names; the order of rows.
#include "analysis/number_list.h"
#include "profile/names.h"
#include "report/table.h"
#include "report/text.h"

static void assert_takes(char *actual, const char *expected)
{
    g_assert_cmpstr(actual, ==, expected);
    g_free(actual);
}

static void test_bare_names(void)
{
    static const char *const cases[][2] = {
        {"main", "main"},
        {"physics::advance", "physics::advance"},
        {"solve [OpenMP 1]", "solve [OpenMP 1]"},
        {"(outside functions)", "(outside functions)"},
        {"read the operator table", "read the operator table"},
        {"Grid::at(int, int) const", "Grid::at"},
        {"(anonymous namespace)::step(int)", "step"},
        {"unsigned long sum<std::vector<int> >(std::vector<int> const&)", "sum"},
        {"decltype (({parm#1}.size)()) size<Grid>(Grid&)", "size"},
        {"Edge::name[abi:cxx11]() const", "Edge::name"},
        {"Grid::operator()(int)", "Grid::operator()"},
        {"operator<<(std::ostream&, Grid const&)", "operator<<"},
        {"bool operator< <int>(Box<int>, Box<int>)", "operator<"},
        {"Box<int>::operator->() const", "Box::operator->"},
        {"Box<int>::operator bool() const", "Box::operator bool"},
        {"operator new(unsigned long)", "operator new"},
        {"void pick<((3)>(2))>(int)", "pick"},
        {"run(int)::{lambda(int)#1}::operator()(int) const", "run::{lambda#1}::operator()"},
        {"x < 3 (unclosed", "x < 3 (unclosed"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_takes(function_name_bare(cases[i][0]), cases[i][1]);
}

static void test_names_lose_the_least(void)
{
    const char *name = "int outer::Table<Row<int>, long>::find<char>(Key<int> const&) const";
    assert_takes(text_fit_name(name, 80), name);
    assert_takes(text_fit_name(name, 64),
                 "outer::Table<Row<int>, long>::find<char>(Key<int> const&) const");
    assert_takes(text_fit_name(name, 60),
                 "outer::Table<Row<>, long>::find<char>(Key<int> const&) const");
    assert_takes(text_fit_name(name, 45), "outer::Table<>::find<>(Key<> const&) const");
    assert_takes(text_fit_name(name, 30), "outer::Table<>::find<>(..)");
    assert_takes(text_fit_name(name, 20), "outer::Table::find");
    assert_takes(text_fit_name(name, 13), "Table::find");
    assert_takes(text_abridge_name(name, 13), "outer::Table::find");
    assert_takes(text_fit_name("advance_the_whole_grid_x", 14), "advanc..grid_x");
    assert_takes(text_fit_name("m::advance_the_grid [OpenMP 1]", 21), "advance_the_grid [1]");
    assert_takes(text_fit_name("m::advance_the_grid [OpenMP 1]", 14), "adva..grid [1]");
    g_assert_cmpuint(text_least_name_width(name), ==, strlen("Table::find"));
    g_assert_cmpuint(text_least_name_width("a::Grid::operator()(int)"), ==,
                     strlen("Grid::operator()"));
}

static void test_instances_stay_apart(void)
{
    static const char *const names[] = {
        "void grid::relax<std::vector<float>, 2>(std::vector<float>&)",
        "void grid::relax<std::vector<float>, 3>(std::vector<float>&)",
        "void grid::relax<std::vector<double>, 3>(std::vector<double>&)",
        "void grid::smooth<std::vector<double>, 3>(std::vector<double>&)",
    };
    static const char *const fitted[] = {"grid::relax [float,2]", "grid::relax [float,3]",
                                         "grid::relax [double]", "grid::smooth<>(..)"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        assert_takes(text_fit_name_among(names[i], names, G_N_ELEMENTS(names), 24), fitted[i]);
        assert_takes(text_fit_name_among(names[i], names, G_N_ELEMENTS(names), 80), names[i]);
    }
    static const char *const pair[] = {"double* Memory::alloc<double>(int)",
                                       "double2* Memory::alloc<double2>(int)"};
    assert_takes(text_fit_name_among(pair[1], pair, 2, 19), "alloc [double2]");
}

static void test_lines_break_at_spaces(void)
{
    g_assert_cmpuint(text_line_length("a = b + c", 9), ==, 9);
    g_assert_cmpuint(text_line_length("sum = left + right", 14), ==, strlen("sum = left +"));
    g_assert_cmpuint(text_line_length("a very_long_name_of_it", 12), ==, 12);
    g_assert_cmpuint(text_line_length("粒子粒子", 5), ==, strlen("粒子"));
    g_assert_cmpuint(text_line_length("粒子", 1), ==, strlen("粒"));
}

static void test_escapes(void)
{
    assert_takes(text_printable("größe 粒子"), "größe 粒子");
    assert_takes(text_printable("a\n\t\r\033[2J\177"), "a\\n\\t\\r\\x1b[2J\\x7f");
    assert_takes(text_printable("caf\xe9 \xed\xa0\x80 \xe7\xb2"),
                 "caf\\xe9 \\xed\\xa0\\x80 \\xe7\\xb2");
    assert_takes(text_printable("\xc2\x9b\xe2\x80\x8f"), "\\u009b\\u200f");
    assert_takes(text_fit("粒子粒子", 7), "粒子..");
    assert_takes(text_fit_path("/a/long/path.c", 10), ".../path.c");
}

static void test_any_bytes_fit(void)
{
    static const char *const pieces[] = {
        "<",  ">",        "(",      ")",          " ",  "::",   "a",
        "粒", "operator", " const", "decltype (", "\n", "\xff", "\xcc\x81",
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) name = g_string_new(NULL);
        for (int count = g_rand_int_range(random, 0, 16); count > 0; count--)
            g_string_append(name, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        unsigned width = g_rand_int_range(random, 0, 30);
        char *fitted[] = {text_fit(name->str, width), text_fit_path(name->str, width),
                          text_fit_name(name->str, width)};
        for (size_t i = 0; i < G_N_ELEMENTS(fitted); i++) {
            g_assert_cmpuint(text_width(fitted[i]), <=, width);
            assert_takes(text_printable(fitted[i]), fitted[i]);
            g_free(fitted[i]);
        }
    }
}

static void test_units(void)
{
    assert_takes(text_duration(0), "0");
    assert_takes(text_duration(999), "999 ns");
    assert_takes(text_duration(999.9e3), "1.00 ms");
    assert_takes(text_duration(-12.34e6), "-12.3 ms");
    assert_takes(text_duration(86400e9), "86400 s");
    assert_takes(text_bytes(1), "1 B");
    assert_takes(text_bytes(4 << 20), "4.0 MiB");
}

static void test_number_lists(void)
{
    NumberList list = {0};
    number_list_add(&list, 3, 3);
    number_list_add(&list, 3, 3);
    assert_takes(number_list_text(&list, "rank", "ranks"), "rank 3");
    number_list_add(&list, 4, 6);
    for (uint32_t number = 10; number < 40; number += 2)
        number_list_add(&list, number, number);
    assert_takes(number_list_text(&list, "rank", "ranks"),
                 "ranks 3-6, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30 and 4 more");
}

// Rows with many ties; a row's second cell is its place before the sort.
static Table *sorted_table(unsigned wanted)
{
    static const Column columns[] = {{"calls", NULL, COLUMN_COUNT}, {"id", NULL, COLUMN_ID}};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Table *table = table_new("rows", columns, G_N_ELEMENTS(columns));
    for (unsigned i = 0; i < 100; i++)
        TABLE_ADD_ROW(table, NULL, cell_number(g_rand_int_range(random, 0, 20)), cell_number(i));
    table_sort(table, 0, wanted);
    return table;
}

static void test_first_rows(void)
{
    Table *whole = sorted_table(0);
    for (unsigned wanted = 1; wanted <= whole->rows->len; wanted++) {
        Table *part = sorted_table(wanted);
        for (unsigned i = 0; i < wanted; i++)
            g_assert_cmpuint(table_cell(part, part->rows->pdata[i], 1).number, ==,
                             table_cell(whole, whole->rows->pdata[i], 1).number);
        table_free(part);
    }
    table_free(whole);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/report_text/bare-names", test_bare_names);
    g_test_add_func("/report_text/names-lose-the-least", test_names_lose_the_least);
    g_test_add_func("/report_text/instances-stay-apart", test_instances_stay_apart);
    g_test_add_func("/report_text/escapes", test_escapes);
    g_test_add_func("/report_text/line-breaks", test_lines_break_at_spaces);
    g_test_add_func("/report_text/any-bytes-fit", test_any_bytes_fit);
    g_test_add_func("/report_text/units", test_units);
    g_test_add_func("/report_text/number-lists", test_number_lists);
    g_test_add_func("/report_text/first-rows", test_first_rows);
    return g_test_run();
}
