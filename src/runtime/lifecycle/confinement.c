// The calls by which a program gives up rights, and after which we may be unable to write.
#include "runtime/lifecycle/confinement.h"

#include "runtime/base/interpose.h"
#include "runtime/base/process.h"
#include "runtime/base/system_call.h"
#include "runtime/output/writer.h"

#include <linux/seccomp.h>
#include <stdarg.h>
#include <sys/prctl.h>

// A call without a filter, or a strict one with flags, only asks what the kernel supports.
static bool sets_seccomp(long operation, long flags, long filter)
{
    return operation == SECCOMP_SET_MODE_STRICT ? !(unsigned)flags
                                                : operation == SECCOMP_SET_MODE_FILTER && filter;
}

static bool confines_by_prctl(int option, long mode, long filter)
{
    if (option == PR_SET_SECCOMP)
        return (int)mode == SECCOMP_MODE_STRICT || ((int)mode == SECCOMP_MODE_FILTER && filter);
    return option == PR_SET_TSC && (int)mode == PR_TSC_SIGSEGV;
}

void confinement_before_call(long number, const long *arguments)
{
    // Its number is the same on all processors, and older headers lack it.
    enum { LANDLOCK_RESTRICT_SELF = 446 };
    if ((number == SYS_seccomp &&
         sets_seccomp((unsigned)arguments[0], arguments[1], arguments[2])) ||
        (number == SYS_prctl && confines_by_prctl(arguments[0], arguments[1], arguments[2])))
        writer_step_aside();
    else if (number == LANDLOCK_RESTRICT_SELF || number == SYS_pivot_root || number == SYS_chroot)
        writer_save(ENDING_PARTIAL, 0);
}

INTERPOSE_VITAL(int, prctl, (int option, ...))
{
    long arguments[5] = {option};
    va_list given;
    va_start(given, option);
    for (int i = 1; i < 5; i++)
        arguments[i] = va_arg(given, long);
    va_end(given);
    confinement_before_call(SYS_prctl, arguments);
    return REAL(prctl)(option, arguments[1], arguments[2], arguments[3], arguments[4]);
}

INTERPOSE_VITAL(int, chroot, (const char *path))
{
    writer_before_chroot();
    int result = REAL(chroot)(path);
    writer_after_chroot();
    return result;
}

#define SETS_USER(name, parameters, arguments)                                                     \
    INTERPOSE_VITAL(int, name, parameters)                                                         \
    {                                                                                              \
        writer_before_user_change(user);                                                           \
        int result = REAL(name) arguments;                                                         \
        writer_after_user_change();                                                                \
        return result;                                                                             \
    }

SETS_USER(setuid, (uid_t user), (user))
SETS_USER(seteuid, (uid_t user), (user))
SETS_USER(setreuid, (uid_t real, uid_t user), (real, user))
SETS_USER(setresuid, (uid_t real, uid_t user, uid_t saved), (real, user, saved))
