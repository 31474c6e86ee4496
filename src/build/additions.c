#include "build/additions.h"

#include "build/dependencies.h"
#include "build/recorder.h"
#include "build/toolchain.h"
#include "build/variables.h"
#include "common/error.h"
#include "common/words.h"
#include "compiler/rewrite.h"
#include "mpi/agreement.h"
#include "mpi/link.h"

static const char without_libc[] = "it is told to do without the C library";

typedef struct {
    Setup *setup;
    const CompilerCommand *command;
    Toolchain toolchain;
    bool builtin;
} Call;

static bool uses_mpi(const Call *call)
{
    g_auto(GStrv) words = command_for_host(call->command);
    const CompilerRow *host = compilers_find(call->setup->compilers, *words);
    return (host && host->mpi) || mpi_link_uses_mpi((const char **)words);
}

static unsigned find_facts(const Call *call)
{
    const CompilerCommand *command = call->command;
    unsigned language = 0;
    for (unsigned i = 0; i < command->inputs->len; i++)
        language |= command_input(command, i)->language;
    // g++ compiles a .c file as C++.
    if (!language || (language == FACT_C && command->row->language == FACT_CXX))
        language = command->row->language;
    return language | toolchain_facts(call->toolchain) | (uses_mpi(call) ? FACT_MPI : 0) |
           (command->shared ? FACT_SHARED : 0) | (command->is_static ? FACT_STATIC : 0) |
           (command->lto ? FACT_LTO : 0) |
           (command_has_host_side(command) && !command->host_compiler ? FACT_OFFLOAD : 0) |
           (call->toolchain.hooks == HOOKS_NONE ? FACT_HOOKLESS : 0);
}

static DefinitionFlags *ask_profiler(const Call *call, unsigned steps)
{
    g_auto(GStrv) words = command_for_host(call->command);
    DefinitionCommand question = {
        .facts = find_facts(call) | steps,
        .family = toolchain_family(call->toolchain, call->command),
        .arguments = (const char **)words + 1,
    };
    return definition_flags_for(call->setup->profiler, call->setup->install, &question);
}

// Annotated sources need the profiler's header even where they are not instrumented.
static void add_preprocessor_flags(const Call *call, GPtrArray *out)
{
    if (!command_has_input(call->command, INPUT_SOURCE) &&
        !command_has_input(call->command, INPUT_HEADER))
        return;
    g_autoptr(DefinitionFlags) flags = ask_profiler(call, FACT_COMPILE);
    g_ptr_array_add(flags->compile, NULL);
    Option option;
    for (char **word = (char **)flags->compile->pdata; *word; word += option.length)
        if ((option = command_option(call->command, word)).meaning == OPTION_PREPROCESSOR)
            words_add_some(out, word, option.length);
}

static bool add_mpi_wrappers(GStrv words, DefinitionFlags *flags, GError **error)
{
    g_autoptr(MpiLink) link = mpi_link_new((const char **)words, error);
    if (!link)
        return false;
    words_add_all(flags->link, link->leading);
    words_add_all(flags->libraries, link->trailing);
    return true;
}

static bool check_mpi(const Call *call, GError **error)
{
    const char *library = g_environ_getenv(call->setup->install, "mpi-library");
    if (!library || !uses_mpi(call))
        return true;
    g_auto(GStrv) words = command_for_host(call->command);
    return mpi_check_agreement(library, (const char **)words, error);
}

static bool add_link(const Call *call, DefinitionFlags *flags, GError **error)
{
    if (!command_compiles(call->command) && !command_has_input(call->command, INPUT_ASSEMBLER))
        marking_add_link(flags->link, call->toolchain.marking);
    if (!call->builtin) {
        dependencies_add(flags, call->setup->install);
        return true;
    }
    marking_add_library_dir(flags->link, call->toolchain.library_dir);
    g_auto(GStrv) words = command_for_host(call->command);
    if (uses_mpi(call) && !add_mpi_wrappers(words, flags, error))
        return false;
    recorder_add(flags, call->setup, call->command, call->toolchain.own_libc);
    return true;
}

