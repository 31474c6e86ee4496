#include "build/toolchain.h"

#include <glib/gstdio.h>
#include <stdlib.h>

#include "binary/binary.h"
#include "build/environment.h"
#include "build/variables.h"
#include "common/files.h"
#include "common/paths.h"
#include "common/words.h"
#include "definition/catalogue.h"
#include "definition/flags.h"
#include "definition/install.h"

typedef struct {
    const CompilerCommand *command;
    char *source, *object;
} Trial;

const char *toolchain_family(Toolchain toolchain, const CompilerCommand *command)
{
    if (command->dialect->family)
        return command->dialect->family;
    return toolchain.marking == MARKING_SPECS    ? "gcc"
           : toolchain.marking == MARKING_HEADER ? "clang"
                                                 : "other";
}

unsigned toolchain_facts(G_GNUC_UNUSED Toolchain toolchain)
{
#ifdef __x86_64__
    if (toolchain.hooks == HOOKS_NATIVE && !toolchain.foreign)
        return FACT_X86_64;
#endif
    return 0;
}

static bool accepts(const Trial *trial, const GPtrArray *flags)
{
    GPtrArray *words = words_new();
    words_add(words, trial->command->argv[trial->command->compiler_index], NULL);
    words_extend(words, trial->command->target);
    g_autoptr(GPtrArray) spelt = words_new();
    words_extend(spelt, flags);
    if (trial->command->host_compiler)
        dialect_route_to_host(trial->command->dialect, spelt);
    words_extend(words, spelt);
    words_add(words, trial->source, "-o", trial->object, NULL);
    g_auto(GStrv) argv = words_end(words);
    g_auto(GStrv) environment = environment_below_compiler();
    environment = g_environ_setenv(environment, "CCACHE_DISABLE", "1", true);
    environment = g_environ_unsetenv(environment, "DEPENDENCIES_OUTPUT");
    int status;
    g_unlink(trial->object);
    GSpawnFlags quietly = G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    return g_spawn_sync(NULL, argv, environment, G_SPAWN_SEARCH_PATH_FROM_ENVP | quietly, NULL,
                        NULL, NULL, NULL, &status, NULL) &&
           status == 0;
}

static void try_marking(const Trial *trial, Toolchain *toolchain)
{
    for (MarkingMethod method = 0; method <= MARKING_AFTERWARDS && !toolchain->works; method++) {
        g_autoptr(GPtrArray) flags = words_new();
        marking_add_compile(flags, method, (Mark){.state = MARK_SKIPPED}, false);
        words_add(flags, "-c", NULL);
        g_autoptr(Binary) object = accepts(trial, flags) ? binary_read(trial->object, NULL) : NULL;
        if (!object)
            continue;
        toolchain->foreign = object->foreign || object->kind == BINARY_OTHER;
        toolchain->works = toolchain->foreign || object->marks->len || method == MARKING_AFTERWARDS;
        toolchain->marking = method;
    }
}

bool toolchain_calls_hooks(const char *path)
{
    return files_contain(path, "__profwrap_enter") || files_contain(path, "__fentry__") ||
           files_contain(path, "__cyg_profile_func_enter") ||
           files_contain(path, "__pat_tp_func_entry");
}

// Some compilers only warn about a flag that they do not know, so look at what they made.
static void try_hooks(const Trial *trial, Toolchain *toolchain)
{
    g_autoptr(Definition) builtin = definition_load(PROFILER_BUILTIN, NULL);
    g_auto(GStrv) install = builtin ? definition_find_install(builtin, NULL, NULL) : NULL;
    toolchain->hooks = install ? HOOKS_NATIVE : HOOKS_NONE;
    for (; toolchain->hooks != HOOKS_NONE; toolchain->hooks--) {
        DefinitionCommand question = {
            .facts = FACT_COMPILE | trial->command->row->language | toolchain_facts(*toolchain),
            .family = toolchain_family(*toolchain, trial->command),
        };
        g_autoptr(DefinitionFlags) flags = definition_flags_for(builtin, install, &question);
        words_add(flags->compile, "-c", NULL);
        if (accepts(trial, flags->compile) && toolchain_calls_hooks(trial->object))
            return;
    }
}

static bool links_recorder(const Trial *trial)
{
    g_autofree char *recorder = paths_private("libprofwrap-link.so");
    g_autoptr(GPtrArray) flags = words_new();
    words_add(flags, "-nostartfiles", NULL);
    words_add_printf(flags, "-Wl,-e,0,--no-as-needed,%s", recorder);
    return accepts(trial, flags);
}

static bool loads_plugin(const Trial *trial, const Setup *setup)
{
    g_autoptr(GPtrArray) flags = words_new();
    g_ptr_array_add(flags, setup_plugin_option(setup));
    words_add(flags, "-c", "-fsyntax-only", "-w", NULL);
    return accepts(trial, flags);
}

