// What the processes of a build tell and ask prof-wrap, which waits for the build. Uses libc only.
#pragma once

#include <limits.h>
#include <sys/un.h>

// In the session's folder.
#define SESSION_SOCKET "socket"
#define SESSION_SETTLED "settled"         // sorted identities of the files that need no question
#define SESSION_ARCHIVE_FORMAT "%s/%jx.a" // by identity

typedef enum {
    // The answer is 0, or a time just after the epoch that the file should seem to have, or
    // ANSWER_MISSING. The detail is a build tool's recording (hook/replay.c), or empty for a
    // script.
    ASK_TIME = 'T',
    // The answer is 1 if there is now a copy of the archive in which its stale members are old.
    ASK_ARCHIVE = 'A',
    ASK_STALE_MEMBERS = 'M', // the answer is 1 if the archive has any
    TELL_OUTPUT = 'O',       // a compiler is about to write this file
    TELL_SOURCE = 'S',       // the detail, unless empty, is the object made from it alone
    TELL_SKIPPED = 'N',      // not a path, but a sentence on a compiler that was left alone
} MessageKind;

enum { ANSWER_MISSING = UCHAR_MAX };

// On the wire: the kind; then the sender's folder, the text and the detail, each with a zero byte.
enum { MESSAGE_MAX = 3 * PATH_MAX + 1 };

// Returns the answer, or 0 if prof-wrap is gone. It may change errno.
int message_send(const char *session, MessageKind kind, const char *text, const char *detail);

// Goes through the open folder, since a socket's name must be short.
struct sockaddr_un message_address(int session_fd);
