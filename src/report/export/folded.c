// Folded stacks: "main;solve;dot 1200" says that this call path took 1,200 ns itself.
#include "report/export/export.h"
#include "report/text.h"

#include <inttypes.h>

// The format has no quoting, so what a reader would take for syntax is written as an escape.
static char *frame_name(const Function *function, unsigned width)
{
    g_autofree char *printable = text_abridge_name(function->name, width);
    GString *name = g_string_new(printable);
    g_string_replace(name, ";", "\\x3b", 0);

    // flamegraph.pl takes "step 2 1200" for the two values of a differential profile.
    const char *space = strrchr(name->str, ' ');
    if (space && space[1 + strspn(space + 1, "0123456789.")] == '\0') {
        gssize position = space - name->str;
        g_string_insert(g_string_erase(name, position, 1), position, "\\x20");
    }
    return g_string_free(name, FALSE);
}

bool folded_write(Report *report, FILE *out, G_GNUC_UNUSED GError **error)
{
    const Profile *profile = report->profile;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < profile->functions->len; i++)
        g_ptr_array_add(names, frame_name(profile->functions->pdata[i], report->options->width));

    // The stack of the path at each depth is a prefix of `stack`, which ends at ends[depth].
    g_autoptr(GString) stack = g_string_new(NULL);
    g_autofree size_t *ends = g_new0(size_t, profile->paths->len);
    for (const CallPath *path = profile->root; path; path = call_path_next(path, true)) {
        g_string_truncate(stack, path->depth > 1 ? ends[path->depth - 1] : 0);
        if (path->depth > 1)
            g_string_append_c(stack, ';');
        g_string_append(stack, names->pdata[path->function->index]);
        ends[path->depth] = stack->len;
        if (path->cost.self_ns > 0)
            fprintf(out, "%s %" PRIu64 "\n", stack->str, path->cost.self_ns);
    }
    return true;
}
