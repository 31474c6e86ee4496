#include "run/unseen.h"

#include "common/words.h"
#include "format/run_format.h"
#include "profile/file.h"
#include "profile/runs.h"

#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
#include <unistd.h>

static bool same_machine(const GElf_Ehdr *header)
{
    extern const GElf_Ehdr __ehdr_start; // our own, by the linker's grace
    return header->e_machine == __ehdr_start.e_machine &&
           header->e_ident[EI_CLASS] == __ehdr_start.e_ident[EI_CLASS];
}

static bool names_loader(Elf *elf)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_INTERP)
            return true;
    return false;
}

// NULL if nothing is in the way.
static const char *obstacle_in_elf(int fd, const char *path)
{
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    GElf_Ehdr header;
    const char *obstacle = NULL;
    if (gelf_getehdr(elf, &header) && !same_machine(&header))
        obstacle = "it is built for another processor or word size";
    else if (gelf_getehdr(elf, &header) && !names_loader(elf) && !strstr(path, "/ld-linux"))
        obstacle = "it is linked statically; build it with prof-wrap";
    elf_end(elf);
    return obstacle;
}

static const char *find_obstacle(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    if (status.st_mode & S_ISUID && status.st_uid != getuid())
        return "it is set-user-ID";
    if (status.st_mode & S_ISGID && status.st_gid != getgid())
        return "it is set-group-ID";
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    const char *obstacle = fd < 0 ? NULL : obstacle_in_elf(fd, path);
    if (fd >= 0)
        close(fd);
    return obstacle;
}

// The real path of the file that runs: for a script, its interpreter. NULL if it is gone.
static char *find_executable(const char *name)
{
    g_autofree char *path = g_find_program_in_path(name);
    char line[256] = {0};
    int fd = path ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    bool is_script = fd >= 0 && read(fd, line, sizeof line - 1) > 2 && g_str_has_prefix(line, "#!");
    if (fd >= 0)
        close(fd);
    char *interpreter = line + 2 + strspn(line + 2, " \t");
    interpreter[strcspn(interpreter, " \t\n")] = '\0';
    return path ? realpath(is_script ? interpreter : path, NULL) : NULL;
}

// An instrumented program needs no LD_PRELOAD.
static bool has_profile(const char *run_dir, const char *path)
{
    g_autoptr(GPtrArray) files = runs_files(run_dir, NULL);
    for (unsigned i = 0; files && i < files->len; i++) {
        ProfileProcess header;
        g_autofree char *program = NULL;
        if (profile_file_peek(files->pdata[i], &header, &program, NULL) &&
            g_str_equal(program, path))
            return true;
    }
    return false;
}

void unseen_find(const char *run_dir, const char *program, GPtrArray *sentences)
{
    g_autofree char *list_path = g_build_filename(run_dir, RUN_STARTED_FILE, NULL), *list = NULL;
    gsize size = 0;
    g_file_get_contents(list_path, &list, &size, NULL);
    unlink(list_path);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(names, (char *)program);
    for (gsize at = 0; at < size; at += strlen(list + at) + 1)
        g_hash_table_add(names, list + at);

    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, names);
    for (gpointer name; g_hash_table_iter_next(&each, &name, NULL);) {
        char *path = find_executable(name);
        const char *obstacle = path && g_hash_table_add(paths, path) ? find_obstacle(path) : NULL;
        if (obstacle && !has_profile(run_dir, path))
            words_add_printf(sentences, "%s was not measured: %s.", path, obstacle);
    }
    words_sort(sentences);
}
