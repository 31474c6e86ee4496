#include "makefile/propose/render.h"

#include <string.h>

#include "build/launcher.h"
#include "common/error.h"
#include "common/paths.h"
#include "common/words.h"
#include "makefile/answer/define.h"
#include "makefile/answer/flags.h"
#include "makefile/read/block.h"

// A line that says where the commands are. Empty if PATH finds them, so that the block holds no
// path of one machine. Inside $(shell), a parenthesis or # in that path would be make's.
static char *path_line(GError **error)
{
    if (answer_is_on_path("prof-adapt"))
        return g_strdup("");
    g_autofree char *folder = paths_command("");
    g_autofree char *quoted = block_quote(folder, error);
    return quoted ? g_strdup_printf("PROFWRAP_PATH := PATH=%s:\"$$PATH\";\n", quoted) : NULL;
}

// `wishes` are for --define, and `uses` are the lines that follow it.
static char *render_make(const AdaptOptions *options, const char *wishes, const char *uses,
                         bool bourne, GError **error)
{
    g_autofree char *first = path_line(error);
    if (!first)
        return NULL;
    const char *path = *first ? "$(PROFWRAP_PATH) " : "";
    g_autofree char *chosen = options_encode(options);
    g_autofree char *words = g_strconcat(chosen, wishes, NULL);
    g_autofree char *call =
        block_template("blocks/body.mk", error, "PATH", path, "WORDS", words, NULL);
    g_autofree char *body = call ? g_strconcat(call, uses, NULL) : NULL;
    const char *form = options->opt_in ? "blocks/opt-in.mk" : "blocks/default.mk";
    g_autofree char *block =
        body ? block_template(form, error, "PATH", path, "BODY", body, NULL) : NULL;
    g_autofree char *whole = block ? g_strconcat(first, block, NULL) : NULL;
    return !whole || bourne ? g_steal_pointer(&whole)
                            : block_template("blocks/other-shell.mk", error, "BODY", whole, NULL);
}

char *render_plan(const AdaptOptions *options, const FilePlan *plan, bool bourne, GError **error)
{
    g_autoptr(GString) wishes = g_string_new(NULL);
    g_autoptr(GString) uses = g_string_new(NULL);
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < plan->appends->len; i++) {
        const char *variable = plan_append(plan, i)->variable;
        if (!g_hash_table_add(done, (char *)variable))
            continue;
        g_string_append_printf(uses, "%1$s += $(PROFWRAP_%1$s)\n", variable);
        for (guint j = i; j < plan->appends->len; j++) {
            const Append *append = plan_append(plan, j);
            if (append->variable == variable)
                g_string_append_printf(wishes, " %s=%s:%s", variable,
                                       append->strays ? FLAGS_QUIET_LINK
                                                      : flag_kinds[append->kind].name,
                                       append->query);
        }
    }
    for (guint i = 0; i < plan->prefixed->len; i++) {
        const char *variable = plan->prefixed->pdata[i];
        g_string_append_printf(wishes, " %s=" DEFINE_PREFIX, variable);
        g_string_append_printf(uses, "%1$s := $(PROFWRAP_PREFIX) $(%1$s)\n", variable);
    }
    return render_make(options, wishes->str, uses->str, bourne, error);
}

char *render_options(const AdaptOptions *options)
{
    g_autofree char *chosen = options_encode(options);
    return *chosen ? g_strconcat("# They call: prof-adapt --define", chosen, "\n", NULL)
                   : g_strdup("");
}

char *render_hook(const AdaptOptions *options, bool bourne, GError **error)
{
    return render_make(
        options, bourne ? " .SHELLFLAGS=" DEFINE_HOOK : " SHELL=" DEFINE_HOOK,
        "# Recipes now start through a script that adds the profiler's flags to each "
        "compile and link.\n",
        bourne, error);
}

// A compiler variable of configure's, and the signs in configure.ac that the project uses it.
typedef struct {
    const char *name;
    const char *sign;
    const char *libtool_copy; // which libtool took earlier, and links libraries with
} ConfigureCompiler;

static const ConfigureCompiler configure_compilers[] = {
    {"CC", "", "compiler_DEFAULT"},    {"CXX", "_PROG_CXX", "compiler_CXX"},
    {"FC", "_PROG_FC", "compiler_FC"}, {"F77", "_PROG_F77", "compiler_F77"},
    {"CCAS", "AM_PROG_AS", NULL},      {"MPICC", "MPICC", NULL},
    {"MPICXX", "MPICXX", NULL},        {"MPIFC", "MPIFC", NULL},
    {"MPIF77", "MPIF77", NULL},        {"MPIF90", "MPIF90", NULL},
};

// A macro from another file may look for a compiler too, which shows only in a configured tree.
static bool is_used(const BuildGenerator *generator, const char *own, const char *name,
                    const char *sign)
{
    g_autofree char *value = generator_variable(generator, name);
    return (value && *value) || (!value && strstr(own, sign));
}

static char *prefix_configure_compilers(const BuildGenerator *generator, const char *own)
{
    g_autoptr(GString) compilers = g_string_new(NULL);
    g_autoptr(GString) copies = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(configure_compilers); i++) {
        const ConfigureCompiler *compiler = &configure_compilers[i];
        if (!is_used(generator, own, compiler->name, compiler->sign))
            continue;
        g_string_append_printf(compilers, " %1$s=\"$profwrap $%1$s\"", compiler->name);
        if (compiler->libtool_copy)
            g_string_append_printf(copies, " %1$s=\"$profwrap $%1$s\"", compiler->libtool_copy);
    }
    if (!is_used(generator, own, "LIBTOOL", "LT_INIT") && !strstr(own, "_PROG_LIBTOOL"))
        return g_strdup_printf("  %s\n", compilers->str);
    return g_strdup_printf("  %s\n  %s # for libtool\n", compilers->str, copies->str);
}

static char *render_automake(const char *words, const BuildGenerator *generator, const char *own,
                             GError **error)
{
    g_autofree char *folder = paths_command("");
    g_autofree char *quoted = shell_word(folder);
    bool is_on_path = answer_is_on_path("prof-adapt");
    if (!is_on_path && !g_str_equal(quoted, folder)) {
        error_set(error, "configure.ac cannot name %s; put that folder in PATH", folder);
        return NULL;
    }
    g_autofree char *path = is_on_path ? g_strdup("") : g_strdup_printf("PATH=%s:$PATH ", folder);
    g_autofree char *body = prefix_configure_compilers(generator, own);
    return block_template("blocks/automake.m4", error, "BODY", body, "WORDS", words, "PATH", path,
                          NULL);
}

char *render_generated(const AdaptOptions *options, const BuildGenerator *generator,
                       const char *own, GError **error)
{
    g_autofree char *words = launcher_encode_options(&options->setup);
    if (generator->kind == GENERATOR_AUTOMAKE)
        return render_automake(words, generator, own, error);
    g_autofree char *id = g_strdup_printf("%u", *words ? g_str_hash(words) : 1);
    return block_template("blocks/project.cmake", error, "ID", id, "WORDS", words, NULL);
}
