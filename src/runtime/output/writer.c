#include "runtime/output/writer.h"

#include "format/run_format.h"
#include "runtime/base/files.h"
#include "runtime/base/messages.h"
#include "runtime/base/old_libc.h"
#include "runtime/base/own_signal.h"
#include "runtime/base/process.h"
#include "runtime/base/sanitizer.h"
#include "runtime/base/source.h"
#include "runtime/base/system_call.h"
#include "runtime/output/chunks.h"
#include "runtime/output/run.h"
#include "runtime/output/symbols.h"
#include "runtime/output/threads.h"
#include "runtime/record/frames.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>

// How long another thread's exit waits for a fatal signal to end the process.
enum { DYING_PAUSE_MS = 2000 };

static Output output;
static bool has_claim, is_locked, has_exited, has_written, has_reported_loss, is_changing_user;
static pid_t dying_thread;
static unsigned open_sessions; // with those that wait for the lock

// What is set aside while this thread writes.
typedef struct {
    int saved_errno;
    uint64_t mask, pending;
    Thread *claimed;
    long file_user, file_group;
} Session;

static void pause_ms(long milliseconds)
{
    struct timespec time = timespec_from_ns(milliseconds * NS_PER_MS);
    system_call(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &time, NULL);
}

static bool lock(bool may_wait)
{
    while (__atomic_exchange_n(&is_locked, true, __ATOMIC_ACQUIRE)) {
        if (!may_wait)
            return false;
        pause_ms(1);
    }
    return true;
}

static void set_mask(const uint64_t *mask, uint64_t *old)
{
    system_call(SYS_rt_sigprocmask, SIG_SETMASK, mask, old, sizeof *mask);
}

static bool begin_session(Session *session, bool may_wait)
{
    static const uint64_t everything = UINT64_MAX;
    *session = (Session){.saved_errno = errno};
    if (!process_is_recorded())
        return false;
    __atomic_fetch_add(&open_sessions, 1, __ATOMIC_SEQ_CST);
    set_mask(&everything, &session->mask);
    if (!lock(may_wait)) {
        set_mask(&session->mask, NULL);
        __atomic_fetch_sub(&open_sessions, 1, __ATOMIC_SEQ_CST);
        return false;
    }
    system_call(SYS_rt_sigpending, &session->pending, sizeof session->pending);
    sanitizer_look_away();
    session->claimed = frames_claim((uintptr_t)PROFWRAP_HERE);
    has_claim = session->claimed != NULL;
    // A set-user-ID program writes with the rights of whoever started it.
    if (getauxval(AT_SECURE)) {
        session->file_group = system_call(SYS_setfsgid, getgid());
        session->file_user = system_call(SYS_setfsuid, getuid());
    }
    return true;
}

// A limit on file size, or a closed pipe on stderr, must not kill the program on our account.
static void drop_own_signals(uint64_t pending_before)
{
    uint64_t ours = (UINT64_C(1) << (SIGXFSZ - 1) | UINT64_C(1) << (SIGPIPE - 1)) & ~pending_before;
    struct timespec no_wait = {0};
    while (system_call(SYS_rt_sigtimedwait, &ours, NULL, &no_wait, sizeof ours) > 0)
        ;
}

static void end_session(const Session *session)
{
    if (getauxval(AT_SECURE)) {
        system_call(SYS_setfsuid, session->file_user);
        system_call(SYS_setfsgid, session->file_group);
    }
    if (session->claimed) {
        frames_forget_deferred(session->claimed);
        frames_release(session->claimed);
    }
    sanitizer_look_again();
    drop_own_signals(session->pending);
    __atomic_store_n(&is_locked, false, __ATOMIC_RELEASE);
    set_mask(&session->mask, NULL);
    __atomic_fetch_sub(&open_sessions, 1, __ATOMIC_SEQ_CST);
    errno = session->saved_errno;
}

// Most forked children only start another program.
static bool is_idle_child(void)
{
    if (!(process.flags & PROCESS_FORKED))
        return false;
    for (const Thread *thread = threads_first(); thread; thread = thread->next) {
        TABLE_FOR_EACH (const Node, node, &thread->tree.nodes, UINT32_MAX) {
            if (node->calls && !node_is_library_call(node))
                return false;
        }
    }
    return clock_ns(CLOCK_MONOTONIC) - process.start.ns < 10 * NS_PER_MS;
}

void writer_start(void)
{
    Session session;
    if (begin_session(&session, true)) {
        run_start();
        end_session(&session);
    }
}

void writer_after_fork(void)
{
    is_locked = has_exited = has_written = false;
    dying_thread = open_sessions = 0;
    Session session;
    if (begin_session(&session, true)) {
        run_after_fork();
        end_session(&session);
    }
}

static bool is_first_of_run(void)
{
    return !(process.flags & PROCESS_FORKED) && !(run.flags & ORIGIN_JOINED);
}

static bool open_profile(void)
{
    if (run.is_in_chroot)
        return output_open_in_place(&output, run_held_profile());
    return run_profile_path(output.path) && output_open(&output, false, rights_of_program());
}

