#include "runtime/base/rights.h"

#include "runtime/base/files.h"
#include "runtime/base/process.h"

#include <errno.h>
#include <string.h>

#define ANY_GROUP ((gid_t)-1)

static Rights program = {0777, ANY_GROUP};

Rights rights_of_program(void)
{
    return program;
}

Rights rights_with_file(const struct stat *file)
{
    Rights rights = program;
    if (!(file->st_mode & S_IRGRP)) {
        rights.mode &= S_IRWXU;
    } else if (!(file->st_mode & S_IROTH)) {
        bool group_may_read = rights.group == ANY_GROUP || rights.group == file->st_gid;
        rights.mode &= group_may_read ? S_IRWXU | S_IRWXG : S_IRWXU;
        rights.group = file->st_gid;
    }
    return rights;
}

void rights_start(void)
{
    struct stat file = {0};
    if (file_status(process.program, &file) != 0)
        file_status("/proc/self/exe", &file);
    program = rights_with_file(&file);
    program.mode = (program.mode & ~process.umask) | S_IRWXU;
}

// What a new file's mode must be, now that the kernel has applied a umask and chosen its group.
static mode_t corrected_mode(const struct stat *status, Rights rights)
{
    mode_t mode = status->st_mode | (S_ISDIR(status->st_mode) ? S_IRWXU : S_IRUSR | S_IWUSR);
    return rights.group == ANY_GROUP || rights.group == status->st_gid ? mode : mode & ~S_IRWXG;
}

int rights_create_file(const char *path, int flags, Rights rights)
{
    flags |= O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC;
    int fd = system_call(SYS_openat, AT_FDCWD, path, flags, rights.mode & 0666);
    struct stat status;
    if (fd >= 0 && file_status_of(fd, &status) == 0 &&
        corrected_mode(&status, rights) != status.st_mode)
        system_call(SYS_fchmod, fd, corrected_mode(&status, rights) & 0777);
    return fd;
}

static bool make_one_folder(const char *path)
{
    struct stat status;
    if (system_call(SYS_mkdirat, AT_FDCWD, path, program.mode) != 0)
        return false;
    if (file_status(path, &status) == 0 && corrected_mode(&status, program) != status.st_mode)
        system_call(SYS_fchmodat, AT_FDCWD, path, corrected_mode(&status, program) & 07777);
    return true;
}

bool rights_make_folder(char *path)
{
    if (make_one_folder(path))
        return true;
    char *slash = strrchr(path, '/');
    if (errno != ENOENT || !slash || slash == path)
        return false;
    *slash = '\0';
    bool has_parent = rights_make_folder(path) || errno == EEXIST;
    *slash = '/';
    return has_parent && make_one_folder(path);
}
