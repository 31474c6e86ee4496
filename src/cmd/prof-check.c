// prof-check: is this file instrumented, by what, and how completely?
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "check/survey.h"
#include "check/verdict_output.h"
#include "common/cli.h"
#include "definition/catalogue.h"

enum { EXIT_NOT_INSTRUMENTED = 1, JSON_SHAPE_VERSION = 1 };

static gboolean quiet, as_json;
static char *wanted;
static char **paths;

static const GOptionEntry options[] = {
    {"quiet", 'q', 0, G_OPTION_ARG_NONE, &quiet, "Print only errors", NULL},
    {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL},
    {"profiler", 'p', 0, G_OPTION_ARG_FILENAME, &wanted, "Count only this profiler", "NAME"},
    {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &paths, NULL, "FILE..."},
    {0},
};

// The outcome for one argument.
typedef struct {
    json_t *files; // NULL unless JSON is printed
    unsigned judged, instrumented, errors;
} Tally;

static void tell(const char *path, const Verdict *verdict, const GError *error, void *data)
{
    Tally *tally = data;
    if (error) {
        tally->errors++;
        fflush(stdout);
        cli_say("%s", error->message);
        if (tally->files)
            json_array_append_new(tally->files, verdict_error_as_json(error, path));
        return;
    }
    tally->judged++;
    tally->instrumented += verdict_records(verdict, wanted);
    if (tally->files) {
        json_array_append_new(tally->files, verdict_as_json(verdict, path, wanted));
    } else if (!quiet) {
        g_autofree char *text = verdict_as_text(verdict, path, wanted);
        fputs(text, stdout);
    }
}

static int check(Checker *checker, const char *path, json_t *files)
{
    Tally tally = {.files = files};
    survey(checker, path, tell, &tally);
    if (tally.judged > 1 && !quiet && !files)
        printf("%u of %u files are instrumented\n", tally.instrumented, tally.judged);
    if (tally.errors > 0)
        return CLI_EXIT_ERROR;
    return tally.instrumented > 0 ? EXIT_SUCCESS : EXIT_NOT_INSTRUMENTED;
}

static void parse_options(int argc, char **argv)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context,
                                 "Tells whether programs, libraries, objects and archives are "
                                 "instrumented,\nand for which profiler. A directory is searched.");
    g_option_context_set_description(context,
                                     "Exit status: 0 instrumented, 1 not instrumented, 2 error.");
    g_option_context_add_main_entries(context, options, NULL);
    cli_parse(context, &argc, &argv);
    if (!paths)
        cli_fail("name a file to check; see prof-check --help");
    g_autoptr(GError) error = NULL;
    g_autoptr(Definition) definition = wanted ? definition_load(wanted, &error) : NULL;
    if (wanted && !definition)
        cli_fail("%s", error->message);
}

int main(int argc, char **argv)
{
    parse_options(argc, argv);
    g_autoptr(GError) error = NULL;
    g_autoptr(Checker) checker = checker_new(&error);
    if (!checker)
        cli_fail("%s", error->message);

    json_auto_t *files = as_json && !quiet ? json_array() : NULL;
    int worst = EXIT_SUCCESS;
    for (char **path = paths; *path; path++) {
        int status = check(checker, *path, files);
        worst = MAX(worst, status);
    }
    if (files) {
        json_auto_t *all = json_pack("{si sO}", "version", JSON_SHAPE_VERSION, "files", files);
        json_dumpf(all, stdout, JSON_INDENT(2));
        putchar('\n');
    }
    if (fflush(stdout) != 0 || ferror(stdout))
        cli_fail("cannot write the result: %s", g_strerror(errno));
    return worst;
}
