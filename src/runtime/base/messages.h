// What the runtime tells the user: at once on stderr, or later through the report.
#pragma once

#include <stdbool.h>

// Notes what stderr is.
void messages_start(void);

// Prints a line on stderr, if that is still what it was at the start.
void message_say(bool only_to_terminal, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

typedef enum {
    NOTICE_NO_TIMER,
    NOTICE_TICK_CLOCK,
    NOTICE_NO_ROOM,
    NOTICE_CODE_PROTECTED,
    NOTICE_SANITIZED,
    NOTICE_STEPPED_ASIDE,
    NOTICE_OTHER_NAMESPACE,
    NOTICE_COUNT
} Notice;

// Has the report pass this on.
void notice_raise(Notice notice);

// NULL unless it was raised.
const char *notice_text(Notice notice);