// Loops need a compiler plugin, which only GCC and clang can load, and clang not for the host
// alone.
static LoopsLevel loops_level(const Call *call)
{
    if (!call->setup->loops)
        return LOOPS_OFF;
    bool loads =
        call->toolchain.marking != MARKING_AFTERWARDS && !(find_facts(call) & FACT_OFFLOAD);
    return loads ? call->setup->loops : LOOPS_OFF;
}

static bool check_plugin(const Call *call, GError **error)
{
    const CompilerCommand *command = call->command;
    const char *option = call->setup->loops == LOOPS_COUNTED ? "--counts" : "--loops";
    return !loops_level(call) || !command_compiles(command) || !call->toolchain.refuses_plugin ||
           error_set(error,
                     "%s needs a compiler that loads plugins, and %s does not; leave out %s, or "
                     "use clang or a GCC that was configured with --enable-plugin",
                     option, command->argv[command->compiler_index], option);
}

static void add_compile(const Call *call, MarkState state, Additions *additions)
{
    GPtrArray *compile = additions->flags->compile;
    const CompilerCommand *command = call->command;
    LoopsLevel loops = loops_level(call);
    bool weak_hooks = call->builtin && call->toolchain.marking == MARKING_SPECS &&
                      toolchain_facts(call->toolchain) && state != MARK_SKIPPED &&
                      state != MARK_FREESTANDING;
    Mark mark = {
        .state = state,
        .features = (weak_hooks ? MARK_WEAK_HOOKS : 0) | (loops ? MARK_LOOPS : 0) |
                    (loops == LOOPS_COUNTED ? MARK_COUNTS : 0),
        .profiler = mark_hash(call->setup->profiler->name),
        .setup = call->setup->id,
    };
    if (state == MARK_INSTRUMENTED && loops && command_compiles(command))
        g_ptr_array_add(compile, setup_plugin_option(call->setup));
    if (state == MARK_EXCLUDED)
        add_preprocessor_flags(call, compile);
    // GCC's link would give the hooks to every LTO object.
    if (state != MARK_INSTRUMENTED && command->lto && command->stage != STAGE_LINK &&
        call->toolchain.marking == MARKING_SPECS)
        words_add(compile, "-fno-lto", NULL);
    // Assembly is marked only if it calls hooks, and a precompiled header with each source.
    if (command->stage >= STAGE_OBJECT ||
        (command->stage == STAGE_ASSEMBLY && state == MARK_INSTRUMENTED))
        marking_add_compile(compile, call->toolchain.marking, mark, !command_compiles(command));
    if (command->stage >= STAGE_OBJECT && call->toolchain.marking == MARKING_AFTERWARDS &&
        !additions->flags->prefix->len) {
        additions->late_mark = mark;
        additions->mixed |= command->stage == STAGE_LINK;
    }
    if (call->toolchain.marking == MARKING_HEADER && command_has_input(command, INPUT_PREPROCESSED))
        words_add(compile, "-Qunused-arguments", NULL);
}

// A build may compile with -S and assemble in a step of its own.
static bool assembles_hooks(const CompilerCommand *command, const char *dir)
{
    const Input *input = command->inputs->len == 1 ? command_input(command, 0) : NULL;
    g_autofree char *base = g_canonicalize_filename(dir ? dir : ".", NULL);
    g_autofree char *path = input ? g_canonicalize_filename(input->path, base) : NULL;
    return input && input->kind == INPUT_ASSEMBLER && g_str_has_suffix(path, ".s") &&
           toolchain_calls_hooks(path);
}

static MarkState choose_state(const Call *call, const char *dir, bool *mixed)
{
    const CompilerCommand *command = call->command;
    unsigned chosen = 0, sources = 0;
    for (unsigned i = 0; i < command->inputs->len; i++)
        if (input_is_code(command_input(command, i))) {
            sources++;
            chosen += setup_selects(call->setup, command_input(command, i)->path, dir);
        }
    *mixed = chosen && chosen < sources;
    if (command->opts_out)
        return MARK_SKIPPED;
    if (command->freestanding)
        return MARK_FREESTANDING;
    if (sources)
        return chosen ? MARK_INSTRUMENTED : MARK_EXCLUDED;
    return command->stage == STAGE_HEADER ? MARK_INSTRUMENTED : MARK_ASSEMBLER;
}

