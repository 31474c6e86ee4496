// Stored, damaged and unknown graphs, and the outlines of awkward sources.
#include "loops/flow/cycles.h"
#include "loops/flow/trips.h"
#include "loops/graph/notes.h"

#include <string.h>

static GBytes *read_seed(const char *name)
{
    g_autofree char *path = g_test_build_filename(G_TEST_DIST, "fuzz", "graphs", name, NULL);
    char *contents;
    size_t size;
    g_assert_true(g_file_get_contents(path, &contents, &size, NULL));
    return g_bytes_new_take(contents, size);
}

static TranslationUnit *unpack(const char *data, size_t size, GError **error)
{
    size_t offset = 0;
    return unit_unpack(data, size, &offset, error);
}

// Users keep runs, so these files, which are of the first version, must always open.
static void test_stored_units(void)
{
    static const struct {
        const char *name;
        unsigned lines[6];
    } units[] = {
        {"gcc.unit", {4, 6, 11, 19}},
        {"clang.unit", {4, 6, 11, 19}},
        {"gfortran.unit", {4, 6, 10, 14, 24, 27}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        g_autoptr(GBytes) bytes = read_seed(units[i].name);
        g_autoptr(TranslationUnit) unit =
            unpack(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL);
        g_autoptr(Nest) nest = cycles_find(unit, unit->graphs->pdata[0]);
        unsigned lines[G_N_ELEMENTS(units[i].lines)] = {0}, count = 0;
        for (guint k = 0; k < nest->loops->len && count < G_N_ELEMENTS(lines); k++) {
            const NestLoop *loop = nest->loops->pdata[k];
            if (loop->statement)
                lines[count++] = loop->statement->line;
        }
        g_assert_cmpmem(lines, sizeof lines, units[i].lines, sizeof lines);
    }
}

static void test_truncated_unit(void)
{
    g_autoptr(GBytes) bytes = read_seed("gcc.unit");
    for (size_t size = 1; size + sizeof(uint64_t) < g_bytes_get_size(bytes); size++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(unpack(g_bytes_get_data(bytes, NULL), size, &error));
        g_assert_nonnull(strstr(error->message, "damaged"));
    }
}

static void assert_refused(size_t offset, const char *bytes, const char *message)
{
    size_t size;
    g_autofree char *notes = g_bytes_unref_to_data(read_seed("gcc.notes"), &size);
    g_ptr_array_unref(notes_read(notes, size, "/", NULL));
    for (size_t i = 0; bytes[i]; i++)
        notes[offset + i] = bytes[i];
    g_autoptr(GError) error = NULL;
    g_assert_null(notes_read(notes, size, "/", &error));
    g_assert_nonnull(strstr(error->message, message));
}

static void test_unknown_notes(void)
{
    assert_refused(0, "adcg", "not control-flow notes");
    assert_refused(4, "*17B", "unknown format");
    assert_refused(4, "*39A", "unknown format");
    // The same bytes under the label of a release that measures lengths in words.
    assert_refused(4, "*11B", "unknown format");
}

// The outline as "KIND:LINE-END ...", with a letter for each kind.
static void assert_outline(Language language, const char *text, const char *expected)
{
    g_autoptr(GArray) outline = outline_source(text, strlen(text), language);
    g_autoptr(GString) found = g_string_new(NULL);
    for (guint i = 0; i < outline->len; i++)
        g_string_append_printf(found, "%s%c:%u-%u", i ? " " : "",
                               "ISJ-AECTOG"[outline_at(outline, i)->kind],
                               outline_at(outline, i) -> line, outline_at(outline, i) -> end);
    g_assert_cmpstr(found->str, ==, expected);
}

static void test_c_outline(void)
{
    assert_outline(LANGUAGE_C, "/* for (;;) */ s = \"while (\"; // if (\\\nif (\nc = '{';", "");
    assert_outline(LANGUAGE_C, "s = R\"x(\n)\" for(;;) )x\"; n = 1'000;\nwhile (n)\nn--;",
                   "C:1-2 T:3-4");
    assert_outline(LANGUAGE_C, "#define LOOP \\\r\n for (;;)\r\ndo {\r\n} while (0);", "");
    assert_outline(LANGUAGE_C, "for (;;) {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n}\n}\nx;",
                   "O:1-8 I:3-9 I:5-7");
    assert_outline(LANGUAGE_C, "void f() {\nx: g();\n}\nvoid h() {\ngoto x;\nx:\ngoto x;\n}",
                   "G:6-7");
    assert_outline(LANGUAGE_C, "case 1:\nf(a,\nb);\nEACH(i)\nx;\nif (a)\ny;\nelse\nz;",
                   "C:2-3 I:6-9");
}

static void test_fortran_outline(void)
{
    assert_outline(LANGUAGE_FORTRAN_FREE,
                   "interface\nsubroutine s\nend\nend interface\nselect type (x)\ntype is (real)\n"
                   "goto 1\nend select\n1 k = &\n2\nend",
                   "S:5-8 A:6-6 J:7-7 C:9-10 E:11-11");
    assert_outline(LANGUAGE_FORTRAN_FIXED, "      DO 10 I = 1.5\n      IF(1) = 2\n10    CONTINUE\n",
                   "");
    assert_outline(LANGUAGE_FORTRAN_FIXED, "\tD O 1 0 I=1,\nC     END\n\t1 N\n10\tA='!'\n",
                   "T:1-4");
    assert_outline(
        LANGUAGE_FORTRAN_FREE,
        "double precision done\nrows: do i = 1, & ! all\n & n\nprint *, 'end do'\nend do rows",
        "T:2-5");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/loops/stored-units", test_stored_units);
    g_test_add_func("/loops/truncated-unit", test_truncated_unit);
    g_test_add_func("/loops/unknown-notes", test_unknown_notes);
    g_test_add_func("/loops/c-outline", test_c_outline);
    g_test_add_func("/loops/fortran-outline", test_fortran_outline);
    return g_test_run();
}
