#include "runtime/sources/job/hydra.h"

#include "runtime/base/hash.h"
#include "runtime/sources/job/node.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

// The socket to the proxy of a job that has several; else -1.
static int proxy_socket = -1;

// Where mpiexec listens, and which of its groups of processes this is.
static uint64_t identity_of_mpiexec(pid_t proxy)
{
    char words[4096];
    const char *end = words + node_read_about(proxy, "cmdline", words, sizeof words);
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
    uint64_t of_mpiexec = on_one_node ? 0 : identity_of_mpiexec(proxy.pid);
    if (!of_mpiexec)
        return node_process_identity(proxy.pid);
    proxy_socket = pmi_fd;
    return of_mpiexec;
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
