#include "profile/record.h"

#include "common/error.h"
#include "common/files.h"
#include "format/run_format.h"

#include <sys/stat.h>

#define RUN "run"

enum { LARGEST_RECORD = 16 << 20 };

RunRecord *run_record_new(void)
{
    RunRecord *record = g_new0(RunRecord, 1);
    record->repeats = g_array_new(false, true, sizeof(Repeat));
    record->unseen = g_ptr_array_new_with_free_func(g_free);
    return record;
}

void run_record_free(RunRecord *record)
{
    g_free(record->label);
    g_free(record->program);
    g_free(record->host);
    g_array_unref(record->repeats);
    g_ptr_array_unref(record->unseen);
    g_free(record);
}

// Texts are stored with C's escapes, since a key file holds only UTF-8.
static char *get_text(GKeyFile *keys, const char *group, const char *key)
{
    g_autofree char *escaped = g_key_file_get_string(keys, group, key, NULL);
    return escaped ? g_strcompress(escaped) : NULL;
}

static void set_text(GKeyFile *keys, const char *group, const char *key, const char *text)
{
    g_autofree char *escaped = text ? g_strescape(text, "\"") : NULL;
    if (escaped)
        g_key_file_set_string(keys, group, key, escaped);
}

static void read_group(RunRecord *record, GKeyFile *keys, const char *group)
{
    if (g_str_has_prefix(group, "repeat ")) {
        Repeat repeat = {
            g_key_file_get_uint64(keys, group, "wall_ns", NULL),
            g_key_file_get_uint64(keys, group, "user_ns", NULL),
            g_key_file_get_uint64(keys, group, "system_ns", NULL),
            g_key_file_get_integer(keys, group, "status", NULL),
            g_key_file_get_uint64(keys, group, "pace_ns", NULL),
        };
        g_array_append_val(record->repeats, repeat);
    }
    char *text = g_str_has_prefix(group, "unseen ") ? get_text(keys, group, "text") : NULL;
    if (text)
        g_ptr_array_add(record->unseen, text);
}

RunRecord *run_record_read(const char *run_dir)
{
    g_autofree char *path = g_build_filename(run_dir, RUN_RECORD_FILE, NULL);
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > LARGEST_RECORD)
        return NULL;
    g_autoptr(GKeyFile) keys = g_key_file_new();
    if (!g_key_file_load_from_file(keys, path, G_KEY_FILE_NONE, NULL) ||
        !g_key_file_has_key(keys, RUN, "program", NULL))
        return NULL;
    RunRecord *record = run_record_new();
    record->label = get_text(keys, RUN, "label");
    record->program = get_text(keys, RUN, "program");
    record->host = get_text(keys, RUN, "host");
    record->start_unix_ns = g_key_file_get_uint64(keys, RUN, "start_unix_ns", NULL);
    record->end_unix_ns = g_key_file_get_uint64(keys, RUN, "end_unix_ns", NULL);
    record->pid = g_key_file_get_uint64(keys, RUN, "pid", NULL);
    record->pid_space = g_key_file_get_uint64(keys, RUN, "pid_space", NULL);
    g_auto(GStrv) groups = g_key_file_get_groups(keys, NULL);
    for (char **group = groups; *group; group++)
        read_group(record, keys, *group);
    return record;
}

int run_record_status(const RunRecord *record)
{
    int status = 0;
    for (unsigned i = 0; !status && i < record->repeats->len; i++)
        status = g_array_index(record->repeats, Repeat, i).status;
    return status;
}

double run_record_pace_ns(const RunRecord *record)
{
    double mean_ns = 0;
    for (unsigned i = 0; i < record->repeats->len; i++)
        mean_ns += (double)g_array_index(record->repeats, Repeat, i).pace_ns / record->repeats->len;
    return mean_ns;
}

bool run_record_write(const RunRecord *record, const char *run_dir, GError **error)
{
    g_autoptr(GKeyFile) keys = g_key_file_new();
    set_text(keys, RUN, "label", record->label);
    set_text(keys, RUN, "program", record->program);
    set_text(keys, RUN, "host", record->host);
    g_key_file_set_uint64(keys, RUN, "start_unix_ns", record->start_unix_ns);
    g_key_file_set_uint64(keys, RUN, "end_unix_ns", record->end_unix_ns);
    g_key_file_set_uint64(keys, RUN, "pid", record->pid);
    g_key_file_set_uint64(keys, RUN, "pid_space", record->pid_space);
    for (unsigned i = 0; i < record->repeats->len; i++) {
        const Repeat *repeat = &g_array_index(record->repeats, Repeat, i);
        g_autofree char *group = g_strdup_printf("repeat %u", i + 1);
        g_key_file_set_uint64(keys, group, "wall_ns", repeat->wall_ns);
        g_key_file_set_uint64(keys, group, "user_ns", repeat->user_ns);
        g_key_file_set_uint64(keys, group, "system_ns", repeat->system_ns);
        g_key_file_set_integer(keys, group, "status", repeat->status);
        g_key_file_set_uint64(keys, group, "pace_ns", repeat->pace_ns);
    }
    for (unsigned i = 0; i < record->unseen->len; i++) {
        g_autofree char *group = g_strdup_printf("unseen %u", i + 1);
        set_text(keys, group, "text", record->unseen->pdata[i]);
    }
    struct stat folder;
    if (stat(run_dir, &folder) != 0)
        return error_set_errno(error, "cannot write to %s", run_dir);
    g_autofree char *text = g_key_file_to_data(keys, NULL, NULL);
    g_autofree char *path = g_build_filename(run_dir, RUN_RECORD_FILE, NULL);
    return files_write_private(path, text, strlen(text), error) &&
           (chmod(path, folder.st_mode & 0666) == 0 ||
            error_set_errno(error, "cannot write to %s", path));
}