static bool write_profile(ProfileEnding ending, int signal)
{
    Thread *thread = thread_current();
    // A signal may have come in the middle of the recorder, whose tables are then only read.
    if (thread && has_claim) {
        usage_charge(thread);
        frames_change_owner(thread, thread->owner);
    }
    stranded_calls = thread && !has_claim ? thread->deferred_count : 0;
    output.now = clock_now();
    if (!run_make_folder())
        return false;
    for (Module *module = modules_first(); module; module = module->next) {
        if (module_is_users(module) && !run.is_in_chroot)
            symbols_keep(&output, module);
    }
    if (!open_profile())
        return false;
    chunks_write_all(&output, ending, signal);
    bool is_written = output_close(&output);
    int cause = errno;
    has_written |= is_written;
    if (!has_written && !is_first_of_run())
        run_announce();
    errno = cause;
    return is_written;
}

static void tell_user(bool is_written)
{
    const char *cause = strerrordesc_np(errno);
    const char *folder = *run.variable.folder ? run.variable.folder : "the output folder";
    // After chroot, the report tells what is missing.
    if (!is_written && !has_reported_loss && !run.is_in_chroot) {
        has_reported_loss = true;
        message_say(false,
                    "the profile was lost: cannot write to %s: %s; set PROFWRAP_OUTPUT to "
                    "another folder",
                    folder, cause);
    } else if (is_written && is_first_of_run() && run.rank <= 0) {
        message_say(true, "the profile is in %s; prof-report shows it", folder);
    }
}

void writer_save(ProfileEnding ending, int signal)
{
    Session session;
    if (!begin_session(&session, ending != ENDING_PARTIAL))
        return;
    if (ending == ENDING_EXEC && !has_written && is_idle_child())
        run_withdraw();
    else if (!has_exited && !dying_thread && !write_profile(ending, signal) &&
             ending != ENDING_PARTIAL)
        tell_user(false);
    end_session(&session);
}

// The process is ending, and has flushed what it means to flush.
static bool free_descriptors(void)
{
    enum { NEEDED = 2 };
    struct rlimit limit = {0};
    system_call(SYS_prlimit64, 0, RLIMIT_NOFILE, NULL, &limit);
    int freed = 0;
    for (int fd = limit.rlim_cur - 1; fd > STDERR_FILENO && freed < NEEDED; fd--)
        freed += file_close(fd) == 0;
    errno = EMFILE;
    return freed;
}

void writer_finish(ProfileEnding ending, int signal)
{
    Session session;
    if (!begin_session(&session, true))
        return;
    pid_t self = system_call(SYS_gettid), dying = dying_thread;
    // A signal may yet end the program after its exit has begun, as when stdout is flushed.
    if (!dying && (!has_exited || ending == ENDING_SIGNAL)) {
        bool is_written = write_profile(ending, signal) ||
                          (errno == EMFILE && free_descriptors() && write_profile(ending, signal));
        if (!has_exited)
            tell_user(is_written);
    }
    has_exited = true;
    if (ending == ENDING_SIGNAL && !dying)
        dying_thread = self;
    end_session(&session);
    if (dying && dying != self)
        pause_ms(DYING_PAUSE_MS);
}

void writer_step_aside(void)
{
    Session session;
    if (!begin_session(&session, true))
        return;
    notice_raise(NOTICE_STEPPED_ASIDE);
    run.flags |= ORIGIN_STEPPED_ASIDE;
    if (!has_exited && !write_profile(ENDING_PARTIAL, 0))
        tell_user(false);
    has_exited = true;
    run_close_to_children();
    SOURCES_CALL(step_aside);
    own_signal_stop();
    end_session(&session);
    // Other threads need system calls to leave a session or a sample. One that a handler took out
    // of its session by a jump is not waited for long.
    for (int i = 0; i < DYING_PAUSE_MS && (__atomic_load_n(&open_sessions, __ATOMIC_SEQ_CST) ||
                                           own_signal_is_being_handled());
         i++)
        pause_ms(1);
    process_step_aside();
}

void writer_before_user_change(uid_t user)
{
    // Some servers change back and forth for each request.
    static uid_t latest;
    Session session;
    if (user == 0 || user == (uid_t)-1 || user == latest || getauxval(AT_SECURE) ||
        process.has_stepped_aside || system_call(SYS_geteuid) != 0 ||
        !begin_session(&session, true))
        return;
    if (has_exited || write_profile(ENDING_PARTIAL, 0))
        run_hand_over(user);
    latest = user;
    is_changing_user = true;
    end_session(&session);
}

void writer_after_user_change(void)
{
    Session session;
    if (is_changing_user && begin_session(&session, true)) {
        run_keep_access();
        is_changing_user = false;
        end_session(&session);
    }
}

void writer_before_chroot(void)
{
    Session session;
    if (begin_session(&session, true)) {
        if (!has_exited && write_profile(ENDING_PARTIAL, 0))
            run_before_chroot();
        end_session(&session);
    }
}

void writer_after_chroot(void)
{
    Session session;
    if (begin_session(&session, true)) {
        run_after_chroot();
        end_session(&session);
    }
}

void writer_keep_symbols(Module *module)
{
    Session session;
    if (!run.is_in_chroot && begin_session(&session, true)) {
        run_make_folder();
        symbols_keep(&output, module);
        end_session(&session);
    }
}

static bool join(const char *job, int rank, int ranks, bool is_exclusive)
{
    Session session;
    if (!begin_session(&session, true))
        return true;
    bool has_joined = run_join(job, rank, ranks, is_exclusive);
    end_session(&session);
    return has_joined;
}

void profwrap_join_job(const char *job, int rank, int ranks)
{
    join(job, rank, ranks, false);
}

bool profwrap_claim_rank(const char *job, int rank, int ranks)
{
    return join(job, rank, ranks, true);
}

void profwrap_snapshot(void)
{
    writer_save(ENDING_PARTIAL, 0);
}