static const char *why_left_alone(const Call *call)
{
    if (!call->toolchain.works)
        return "it fails on a trial source";
    if (call->toolchain.foreign)
        return "it builds for another processor or word size";
    return NULL;
}

// Whether a compile without the link would bypass the profiler's own compiler wrapper.
static bool compile_goes_around(const Call *call)
{
    g_autoptr(DefinitionFlags) flags = ask_profiler(call, FACT_COMPILE);
    return !flags->prefix->len;
}

static bool instrument(const Call *call, const char *dir, Additions *additions, GError **error)
{
    const CompilerCommand *command = call->command;
    MarkState state = choose_state(call, dir, &additions->mixed);
    if (state == MARK_INSTRUMENTED && !check_plugin(call, error))
        return false;
    bool links = command_links(command) && state != MARK_SKIPPED && state != MARK_FREESTANDING;
    unsigned steps = (state == MARK_INSTRUMENTED ? FACT_COMPILE : 0) | (links ? FACT_LINK : 0);
    if (steps && !check_mpi(call, error))
        return false;
    DefinitionFlags *flags = additions->flags =
        steps ? ask_profiler(call, steps) : definition_flags_new(NULL);
    if (flags->prefix->len && steps == (FACT_COMPILE | FACT_LINK) && compile_goes_around(call))
        additions->mixed = true;
    // nvcc's objects for a link are temporary, and gcov's files would be named after them.
    if (command->host_compiler && !call->builtin && steps == (FACT_COMPILE | FACT_LINK))
        additions->mixed = true;
    bool hookless = call->builtin && call->toolchain.hooks == HOOKS_NONE;
    if ((flags->skip || hookless) && state == MARK_INSTRUMENTED)
        state = MARK_NO_HOOKS;
    if (state == MARK_ASSEMBLER && call->builtin && assembles_hooks(command, dir))
        state = MARK_INSTRUMENTED;
    if (command_compiles(command) || command_has_input(command, INPUT_ASSEMBLER))
        add_compile(call, state, additions);
    if (state == MARK_FREESTANDING)
        flags->skip = without_libc;
    if (state == MARK_FREESTANDING && call->builtin && command_links(command))
        recorder_add_no_hooks(flags);
    additions->keep_names = (links || command->partial) && !flags->skip;
    return !links || flags->skip || add_link(call, flags, error);
}

// A dependency file with system headers names ours too. Unless each has an empty rule, make stops
// when profwrap moves. ninja takes a missing header for changed, and before 1.10 refuses such
// rules.
static void add_header_rules(const Call *call, GPtrArray *compile)
{
    const char *const *words = (const char **)call->command->words;
    bool under_ninja = g_getenv(WRAP_SESSION) && !g_getenv("MAKELEVEL");
    if (!compile->len || under_ninja || call->toolchain.marking == MARKING_AFTERWARDS ||
        g_strv_contains(words, "-MP") || g_strv_contains(words, "-MMD"))
        return;
    if (g_strv_contains(words, "-MD") || g_strv_contains(words, "-M"))
        words_add(compile, "-MP", NULL);
    // An adapted Makefile's rule may add -MD to these flags.
    else if (call->toolchain.marking == MARKING_HEADER && !g_getenv(WRAP_SESSION) &&
             !call->command->host_compiler && command_compiles(call->command))
        words_add(compile, "-Xclang", "-MP", NULL);
}

// Intel's, NVIDIA's and Cray's compilers optimise by default, but not once they are given -g. A
// profiler's own compiler wrapper may add that too.
static void keep_level(const CompilerCommand *command, DefinitionFlags *flags)
{
    bool adds_debug = flags->prefix->len || flags->compiler->len;
    for (unsigned i = 0; i < flags->compile->len; i++)
        adds_debug |= command_option(command, (char *[]){flags->compile->pdata[i], NULL}).meaning ==
                      OPTION_LEVEL;
    if (adds_debug && command->dialect->default_level && !command->sets_level &&
        command->stage >= STAGE_HEADER)
        words_add(flags->compile, command->dialect->default_level, NULL);
}

