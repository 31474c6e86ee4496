// What dry_run.c, which sets up the seccomp filter, and the preloaded guard must agree on.
#pragma once

#include <fcntl.h>
#include <sys/syscall.h>

#define DRY_GUARD_LIBRARY "profwrap-dry.so"

// The folders that may be written. Each has no symbolic link in it.
#define DRY_SCRATCH_VARIABLE "PROFWRAP_DRY_SCRATCH"
#define DRY_CACHE_VARIABLE "PROFWRAP_DRY_CACHE"

// The file that is read in place of another: from the scratch folder, a device and an inode.
#define DRY_STAND_IN "%s/stand-in-%ju-%ju"

// What a probe appends to variables starts so: an option that a compiler ignores, since make does
// run some commands.
#define DRY_MARKER "-DPROFWRAP_VIA="

// The filter lets a system call through if it has this as a sixth argument, which none of those
// below uses. It protects against accidents, not against a program that means harm.
#define DRY_PERMIT 0x70726f66

#define DRY_WRITING_FLAGS (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)

// A system call that changes files. The other fields are positions of arguments, counted from 1,
// with 0 for none.
typedef struct {
    int number;
    struct {
        int descriptor; // of the folder that the path starts in; with no path, of the file itself
        int path;
    } files[2];
    int open_flags; // with these, it only changes a file if they include DRY_WRITING_FLAGS
} ChangingCall;

static const ChangingCall changing_calls[] = {
    {SYS_openat, {{1, 2}}, 3},
    {SYS_mkdirat, {{1, 2}}, 0},
    {SYS_mknodat, {{1, 2}}, 0},
    {SYS_unlinkat, {{1, 2}}, 0},
    {SYS_symlinkat, {{2, 3}}, 0},
    {SYS_linkat, {{1, 2}, {3, 4}}, 0},
    {SYS_renameat, {{1, 2}, {3, 4}}, 0},
    {SYS_renameat2, {{1, 2}, {3, 4}}, 0},
    {SYS_truncate, {{0, 1}}, 0},
    {SYS_fchmod, {{1, 0}}, 0},
    {SYS_fchmodat, {{1, 2}}, 0},
    {SYS_fchown, {{1, 0}}, 0},
    {SYS_fchownat, {{1, 2}}, 0},
    {SYS_utimensat, {{1, 2}}, 0},
    {SYS_setxattr, {{0, 1}}, 0},
    {SYS_lsetxattr, {{0, 1}}, 0},
    {SYS_fsetxattr, {{1, 0}}, 0},
    {SYS_removexattr, {{0, 1}}, 0},
    {SYS_lremovexattr, {{0, 1}}, 0},
    {SYS_fremovexattr, {{1, 0}}, 0},
#ifdef __x86_64__
    {SYS_open, {{0, 1}}, 2},
    {SYS_creat, {{0, 1}}, 0},
    {SYS_mkdir, {{0, 1}}, 0},
    {SYS_mknod, {{0, 1}}, 0},
    {SYS_rmdir, {{0, 1}}, 0},
    {SYS_unlink, {{0, 1}}, 0},
    {SYS_symlink, {{0, 2}}, 0},
    {SYS_link, {{0, 1}, {0, 2}}, 0},
    {SYS_rename, {{0, 1}, {0, 2}}, 0},
    {SYS_chmod, {{0, 1}}, 0},
    {SYS_chown, {{0, 1}}, 0},
    {SYS_lchown, {{0, 1}}, 0},
    {SYS_utime, {{0, 1}}, 0},
    {SYS_utimes, {{0, 1}}, 0},
    {SYS_futimesat, {{1, 2}}, 0},
#endif
};
