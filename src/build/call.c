#include "build/call.h"

#include <sys/wait.h>
#include <unistd.h>

#include "build/environment.h"
#include "build/message.h"
#include "build/process.h"
#include "build/stale.h"
#include "build/toolchain.h"
#include "build/variables.h"
#include "common/cli.h"
#include "common/words.h"
#include "compiler/linker.h"
#include "compiler/rewrite.h"

// One process to run.
typedef struct {
    GStrv argv;
    GPtrArray *environment; // NAME=VALUE to add
} Invocation;

static void invocation_free(Invocation *invocation)
{
    g_strfreev(invocation->argv);
    g_ptr_array_unref(invocation->environment);
    g_free(invocation);
}

static void add_invocation(GPtrArray *invocations, const CompilerCommand *command,
                           const Additions *additions)
{
    Invocation *invocation = g_new(Invocation, 1);
    invocation->argv = additions_apply(additions, command);
    invocation->environment = g_ptr_array_ref(additions->flags->environment);
    g_ptr_array_add(invocations, invocation);
    g_autoptr(GPtrArray) objects = command_outputs(command);
    for (unsigned i = 0; additions->late_mark.state && i < objects->len; i++) {
        Invocation marking = {marking_command(additions->late_mark, objects->pdata[i]),
                              words_new()};
        g_ptr_array_add(invocations, g_memdup2(&marking, sizeof marking));
    }
}

// Takes over `argv`.
static bool add_part(GPtrArray *invocations, Setup *setup, GStrv argv, bool is_one_of_many,
                     GError **error)
{
    g_autoptr(CompilerCommand) part = command_new(setup->compilers, argv, NULL);
    g_strfreev(argv);
    g_autoptr(Additions) additions = additions_new(setup, part, NULL, error);
    if (!additions)
        return false;
    g_auto(GStrv) rest = rewrite_without_dependencies(part);
    bool asks = g_strv_length(rest + part->compiler_index + 1) < g_strv_length(part->words);
    if (asks && additions->flags->plain_dependencies)
        return add_part(invocations, setup, rewrite_only_dependencies(part), true, error) &&
               add_part(invocations, setup, g_steal_pointer(&rest), true, error);
    // Each part has options that only another one uses.
    if (is_one_of_many && toolchain_find(setup, part).marking == MARKING_HEADER)
        words_add(additions->flags->compile, "-Qunused-arguments", NULL);
    add_invocation(invocations, part, additions);
    return true;
}

// Where an input is compiled for the link's sake alone, or NULL. That is beside the output, since
// the compiler names its other files after the object, and gcov's or the debugger's must stay.
static char *temporary_object(const CompilerCommand *command, unsigned input)
{
    if (command->stage != STAGE_LINK || command_input(command, input)->kind == INPUT_LINKER)
        return NULL;
    return g_strdup_printf("%s-profwrap%u.o", command->output ? command->output : "a", input);
}

// With `mixed`, compiles each source alone and in order, as Fortran's modules need.
static GPtrArray *plan_split(Setup *setup, const CompilerCommand *command, bool mixed,
                             GError **error)
{
    g_autoptr(GPtrArray) invocations =
        g_ptr_array_new_with_free_func((GDestroyNotify)invocation_free);
    if (!mixed)
        return add_part(invocations, setup, g_strdupv(command->argv), false, error)
                   ? g_steal_pointer(&invocations)
                   : NULL;
    g_autoptr(GPtrArray) objects = words_new();
    bool links = command->stage == STAGE_LINK;
    for (unsigned i = 0; i < command->inputs->len; i++) {
        bool compiled = command_input(command, i)->kind != INPUT_LINKER;
        g_ptr_array_add(objects, temporary_object(command, i));
        if (compiled && !add_part(invocations, setup,
                                  rewrite_compile_one(command, i, objects->pdata[i]), true, error))
            return NULL;
    }
    if (links && !add_part(invocations, setup,
                           rewrite_link_objects(command, (char **)objects->pdata), true, error))
        return NULL;
    return g_steal_pointer(&invocations);
}

static void show_invocation(GString *text, const Invocation *invocation)
{
    g_autoptr(GPtrArray) words = words_new();
    if (invocation->environment->len)
        words_add(words, "env", NULL);
    words_extend(words, invocation->environment);
    words_add_all(words, invocation->argv);
    for (unsigned i = 0; i < words->len; i++) {
        g_autofree char *word = shell_word(words->pdata[i]);
        g_string_append_printf(text, "%s%c", word, i + 1 < words->len ? ' ' : '\n');
    }
}

char *call_show(Setup *setup, const CompilerCommand *command, GError **error)
{
    g_autoptr(Additions) additions = additions_new(setup, command, NULL, error);
    if (!additions)
        return NULL;
    g_autoptr(GPtrArray) invocations = plan_split(setup, command, additions->mixed, error);
    if (!invocations)
        return NULL;
    if (additions->flags->skip)
        cli_say("%s is left alone: %s", command->argv[command->compiler_index],
                additions->flags->skip);
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < invocations->len; i++)
        show_invocation(text, invocations->pdata[i]);
    return g_string_free(text, false);
}