// hipcc takes any word that ends in .a for an archive's path, and fails to unpack it.
static void hide_archives(GPtrArray *flags)
{
    for (unsigned i = 0; i < flags->len; i++) {
        char *word = flags->pdata[i];
        if (!g_str_has_prefix(word, "-Wl,") || !g_str_has_suffix(word, ".a"))
            continue;
        flags->pdata[i] = g_strconcat(word, ",--push-state,--pop-state", NULL);
        g_free(word);
    }
}

// Until here, the flags are as GCC or clang would take them.
static void fit_to_compiler(const Call *call, DefinitionFlags *flags)
{
    const CompilerCommand *command = call->command;
    keep_level(command, flags);
    if (command->row->offloads) {
        hide_archives(flags->link);
        hide_archives(flags->libraries);
    }
    if (command_has_host_side(command)) {
        dialect_route_to_host(command->dialect, flags->compile);
        dialect_route_to_host(command->dialect, flags->link);
        dialect_route_to_host(command->dialect, flags->libraries);
    }
    add_header_rules(call, flags->compile);
}

Additions *additions_new(Setup *setup, const CompilerCommand *command, const char *dir,
                         GError **error)
{
    g_autoptr(Additions) additions = g_new0(Additions, 1);
    Call call = {setup, command, .builtin = definition_is_builtin(setup->profiler)};
    const char *reason = NULL;
    if (command->stage != STAGE_NONE) {
        call.toolchain = toolchain_find(setup, command);
        reason = why_left_alone(&call);
    }
    if (command->stage == STAGE_NONE || reason) {
        additions->flags = definition_flags_new(reason);
    } else if (command->stage < STAGE_HEADER) {
        additions->flags = definition_flags_new(NULL);
        if (!command->opts_out)
            add_preprocessor_flags(&call, additions->flags->compile);
    } else if (!instrument(&call, dir, additions, error)) {
        return NULL;
    }
    if (command->stage != STAGE_NONE && !reason)
        fit_to_compiler(&call, additions->flags);
    return g_steal_pointer(&additions);
}

void additions_free(Additions *additions)
{
    g_clear_pointer(&additions->flags, definition_flags_free);
    g_free(additions);
}

GStrv additions_apply(const Additions *additions, const CompilerCommand *command)
{
    return rewrite_command(command, additions->flags, additions->keep_names);
}

bool additions_need_split(const Additions *additions)
{
    return additions->mixed || additions->flags->plain_dependencies || additions->late_mark.state;
}

bool additions_are_only_words(const Additions *additions, const CompilerCommand *command)
{
    return !additions_need_split(additions) &&
           !rewrite_is_invasive(command, additions->flags, additions->keep_names);
}

DefinitionFlags *additions_for_linker(const Setup *setup, const CompilerCommand *command,
                                      GError **error)
{
    g_autoptr(DefinitionFlags) flags = definition_flags_new(NULL);
    if (command->partial)
        return g_steal_pointer(&flags);
    if (!definition_is_builtin(setup->profiler)) {
        if (!command->shared)
            flags->skip = "this profiler's programs must be linked by a compiler";
    } else if (command->freestanding) {
        flags->skip = without_libc;
        recorder_add_no_hooks(flags);
    } else {
        // The words that find libraries mean the same to a compiler.
        g_auto(GStrv) words = command_for_host(command);
        if (mpi_link_uses_mpi((const char **)words) && !add_mpi_wrappers(words, flags, error))
            return NULL;
        // The wrappers need the C library, which the command has named by its end.
        g_ptr_array_extend_and_steal(flags->link, flags->libraries);
        flags->libraries = words_new();
        recorder_add(flags, setup, command, false);
    }
    return g_steal_pointer(&flags);
}

GPtrArray *additions_for_lto(const Setup *setup)
{
    unsigned facts = FACT_LINK | FACT_LTO | toolchain_facts((Toolchain){.hooks = HOOKS_NATIVE});
    g_autoptr(DefinitionFlags) flags = definition_flags_for(
        setup->profiler, setup->install, &(DefinitionCommand){.facts = facts, .family = "gcc"});
    marking_add_link(flags->link, MARKING_SPECS);
    return g_ptr_array_ref(flags->link);
}
