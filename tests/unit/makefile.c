// The text handling under prof-adapt: Makefile lines, blocks and shell commands.
#include <string.h>

#include "makefile/probe/submakes.h"
#include "makefile/read/block.h"
#include "makefile/read/lines.h"
#include "makefile/read/shell.h"

#define CONTENT "ifneq ($(PROFWRAP),0)\nX = 1\nendif\n"

static char *with_block(const char *own, BlockKind kind)
{
    return block_insert(own, &(MarkedBlock){kind, CONTENT}, "file", NULL);
}

static void test_kinds(void)
{
    static const struct {
        const char *text;
        LineKind kind; // of the last line
        const char *name;
    } cases[] = {
        {"CFLAGS = -O2 \\\n  -g\n", LINE_ASSIGNMENT, "CFLAGS"},
        {"\xef\xbb\xbf"
         "CC:=gcc\r\n",
         LINE_ASSIGNMENT, "CC"},
        {"override export X += a:b", LINE_ASSIGNMENT, "X"},
        {"define rule\na: b\n\tc\nendef\n", LINE_ASSIGNMENT, "rule"},
        {"X = 1\n\tCFLAGS += -g\n", LINE_ASSIGNMENT, "CFLAGS"},
        {"a.o b.o: private CFLAGS ::= -O3\n", LINE_TARGET_ASSIGNMENT, "CFLAGS"},
        {"$(SRC:.c=.o): x.h # a=b\n", LINE_RULE, ""},
        {"a: ; x=1\n", LINE_RULE, ""},
        {"a:\nifdef B\n\tx=1\n", LINE_RECIPE, ""},
        {".RECIPEPREFIX = >\na:\n> x=1\n", LINE_RECIPE, ""},
        {"# one \\\nX = 1\n", LINE_COMMENT, ""},
        {"-include a.mk\n", LINE_INCLUDE, ""},
        {"ifeq ($(A),b:c=d)\n", LINE_OTHER, ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("case %zu", i);
        g_autoptr(GArray) lines = lines_read(cases[i].text);
        const MakefileLine *last = &g_array_index(lines, MakefileLine, lines->len - 1);
        g_assert_cmpint(last->kind, ==, cases[i].kind);
        g_assert_true(span_is(last->name, cases[i].name));
    }
}

static char *without_block(const char *text)
{
    g_auto(BlockParts) parts = {0};
    g_assert_true(block_remove(text, "Makefile", &parts, NULL));
    g_assert_cmpstr(parts.content, ==, CONTENT);
    g_assert_false(parts.edited);
    return g_steal_pointer(&parts.own);
}

static void test_round_trip(void)
{
    static const char *const pieces[] = {
        "\n",       "\r\n",      "\r",      "\\",      "\t",         "a: b",
        "X = \xe9", "ifdef A\n", "endif\n", "endef\n", "define A\n", "# DO NOT DELETE",
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) own = g_string_new(NULL);
        for (int n = g_rand_int_range(random, 0, 10); n > 0; n--)
            g_string_append(own, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autofree char *adapted = with_block(own->str, BLOCK_DEFAULT);
        g_autofree char *restored = without_block(adapted);
        g_assert_cmpstr(restored, ==, own->str);
    }
}

static void test_later_lines_stay_apart(void)
{
    g_autofree char *adapted = with_block("A = 1", BLOCK_DEFAULT);
    g_autofree char *extended = g_strconcat(adapted, "B = 2\n", NULL);
    g_autofree char *restored = without_block(extended);
    g_assert_cmpstr(restored, ==, "A = 1\nB = 2\n");
}

static void test_place(void)
{
    static const struct {
        const char *own, *follows_block;
    } cases[] = {
        {"a:\n\n# DO NOT DELETE\na: b\n", "\n# DO NOT DELETE\na: b\n"},
        {"d:\n\tsed '/^\\# Dependencies/q' Makefile\n# Dependencies\n", "# Dependencies\n"},
        {"a:\n# DO NOT DELETE the next line\n\tb\n", ""},
        {"# README says\nd:\n\tsed -n p doc/README Makefile\n# README\n", ""},
        {"ifdef A\n# DO NOT DELETE\nendif\n", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *adapted = with_block(cases[i].own, BLOCK_DEFAULT);
        g_assert_cmpstr(strchr(strstr(adapted, "# <<<"), '\n') + 1, ==, cases[i].follows_block);
    }
}

static void test_place_in_sources(void)
{
    static const struct {
        BlockKind kind;
        const char *own, *follows_block; // NULL if there is no place
    } cases[] = {
        {BLOCK_AUTOMAKE, "dnl AC_OUTPUT\n AC_OUTPUT(a)\necho done", " AC_OUTPUT(a)\necho done"},
        {BLOCK_AUTOMAKE, "# AC_OUTPUT\n", NULL},
        {BLOCK_CMAKE, "# project(a)\nPROJECT (b\n C) # )\nrest()\n", "rest()\n"},
        {BLOCK_CMAKE, "#[=[\nproject(a)\n]=]\nproject(b DESCRIPTION \"a \\\")\"\n)\nrest()",
         "rest()"},
        {BLOCK_CMAKE, "if(A AND (B))\nproject(a)\nelse()\nproject(b)\nendif()\nrest()", "rest()"},
        {BLOCK_CMAKE, "set(a project(b))\nmy_project(c)\n", NULL},
        {BLOCK_CMAKE, "project(a)", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("case %zu", i);
        g_autofree char *adapted = with_block(cases[i].own, cases[i].kind);
        g_assert_cmpstr(adapted ? strchr(strstr(adapted, "# <<<"), '\n') + 1 : NULL, ==,
                        cases[i].follows_block);
        g_autofree char *restored = adapted ? without_block(adapted) : g_strdup(cases[i].own);
        g_assert_cmpstr(restored, ==, cases[i].own);
    }
}

static void test_shell(void)
{
    static const struct {
        const char *line, *commands;
    } cases[] = {
        {"cc -c \\\n\ta.c 2>&1 >log", "cc -c a.c;"},
        {"(cd 'a b'&&X=1 cc -DS=\\\"x\\\" \"\")||true # c", "cd 'a b';cc '-DS=\"x\"' '';true;"},
        {"for f in a; do cc $f `x; y`; done", "for f in a;cc '$f' '`x; y`'?;"},
        {"echo '$x' Don't\ncc", "echo '$x' Dont;"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *text = cases[i].line;
        g_autoptr(GArray) commands = shell_read_line(&text);
        g_autoptr(GString) all = g_string_new(NULL);
        for (guint j = 0; j < commands->len; j++) {
            const ShellCommand *command = &g_array_index(commands, ShellCommand, j);
            g_autofree char *words = shell_join(command->words);
            g_string_append_printf(all, "%s%s;", words, command->computed ? "?" : "");
        }
        g_assert_cmpstr(all->str, ==, cases[i].commands);
    }
}

static void test_follow(void)
{
    static const struct {
        const char *text, *followed;
    } cases[] = {
        {"a:\n\t@cd b; \\\n\tmake c\n\tmake\n", "a:\n\t+@cd b; \\\n\tmake c\n\t+make\n"},
        {"a:\n\t+make\n\t$(MAKE)\n\techo make\n", NULL},
        {"a:\n\tmake && ./b\n", NULL},
        {"a:\n\tmake B=`./b`\n\tmake B=$$(./b)\n", NULL},
        {"a:\r\n\tmake; echo \\\r\n\t; ./b\r\n", NULL},
        {".ONESHELL:\na:\n\tmake\n\t./b\n", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *followed = submakes_mark(cases[i].text);
        g_assert_cmpstr(followed, ==, cases[i].followed);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/lines/kinds", test_kinds);
    g_test_add_func("/block/round-trip", test_round_trip);
    g_test_add_func("/block/later-lines-stay-apart", test_later_lines_stay_apart);
    g_test_add_func("/block/place", test_place);
    g_test_add_func("/block/place-in-sources", test_place_in_sources);
    g_test_add_func("/shell/commands", test_shell);
    g_test_add_func("/follow/literal-makes", test_follow);
    return g_test_run();
}
