#include "build/message.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

struct sockaddr_un message_address(int session_fd)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/" SESSION_SOCKET,
             session_fd);
    return address;
}

int message_send(const char *session, MessageKind kind, const char *text, const char *detail)
{
    char message[MESSAGE_MAX];
    message[0] = kind;
    if (strlen(text) >= PATH_MAX || strlen(detail) >= PATH_MAX || !getcwd(message + 1, PATH_MAX))
        return 0;
    size_t size = stpcpy(stpcpy(message + strlen(message) + 1, text) + 1, detail) + 1 - message;

    int dir = openat(AT_FDCWD, session, O_PATH | O_CLOEXEC);
    int server = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    struct sockaddr_un address = message_address(dir);
    unsigned char answer = 0;
    if (TEMP_FAILURE_RETRY(connect(server, (struct sockaddr *)&address, sizeof address)) == 0 &&
        TEMP_FAILURE_RETRY(send(server, message, size, MSG_NOSIGNAL)) > 0)
        TEMP_FAILURE_RETRY(recv(server, &answer, 1, 0));
    close(server);
    close(dir);
    return answer;
}
