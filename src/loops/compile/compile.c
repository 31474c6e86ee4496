#include "loops/compile/compile.h"

#include "common/cli.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

Command *command_copy(const Command *command)
{
    Command *copy = words_new();
    words_extend(copy, command);
    return copy;
}

guint command_find(const Command *command, const char *pattern)
{
    for (guint i = command->len - 1; i > 1; i--)
        if (g_pattern_match_simple(pattern, command->pdata[i]))
            return i;
    return 0;
}

const char *command_value(const Command *command, const char *pattern)
{
    guint index = command_find(command, pattern);
    return index && index + 1 < command->len ? command->pdata[index + 1] : NULL;
}

void command_remove(Command *command, const char *pattern)
{
    for (guint index; (index = command_find(command, pattern));)
        g_ptr_array_remove_index(command, index);
}

void command_set_output(Command *command, const char *output)
{
    char **word = (char **)&command->pdata[command_find(command, "-o") + 1];
    g_free(*word);
    *word = g_strdup(output);
}

int command_run(const Command *command, char **messages)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words = words_end(command_copy(command));
    int status;
    if (!g_spawn_sync(NULL, words, NULL,
                      G_SPAWN_FILE_AND_ARGV_ZERO | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL, NULL,
                      messages, &status, &error))
        cli_fail("%s", error->message);
    return status;
}

void command_exec(const Command *command)
{
    execv(command->pdata[0], words_end(command_copy(command)) + 1);
    cli_fail("cannot run %s: %s", (char *)command->pdata[0], g_strerror(errno));
}

void exit_on_failure(int wait_status)
{
    if (WIFSIGNALED(wait_status)) {
        raise(WTERMSIG(wait_status));
        exit(EXIT_FAILURE);
    }
    if (WEXITSTATUS(wait_status))
        exit(WEXITSTATUS(wait_status));
}

void run_graph_pass(const Command *pass, const Command *real)
{
    g_autofree char *messages = NULL;
    if (command_run(pass, &messages) == 0)
        return;
    exit_on_failure(command_run(real, NULL));
    cli_fail("%s cannot write a control-flow graph; build without --loops and --counts:\n%.2000s",
             (char *)pass->pdata[0], messages);
}

char *scratch_file(const char *contents)
{
    int fd = memfd_create("profwrap", 0);
    if (fd < 0 || dprintf(fd, "%s", contents) < 0)
        cli_fail("cannot make a file in memory: %s", g_strerror(errno));
    return g_strdup_printf("/proc/self/fd/%d", fd);
}

GBytes *scratch_read(const char *path)
{
    g_autoptr(GError) error = NULL;
    char *contents;
    size_t size;
    if (!g_file_get_contents(path, &contents, &size, &error))
        cli_fail("%s", error->message);
    return g_bytes_new_take(contents, size);
}

GBytes *pack_unit(GBytes *notes, uint32_t flags, Language language)
{
    g_autoptr(GError) error = NULL;
    GBytes *unit = g_bytes_get_size(notes) ? unit_pack(notes, flags, language, &error) : NULL;
    if (error)
        cli_fail("%s; build without --loops and --counts", error->message);
    return unit;
}

// The guard is for link-time optimisation, which joins the assembly of many objects.
const char assembly_no_thread[] =
    ".ifndef " UNLOCKED_THREAD "\n"
    ".pushsection .data.profwrap_no_thread, \"awG\", %progbits, profwrap_no_thread, comdat\n"
    ".weak " UNLOCKED_THREAD "\n"
    ".hidden " UNLOCKED_THREAD "\n"
    ".balign 8\n" UNLOCKED_THREAD ": .8byte 0\n"
    ".popsection\n"
    ".endif\n";

void assembly_add_section(GString *assembly, const char *name, const char *flags, GBytes *bytes)
{
    enum { WORDS_PER_LINE = 16 };
    size_t size;
    const char *data = g_bytes_get_data(bytes, &size);
    g_string_append_printf(assembly, "\n.pushsection %s, \"%s\", %%progbits", name, flags);
    for (size_t i = 0; i * sizeof(uint64_t) < size; i++) {
        uint64_t word = 0;
        memcpy(&word, data + i * sizeof word, MIN(sizeof word, size - i * sizeof word));
        char text[32];
        snprintf(text, sizeof text, "%s%#" G_GINT64_MODIFIER "x",
                 i % WORDS_PER_LINE ? "," : "\n.8byte ", word);
        g_string_append(assembly, text);
    }
    g_string_append(assembly, "\n.popsection\n");
}
