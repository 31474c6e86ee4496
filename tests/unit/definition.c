// Definitions: what is refused, and the flags and commands that they give.
#include "common/paths.h"
#include "definition/catalogue.h"
#include "definition/install.h"
#include "definition/measure.h"
#include "definition/schema.h"

static Definition *parse(const char *text, GError **error)
{
    ConfigFile *file = config_parse("own.yaml", text, strlen(text), error);
    return file ? definition_read(file, "own.yaml", error) : NULL;
}

static void assert_refused(const char *text, const char *pattern)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Definition) definition = parse(text, &error);
    g_assert_null(definition);
    if (!g_pattern_match_simple(pattern, error->message))
        g_assert_cmpstr(error->message, ==, pattern);
}

static void test_mistakes(void)
{
    static const char *const cases[][2] = {
        {"", "own.yaml:1:1: the file is empty"},
        {"- a", "own.yaml:1:1: expected a mapping*found a list"},
        {"summary: s", "own.yaml:1:1: the key \"title\" is missing"},
        {"title:", "own.yaml:1:7: expected text, found nothing"},
        {"title: t\ntitel: u", "own.yaml:2:1: unknown key \"titel\"; the keys here are: title, *"},
        {"title: t\ntitle: u", "own.yaml:2:1: the key \"title\" is given twice"},
        {"title: t\nbuild: -pg", "own.yaml:2:8: expected a list, found text"},
        {"title: t\nbuild:\n- link: {a: b}", "own.yaml:3:9: expected words*"},
        {"title: t\nbuild:\n- link: [[a]]", "own.yaml:3:10: expected text, found a list"},
        {"title: t\nbuild:\n- last: 2", "own.yaml:3:9: expected true or false"},
        {"title: t\nbuild:\n- when: cobol", "own.yaml:3:9: unknown word \"cobol\"*fortran*"},
        {"title: t\nbuild:\n- argument: (", "own.yaml:3:13: bad pattern: *"},
        {"title: t\nbuild:\n- environment: A", "own.yaml:3:16: expected NAME=VALUE*"},
        {"title: t\nbuild:\n- link: -L${libdir}", "own.yaml:3:9: the placeholder \"libdir\"*"},
        {"title: t\nbuild:\n- link: $(libs)", "own.yaml:3:9: the placeholder \"libs\"*"},
        {"title: t\nbuild:\n- link: ${program}", "own.yaml:3:9: the placeholder \"program\"*"},
        {"title: t\nannotations: {calls: x}", "own.yaml:2:22: unknown word \"x\"*"},
        {"title: t\n\tget: g", "own.yaml:2:1: not valid YAML: *tab*"},
        {"title: t\nget: caf\xe9 noir", "own.yaml:2:*UTF-8*"},
        {"title: \"a\\0b\"", "own.yaml:1:8: text holds a NUL character"},
        {"title: t\n---\ntitle: u", "own.yaml:2:1: a second document*"},
        {"title: &a [*a]", "own.yaml:1:12: the alias *a names no finished anchor"},
        {"? [a]\n: b", "own.yaml:1:3: expected text, found a list"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(cases[i][0], cases[i][1]);
}

static void test_limits(void)
{
    g_autofree char *brackets = g_strnfill(CONFIG_MAX_BYTES, '[');
    assert_refused(brackets, "own.yaml:1:17: nested more than 16 deep");

    g_autoptr(GString) doubling = g_string_new("- &a0 x\n");
    for (int i = 0; i < 64; i++)
        g_string_append_printf(doubling, "- &a%d [*a%d, *a%d]\n", i + 1, i, i);
    assert_refused(doubling->str, "own.yaml:15:*more than 50000 values*");

    // Each line is shallow, and stands for something deeper than the last.
    g_autoptr(GString) chain = g_string_new("- &a0 x\n");
    for (int i = 0; i < 64; i++)
        g_string_append_printf(chain, "- &a%d [*a%d]\n", i + 1, i);
    assert_refused(chain->str, "own.yaml:17:*nested more than 16 deep");

    g_autofree char *word = g_strnfill(CONFIG_MAX_BYTES / 3, 'x');
    g_autofree char *repeated = g_strdup_printf("[&a %s, *a, *a, *a]", word);
    assert_refused(repeated, "own.yaml:1:*with aliases written out");
}

static void test_as_people_save(void)
{
    g_autoptr(Definition) own =
        parse("\xef\xbb\xbftitle: t\r\nbuild:\r\n- {when: Fortran, last: True, link: -a -b}", NULL);
    g_assert_cmpstr(own->title, ==, "t");
    g_assert_cmpuint(own->build[0]->condition.when, ==, FACT_FORTRAN);
    g_assert_true(own->build[0]->last);
    g_assert_cmpstr(own->build[0]->link[1], ==, "-b");
}

static void append(GString *text, const GPtrArray *words)
{
    for (guint i = 0; i < words->len; i++)
        if (!strstr(words->pdata[i], "/share/include"))
            g_string_append_printf(text, "<%s>", (char *)words->pdata[i]);
    g_string_append_c(text, '|');
}

static void assert_flags(const Definition *definition, unsigned facts, const char *family,
                         const char *arguments, const char *wanted)
{
    char *install[] = {"tool=/a b/own", "libs=-lx '-L/c d'", NULL};
    g_auto(GStrv) words = g_strsplit(arguments, " ", -1);
    DefinitionCommand command = {facts, family, .arguments = (const char **)words};
    g_autoptr(DefinitionFlags) flags = definition_flags_for(definition, install, &command);
    g_autoptr(GString) text = g_string_new(flags->skip);
    append(text, flags->prefix);
    append(text, flags->compile);
    append(text, flags->libraries);
    g_assert_cmpstr(text->str, ==, wanted);
}

static void test_rules(void)
{
    g_autoptr(Definition) own = parse("title: t\n"
                                      "install: {tool: own, queries: [{name: libs, command: x}]}\n"
                                      "build:\n"
                                      "- {compile: -all, libraries: $(libs)}\n"
                                      "- {when: static link, skip: never}\n"
                                      "- {family: clang intel, unless: fortran, compile: -llvm}\n"
                                      "- {argument: ^-S$, no-argument: ^-g, last: true}\n"
                                      "- prefix: ${tool} -v\n",
                                      NULL);
    unsigned c = FACT_C | FACT_COMPILE;
    assert_flags(own, c, "gcc", "-c", "</a b/own><-v>|<-all>||");
    assert_flags(own, c, "intel", "-c", "</a b/own><-v>|<-all><-llvm>||");
    assert_flags(own, FACT_FORTRAN | FACT_COMPILE, "intel", "-S", "|<-all>||");
    assert_flags(own, c, NULL, "-S -g", "</a b/own><-v>|<-all>||");
    assert_flags(own, FACT_LINK, "gcc", "", "</a b/own><-v>||<-lx><-L/c d>|");
    assert_flags(own, c | FACT_LINK | FACT_STATIC, "gcc", "", "never|||");
}

static void test_steps(void)
{
    g_autoptr(Definition) own = parse("title: t\n"
                                      "install: {tool: own}\n"
                                      "measure:\n"
                                      "- environment: OUT=${name}.out\n"
                                      "  read: ${tool} ${name}.* ${HOME}\n"
                                      "- {when: mpi, launcher: '${tool} -r', note: n}\n",
                                      NULL);
    char *install[] = {"tool=/a b/own", NULL};
    DefinitionCommand serial = {0}, parallel = {.facts = FACT_MPI};
    g_autoptr(MeasureSteps) one = definition_steps_for(own, install, "a;b", &serial);
    g_assert_cmpstr(one->run, ==, "OUT='a;b.out' './a;b'");
    g_assert_cmpstr(one->read, ==, "'/a b/own' 'a;b'.* ${HOME}");
    g_assert_null(one->note);
    g_autoptr(MeasureSteps) many = definition_steps_for(own, install, "bin/app", &parallel);
    g_assert_cmpstr(many->run, ==, "mpirun -np 2 env OUT=app.out '/a b/own' -r bin/app");
    g_assert_cmpstr(many->note, ==, "n");
}

static void test_shipped(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) all = definition_load_all(&error);
    g_assert_no_error(error);
    g_autoptr(GString) driven = g_string_new(NULL);
    for (guint i = 0; i < all->len; i++) {
        const Definition *definition = all->pdata[i];
        if (!definition->build)
            continue;
        g_string_append_printf(driven, " %s", definition->name);
        g_assert_nonnull(definition->measure[0]->read);
        g_assert_true(definition->get || !definition_needs_install(definition));
    }
    g_assert_cmpstr(driven->str, ==,
                    " builtin caliper dftracer dlio gcov gperftools gprof mpip scorep tau uftrace"
                    " xray");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_setenv("XDG_CONFIG_HOME", "/nonexistent", true);
    g_unsetenv("PROFWRAP_PROFILER_PATH");
    g_autofree char *bin = g_test_build_filename(G_TEST_BUILT, "..", "..", "bin", NULL);
    g_autofree char *absolute = g_canonicalize_filename(bin, NULL);
    paths_set_bin_dir(absolute);
    g_test_add_func("/definition/mistakes", test_mistakes);
    g_test_add_func("/definition/limits", test_limits);
    g_test_add_func("/definition/as-people-save", test_as_people_save);
    g_test_add_func("/definition/rules", test_rules);
    g_test_add_func("/definition/steps", test_steps);
    g_test_add_func("/definition/shipped", test_shipped);
    return g_test_run();
}
