#include "runtime/sources/job/hydra.h"

#include "runtime/base/files.h"
#include "runtime/base/hash.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

// The socket to the proxy of a job that has several; else -1.
static int proxy_socket = -1;

// Returns the length; the text ends with a NUL.
static size_t read_file(const char *path, char *text, size_t size)
{
    int fd = file_open(path, O_RDONLY);
    ssize_t length = fd < 0 ? 0 : file_read_at(fd, text, size - 1, 0);
    if (fd >= 0)
        file_close(fd);
    length = length > 0 ? length : 0;
    text[length] = '\0';
    return length;
}

static size_t read_about(pid_t process, const char *name, char *text, size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", process, name);
    return read_file(path, text, size);
}

// The boot, the process id and its start time.
static uint64_t identity_of_process(pid_t process)
{
    enum { SPACES_FROM_NAME_TO_START_TIME = 20 };
    char text[1024];
    read_file("/proc/sys/kernel/random/boot_id", text, sizeof text);
    uint64_t identity = hash_text(HASH_START + process, text);
    read_about(process, "stat", text, sizeof text);
    char *field = strrchr(text, ')');
    for (int i = 0; field && i < SPACES_FROM_NAME_TO_START_TIME; i++)
        field = strchr(field + 1, ' ');
    if (!field)
        return 0;
    *strchrnul(field + 1, ' ') = '\0';
    return hash_text(identity, field);
}

// Where mpiexec listens, and which of its groups of processes this is.
static uint64_t identity_of_mpiexec(pid_t proxy)
{
    char words[4096];
    const char *end = words + read_about(proxy, "cmdline", words, sizeof words);
    const char *address = NULL, *group = "";
    for (const char *word = words, *next; (next = word + strlen(word) + 1) < end; word = next) {
        if (strcmp(word, "--control-port") == 0)
            address = next;
        else if (strcmp(word, "--pgid") == 0)
            group = next;
    }
    return address ? hash_text(hash_text(HASH_START, address), group) : 0;
}

uint64_t hydra_identity(int pmi_fd, bool on_one_node)
{
    struct ucred proxy;
    socklen_t size = sizeof proxy;
    if (getsockopt(pmi_fd, SOL_SOCKET, SO_PEERCRED, &proxy, &size) != 0)
        return 0;
    if (on_one_node)
        return identity_of_process(proxy.pid);
    proxy_socket = pmi_fd;
    return identity_of_mpiexec(proxy.pid);
}

// Asks the proxy for the name of the job's key-value store, in version 1 of the PMI protocol.
// Before MPI_Init, any question would make Hydra expect an MPI_Finalize.
uint64_t hydra_identity_after_init(uint64_t identity)
{
    static const char question[] = "cmd=get_my_kvsname\n";
    size_t length = strlen(question);
    if (proxy_socket < 0 || send(proxy_socket, question, length, MSG_NOSIGNAL) != (ssize_t)length)
        return identity;
    for (char byte[2] = ""; byte[0] != '\n';) {
        poll(&(struct pollfd){proxy_socket, POLLIN, 0}, 1, -1);
        ssize_t got = recv(proxy_socket, byte, 1, 0);
        if (got == 1)
            identity = hash_text(identity, byte);
        else if (got == 0 || (errno != EINTR && errno != EAGAIN))
            break;
    }
    return identity;
}
