#include "build/session.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "build/backdate.h"
#include "build/false_time.h"
#include "build/message.h"
#include "build/process.h"
#include "build/variables.h"
#include "common/error.h"
#include "common/files.h"

typedef struct {
    Inventory *inventory;
    char *dir;
    int listener;
    GHashTable *askers; // by their recordings
} BuildSession;

static void asker_free(Asker *asker)
{
    g_clear_pointer(&asker->rules, g_hash_table_unref);
    g_free(asker->recording);
    g_free(asker);
}

static Asker *find_asker(BuildSession *session, int client, const char *recording)
{
    Asker *asker = g_hash_table_lookup(session->askers, recording);
    if (asker)
        return asker;
    struct ucred peer = {0};
    getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    asker = g_new(Asker, 1);
    *asker = (Asker){peer.pid, g_strdup(recording), NULL};
    g_hash_table_insert(session->askers, asker->recording, asker);
    return asker;
}

static int answer_time(BuildSession *session, Asker *asker, const char *dir, const char *path)
{
    Inventory *inventory = session->inventory;
    g_autofree char *absolute = g_canonicalize_filename(path, dir);
    // A script may be looking at any file, for any reason.
    if (!asker->recording && !files_below(absolute, inventory->root))
        return 0;
    BuildFile *file = inventory_look(inventory, dir, path);
    if (!file)
        return 0;
    file->is_target |= asker->recording != NULL;
    return false_time_choose(inventory, file, asker, absolute);
}

static int answer_stale_members(const BuildSession *session, const char *dir, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, dir);
    g_autoptr(Binary) archive = binary_read(absolute, NULL);
    return archive && binary_is_stale(archive, session->inventory->build->setup);
}

// An archive that this build has just added to may still have stale members.
static int answer_archive(BuildSession *session, const char *dir, const char *path)
{
    const BuildFile *file = inventory_look(session->inventory, dir, path);
    if (!file || file->kind != PRODUCT_ARCHIVE || !(file->stale || file->remade))
        return 0;
    g_autofree char *copy =
        g_strdup_printf(SESSION_ARCHIVE_FORMAT, session->dir, (uintmax_t)file->identity);
    return backdate_archive_copy(file->path, copy, session->inventory->build->setup);
}

static int answer(BuildSession *session, int client, MessageKind kind, const char *dir,
                  const char *text)
{
    Inventory *inventory = session->inventory;
    const char *detail = text + strlen(text) + 1;
    switch (kind) {
    case ASK_TIME:
        return answer_time(session, *detail ? find_asker(session, client, detail) : &(Asker){0},
                           dir, text);
    case ASK_ARCHIVE:
        return answer_archive(session, dir, text);
    case ASK_STALE_MEMBERS:
        return answer_stale_members(session, dir, text);
    case TELL_OUTPUT:
        inventory_expect(inventory, dir, text);
        break;
    case TELL_SOURCE:
        inventory_add_source(inventory, dir, text, detail);
        break;
    case TELL_SKIPPED:
        g_hash_table_add(inventory->skipped, g_strdup(text));
        break;
    }
    return 0;
}

static void serve_one(BuildSession *session)
{
    int client = accept4(session->listener, NULL, NULL, SOCK_CLOEXEC);
    char message[MESSAGE_MAX + 3];
    ssize_t size = recv(client, message, MESSAGE_MAX, 0);
    if (size > 1 && message[1] == '/') {
        memset(message + size, 0, 3);
        const char *dir = message + 1;
        unsigned char reply = answer(session, client, message[0], dir, dir + strlen(dir) + 1);
        send(client, &reply, 1, MSG_NOSIGNAL);
    }
    close(client);
}

static bool listen_in_dir(BuildSession *session, GError **error)
{
    g_autoptr(GArray) settled =
        manifest_settled(session->inventory->manifest, session->inventory->wanted);
    g_autofree char *path = g_build_filename(session->dir, SESSION_SETTLED, NULL);
    if (!files_write_private(path, settled->data, settled->len * sizeof(uint64_t), error))
        return false;
    int dir = open(session->dir, O_PATH | O_CLOEXEC);
    struct sockaddr_un address = message_address(dir);
    session->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    bool listening =
        (bind(session->listener, (struct sockaddr *)&address, sizeof address) == 0 &&
         listen(session->listener, SOMAXCONN) == 0) ||
        error_set_errno(error, "cannot make a socket in %s (TMPDIR moves it)", session->dir);
    close(dir);
    return listening;
}

// By hand, because g_spawn resets ignored signals, and so would undo nohup.
static pid_t start_command(char *const *argv, char *const *environment, const sigset_t *mask)
{
    fflush(NULL);
    pid_t child = fork();
    if (child != 0)
        return child;
    sigprocmask(SIG_SETMASK, mask, NULL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    process_exec(argv[0], argv, environment);
}

// The inventory holds programs open. The build keeps the limit that it was given.
static void allow_many_files(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static int serve_until_exit(BuildSession *session, pid_t child, int signals)
{
    struct pollfd events[] = {{signals, POLLIN, 0}, {session->listener, POLLIN, 0}};
    for (;;) {
        if (poll(events, G_N_ELEMENTS(events), -1) < 0)
            continue;
        if (events[1].revents)
            serve_one(session);
        struct signalfd_siginfo signal;
        if (!events[0].revents || read(signals, &signal, sizeof signal) != sizeof signal)
            continue;
        // What the terminal sends has reached the whole process group already.
        if (signal.ssi_signo != SIGCHLD && signal.ssi_code != SI_KERNEL)
            kill(child, signal.ssi_signo);
        int status;
        if (waitpid(child, &status, WNOHANG) == child)
            return status;
    }
}

static int run_and_serve(BuildSession *session, char *const *argv, char *const *environment,
                         GError **error)
{
    static const int watched[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t blocked, before;
    sigemptyset(&blocked);
    for (size_t i = 0; i < G_N_ELEMENTS(watched); i++)
        sigaddset(&blocked, watched[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &blocked, &before);
    int signals = signalfd(-1, &blocked, SFD_CLOEXEC);
    pid_t child = signals < 0 ? -1 : start_command(argv, environment, &before);
    int status = -1;
    if (child < 0) {
        error_set_errno(error, "cannot start %s", argv[0]);
    } else {
        allow_many_files();
        status = serve_until_exit(session, child, signals);
    }
    close(signals);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return status;
}

int session_run(Inventory *inventory, char *const *argv, char *const *environment,
                const char *tools, GError **error)
{
    g_autoptr(ScratchDir) dir = scratch_dir_new(error);
    if (!dir)
        return -1;
    g_autofree char *owner = g_strdup_printf("%d", getpid());
    g_auto(GStrv) full = g_environ_setenv(g_strdupv((GStrv)environment), WRAP_SESSION, dir, true);
    full = g_environ_setenv(full, WRAP_TOOLS, tools, true);
    full = g_environ_setenv(full, WRAP_OWNER, owner, true);

    g_autoptr(GHashTable) askers =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)asker_free);
    BuildSession session = {inventory, dir, -1, askers};
    int status = listen_in_dir(&session, error) ? run_and_serve(&session, argv, full, error) : -1;
    close(session.listener);
    return status;
}