static const char *find_library_dir(const CompilerCommand *command)
{
    if (!command->dialect->own_library)
        return "";
    g_autofree char *option = g_strconcat("-print-file-name=", command->dialect->own_library, NULL);
    g_autofree char *answer = compilers_ask(command->argv[command->compiler_index], option);
    g_autofree char *path = realpath(g_strdelimit(answer, "\n", '\0'), NULL);
    g_autofree char *dir = path ? g_path_get_dirname(path) : NULL;
    return dir ? g_intern_string(dir) : "";
}

static Toolchain run_trial(const Setup *setup, const CompilerCommand *command)
{
    Toolchain toolchain = {.library_dir = find_library_dir(command)};
    g_autoptr(ScratchDir) dir = scratch_dir_new(NULL);
    if (!dir)
        return toolchain;
    bool fortran = command->row->language == FACT_FORTRAN;
    const char *name = fortran                              ? "trial.f"
                       : command->row->language == FACT_CXX ? "trial.cpp"
                                                            : "trial.c";
    const char *text = fortran ? "      subroutine trial\n      end\n" : "void trial(void) {}\n";
    g_autofree char *source = g_build_filename(dir, name, NULL);
    g_autofree char *object = g_build_filename(dir, "trial.o", NULL);
    Trial trial = {command, source, object};
    if (files_write_private(source, text, strlen(text), NULL))
        try_marking(&trial, &toolchain);
    if (toolchain.works && !toolchain.foreign)
        try_hooks(&trial, &toolchain);
    toolchain.own_libc = toolchain.works && !toolchain.foreign && !links_recorder(&trial);
    toolchain.refuses_plugin = setup->loops && !loads_plugin(&trial, setup);
    return toolchain;
}

// `name` is the compiler with its target. All else that could change the answer is added to it.
static char *cache_file(const Setup *setup, const CompilerCommand *command, const char *name)
{
    g_autoptr(GString) key = g_string_new(PACKAGE_VERSION);
    g_string_append_printf(key, " %d %s", setup->loops != LOOPS_OFF, name);
    compilers_add_identity(setup->compilers, key, command->argv[command->compiler_index]);
    if (command->host_compiler)
        compilers_add_identity(setup->compilers, key, command->host_compiler);
    g_autofree char *builtin = paths_data("profilers/" PROFILER_BUILTIN ".yaml");
    files_add_identity(key, builtin);
    char *file = files_cache_entry("compilers", key->str);
    if (file || !g_getenv(WRAP_SESSION))
        return file;
    return g_strdup_printf("%s/compiler-%x", g_getenv(WRAP_SESSION), g_str_hash(key->str));
}

// The cache's file has one digit for each field, and then the folder.
static bool load(const char *path, Toolchain *toolchain)
{
    g_autofree char *text = NULL;
    if (!path || !g_file_get_contents(path, &text, NULL, NULL) || strspn(text, "012") != 5)
        return false;
    *toolchain = (Toolchain){.works = true,
                             .foreign = text[0] - '0',
                             .own_libc = text[1] - '0',
                             .refuses_plugin = text[2] - '0',
                             .marking = text[3] - '0',
                             .hooks = text[4] - '0',
                             .library_dir = g_intern_string(text + 5)};
    return true;
}

static void store(const char *path, Toolchain toolchain)
{
    g_autofree char *text = g_strdup_printf("%d%d%d%d%d%s", toolchain.foreign, toolchain.own_libc,
                                            toolchain.refuses_plugin, toolchain.marking,
                                            toolchain.hooks, toolchain.library_dir);
    files_write_private(path, text, strlen(text), NULL);
}

static Toolchain load_or_try(const Setup *setup, const CompilerCommand *command, const char *name)
{
    g_autofree char *path = cache_file(setup, command, name);
    Toolchain toolchain;
    if (load(path, &toolchain))
        return toolchain;
    toolchain = run_trial(setup, command);
    if (path && toolchain.works)
        store(path, toolchain);
    return toolchain;
}

Toolchain toolchain_find(Setup *setup, const CompilerCommand *command)
{
    g_autoptr(GString) name = g_string_new(command->argv[command->compiler_index]);
    for (unsigned i = 0; i < command->target->len; i++)
        g_string_append_printf(name, " %s", (char *)command->target->pdata[i]);
    if (!setup->toolchains)
        setup->toolchains = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Toolchain *known = g_hash_table_lookup(setup->toolchains, name->str);
    if (!known) {
        known = g_new(Toolchain, 1);
        *known = load_or_try(setup, command, name->str);
        g_hash_table_insert(setup->toolchains, g_strdup(name->str), known);
    }
    return *known;
}