G_NORETURN static void execute(const char *path, char *const *argv, const GPtrArray *settings)
{
    g_auto(GStrv) environment = environment_below_compiler();
    if (settings)
        environment = environment_merge(environment, (char **)settings->pdata, settings->len);
    process_exec(path, argv, environment);
}

void call_unchanged(const char *path, char *const *argv)
{
    execute(path, argv, NULL);
}

G_NORETURN static void run_split(Setup *setup, const CompilerCommand *command, bool mixed)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) invocations = plan_split(setup, command, mixed, &error);
    if (error)
        cli_fail("%s", error->message);
    int status = 0;
    for (unsigned i = 0; i < invocations->len && status == 0; i++) {
        const Invocation *invocation = invocations->pdata[i];
        pid_t child = fork();
        if (child == 0)
            execute(invocation->argv[0], invocation->argv, invocation->environment);
        if (child < 0 || waitpid(child, &status, 0) < 0)
            status = W_EXITCODE(126, 0);
    }
    for (unsigned i = 0; i < command->inputs->len; i++) {
        g_autofree char *object = temporary_object(command, i);
        if (object)
            unlink(object);
    }
    process_exit_like(status);
}

static void tell_session(const CompilerCommand *command, const char *skip)
{
    const char *session = g_getenv(WRAP_SESSION);
    if (!session)
        return;
    g_autoptr(GPtrArray) outputs = command_outputs(command);
    for (unsigned i = 0; i < outputs->len; i++)
        message_send(session, TELL_OUTPUT, outputs->pdata[i], "");
    bool one_to_one = command->stage == STAGE_OBJECT && outputs->len == command->inputs->len;
    for (unsigned i = 0; outputs->len && i < command->inputs->len; i++)
        if (command_input(command, i)->kind == INPUT_SOURCE)
            message_send(session, TELL_SOURCE, command_input(command, i)->path,
                         one_to_one ? outputs->pdata[i] : "");
    if (!skip || !outputs->len)
        return;
    g_autofree char *name = g_path_get_basename(command->argv[command->compiler_index]);
    g_autofree char *sentence = g_strdup_printf("%s was left alone: %s", name, skip);
    message_send(session, TELL_SKIPPED, sentence, "");
}

void call_instrumented(Setup *setup, const CompilerCommand *command, const char *name)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Additions) additions = additions_new(setup, command, NULL, &error);
    if (!additions)
        cli_fail("%s", error->message);
    tell_session(command, additions->flags->skip);
    if (additions_need_split(additions))
        run_split(setup, command, additions->mixed);

    g_auto(GStrv) argv = additions_apply(additions, command);
    g_autofree char *path = argv[0];
    argv[0] = g_strdup(g_str_equal(path, command->argv[0]) ? name : path);
    execute(path, argv, additions->flags->environment);
}

// There is no compiler to try, so the files tell whether the link is our concern.
static bool names_instrumented_file(const Setup *setup, const CompilerCommand *command)
{
    g_autoptr(GPtrArray) paths = linker_possible_files(command);
    for (unsigned i = 0; i < paths->len; i++) {
        g_autoptr(Binary) binary = binary_read(paths->pdata[i], NULL);
        if (binary && binary_is_instrumented(binary, setup))
            return true;
    }
    return false;
}

// A GCC that we did not catch, being of an unknown name, has its linker generate the code of LTO
// objects with the options in this variable.
static void pass_on_to_lto(const Setup *setup)
{
    const char *options = g_getenv("COLLECT_GCC_OPTIONS");
    if (!options || !definition_is_builtin(setup->profiler))
        return;
    g_autoptr(GString) all = g_string_new(options);
    g_autoptr(GPtrArray) words = additions_for_lto(setup);
    for (unsigned i = 0; i < words->len; i++) {
        g_autofree char *quoted = g_shell_quote(words->pdata[i]);
        g_string_append_printf(all, " %s", quoted);
    }
    g_setenv("COLLECT_GCC_OPTIONS", all->str, true);
}

void call_linker(const Setup *setup, char *const *argv)
{
    g_autoptr(CompilerCommand) command = linker_command_new(argv);
    if (command->stage != STAGE_LINK || command_is_probe(command, setup->compilers, NULL))
        call_unchanged(argv[0], argv);
    if (!names_instrumented_file(setup, command)) {
        // The check after the build must know of a program, wherever it lands.
        if (!command->partial && !command->shared)
            tell_session(command, NULL);
        call_unchanged(argv[0], argv);
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(DefinitionFlags) flags = additions_for_linker(setup, command, &error);
    if (!flags)
        cli_fail("%s", error->message);
    tell_session(command, flags->skip);
    if (!flags->skip)
        pass_on_to_lto(setup);
    g_auto(GStrv) rewritten = linker_rewrite(command, flags, !flags->skip);
    call_unchanged(argv[0], rewritten);
}
