#include "makefile/apply/review.h"

#include <string.h>
#include <unistd.h>

#include "common/cli.h"
#include "common/error.h"
#include "common/files.h"
#include "makefile/read/block.h"
#include "makefile/read/lines.h"
#include "makefile/read/shell.h"

// A private file with this content, whose name ends like `path`'s so that an editor knows its kind.
static char *temporary_copy(const char *path, const char *content, GError **error)
{
    g_autofree char *pattern = g_strconcat("profwrap-XXXXXX.", strrchr(path, '/') + 1, NULL);
    g_autofree char *copy = NULL;
    int fd = g_file_open_tmp(pattern, &copy, error);
    if (fd < 0)
        return NULL;
    close(fd);
    if (g_file_set_contents_full(copy, content, -1, G_FILE_SET_CONTENTS_NONE, 0600, error))
        return g_steal_pointer(&copy);
    unlink(copy);
    return NULL;
}

static bool print_one_diff(const FileChange *change, const char *base, bool colour, GError **error)
{
    g_autofree char *after = temporary_copy(change->path, change->after, error);
    if (!after)
        return false;
    // With "./", -p0 and -p1 both work. A tab tells patch where a name with spaces ends.
    const char *name = files_below(change->path, base);
    g_autofree char *label = g_strconcat("--label=./", name, strchr(name, ' ') ? "\t" : "", NULL);
    const char *argv[] = {"diff", "-au", colour ? "--color=always" : "--color=never",
                          label,  label, change->path,
                          after,  NULL};
    bool printed = shell_run(argv, 1, error);
    unlink(after);
    return printed;
}

bool review_print_diff(const GPtrArray *changes, const char *folder, bool colour, GError **error)
{
    g_autofree char *base = g_strdup(folder);
    for (guint i = 0; i < changes->len; i++) {
        const FileChange *change = changes->pdata[i];
        // patch refuses a path that is absolute or has "..".
        for (const char *from = i ? base : change->path; !files_below(change->path, base);
             from = base) {
            char *parent = g_path_get_dirname(from);
            g_free(base);
            base = parent;
        }
    }
    if (!g_str_equal(base, folder))
        cli_say("the paths in this diff are from %s", base);
    for (guint i = 0; i < changes->len; i++) {
        if (!print_one_diff(changes->pdata[i], base, colour, error))
            return false;
    }
    return true;
}

bool review_in_editor(GPtrArray *changes, GError **error)
{
    for (guint i = 0; i < changes->len; i++) {
        FileChange *change = changes->pdata[i];
        g_autofree char *copy = temporary_copy(change->path, change->after, error);
        if (!copy)
            return false;
        const char *argv[] = {"sh", "-c", "eval \"${VISUAL:-${EDITOR:-vi}}\" '\"$0\"'", copy, NULL};
        bool ran = shell_run(argv, 0, NULL) || error_set(error, "the editor failed");
        g_autofree char *edited = ran ? makefile_load(copy, error) : NULL;
        unlink(copy);
        g_auto(BlockParts) parts = {0};
        if (!edited || !block_remove(edited, change->path, &parts, error))
            return false;
        g_free(change->after);
        change->after = g_steal_pointer(&edited);
    }
    return true;
}
