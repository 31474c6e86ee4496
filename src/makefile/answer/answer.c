#include "makefile/answer/answer.h"

#include "build/launcher.h"
#include "makefile/answer/define.h"
#include "makefile/answer/flags.h"
#include "makefile/answer/switch.h"

void question_add_options(BlockQuestion *question, GOptionContext *context)
{
    enum { HIDDEN = G_OPTION_FLAG_HIDDEN };
    const GOptionEntry entries[] = {
        {"define", 0, HIDDEN, G_OPTION_ARG_NONE, &question->define, NULL, NULL},
        {"evaluate", 0, HIDDEN, G_OPTION_ARG_NONE, &question->evaluate, NULL, NULL},
        {"print-prefix", 0, HIDDEN, G_OPTION_ARG_NONE, &question->print_prefix, NULL, NULL},
        {"outdate", 0, HIDDEN, G_OPTION_ARG_NONE, &question->outdate, NULL, NULL},
        {"print-flags", 0, HIDDEN, G_OPTION_ARG_FILENAME, &question->print_flags, NULL, NULL},
        {"print-hook", 0, HIDDEN, G_OPTION_ARG_NONE, &question->print_hook, NULL, NULL},
        {0},
    };
    g_option_context_add_main_entries(context, entries, NULL);
}

bool question_is_asked(const BlockQuestion *question)
{
    return question->define || question->evaluate || question->print_prefix || question->outdate ||
           question->print_flags || question->print_hook;
}

static char *answer_configure(const Setup *setup, const SetupOptions *options, GError **error)
{
    // The Makefiles are those of the last configure. They must not start this one again.
    char *make[] = {"make", "-oMakefile", "AM_MAKEFLAGS=-oMakefile", NULL};
    g_unsetenv("MAKEFLAGS");
    bool was_configured = g_file_test("config.status", G_FILE_TEST_EXISTS);
    return switch_on_with_stamp(setup, was_configured ? make : NULL, error)
               ? answer_prefix(options, false)
               : NULL;
}

char *question_answer(const BlockQuestion *question, SetupOptions *options, bool opt_in,
                      char *const *arguments, GError **error)
{
    if (question->outdate)
        return switch_to(NULL, error) ? g_strdup("") : NULL;
    if (!question->print_flags && !question->print_hook)
        launcher_decode_options(options);
    if (question->define)
        return define_question(options, opt_in, arguments, error);
    if (question->evaluate)
        return define_answer(options, opt_in, arguments, error);
    g_autoptr(Setup) setup = setup_new(options, error);
    if (setup && question->print_prefix)
        return answer_configure(setup, options, error);
    if (!setup || !switch_to(setup, error))
        return NULL;
    if (question->print_hook)
        return answer_hook(setup, error);
    return switch_is_overruled() ? g_strdup("")
                                 : answer_flags(setup, question->print_flags, arguments, error);
}
