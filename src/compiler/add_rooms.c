// Turns GCC's calls of the entry hook into the rooms of runtime/code/rooms.h. share/marks/gcc.specs
// runs it between the compiler and the assembler, so for every source: hence it uses libc alone.
//
//     profwrap-rooms FILE    changes the file
//     profwrap-rooms         is a filter, for -pipe
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The bytes read the same in either syntax of the assembler. The first is given as an instruction,
// since data would get no row in the line table, and so would have the previous function's last
// line.
static const char room[] =
    "1:\trex64\n"
    "\t.byte 0x89,0x4c,0x24,0xf0,0xeb,0x13,0x8b,0x0c,0x25,0,0,0,0,0xe3,0x0a\n"
    "\t.byte 0x48,0xff,0x81,0,0,0,0,0x0f,0x1f,0x84\n"
    "\tcall\t__profwrap_enter\n"
    "\t.byte 0x48,0x8b,0x4c,0x24,0xf0\n";

typedef struct {
    const char *start, *end;
} Span;

static char *read_all(int fd, const char *name, size_t *size)
{
    struct stat status;
    size_t capacity = (fstat(fd, &status) == 0 ? status.st_size : 0) + BUFSIZ;
    char *text = NULL;
    for (*size = 0;; capacity = *size == capacity ? 2 * capacity : capacity) {
        text = realloc(text, capacity);
        ssize_t count = text ? read(fd, text + *size, capacity - *size) : -1;
        if (count < 0)
            err(EXIT_FAILURE, "cannot read %s", name);
        if (count == 0)
            return text;
        *size += count;
    }
}

static const char *find(Span span, const char *text)
{
    return memmem(span.start, span.end - span.start, text, strlen(text));
}

static const char *next_line(const char *at, const char *end)
{
    const char *newline = memchr(at, '\n', end - at);
    return newline ? newline + 1 : end;
}

// A nested function saves its static chain around the call, with no unwind rules for that. Our
// hooks keep every register, so the push and the pop go too.
static Span with_saving(Span call, Span text)
{
    static const char *const pushes[] = {"\n\tpushq\t%r10\n", "\n\tpush\t%r10\n",
                                         "\n\tpush\tr10\n"};
    for (size_t i = 0; i < sizeof pushes / sizeof *pushes; i++) {
        size_t length = strlen(pushes[i]);
        if ((size_t)(call.start - text.start) >= length &&
            memcmp(call.start - length, pushes[i], length) == 0)
            return (Span){call.start - length + 1, next_line(call.end, text.end)};
    }
    return call;
}

// The first lines that a room replaces; empty, at the text's end, if there are none.
static Span find_call(Span text)
{
    for (const char *at = text.start; (at = find((Span){at, text.end}, "\n1:\tcall\t")); at++) {
        Span line = {at + 1, next_line(at + 1, text.end)};
        if (find(line, "__profwrap_enter"))
            return with_saving(line, text);
    }
    return (Span){text.end, text.end};
}

static bool write_with_rooms(FILE *out, Span text)
{
    while (text.start < text.end) {
        Span call = find_call(text);
        fwrite(text.start, 1, call.start - text.start, out);
        if (call.start < call.end)
            fputs(room, out);
        text.start = call.end;
    }
    return !ferror(out);
}

int main(int argc, char **argv)
{
    static char buffer[1 << 16];
    const char *name = argc > 1 ? argv[1] : "the pipe";
    // A room is longer than what it replaces, so the new text covers all of the old. To truncate
    // or replace the file would make some file systems write it to the disk.
    FILE *out = argc > 1 ? fopen(name, "r+") : stdout;
    if (!out)
        err(EXIT_FAILURE, "cannot open %s", name);
    setvbuf(out, buffer, _IOFBF, sizeof buffer);
    size_t size;
    char *text = read_all(argc > 1 ? fileno(out) : STDIN_FILENO, name, &size);
    if ((argc > 1 && fseek(out, 0, SEEK_SET) != 0) ||
        !write_with_rooms(out, (Span){text, text + size}) || fclose(out) != 0)
        err(EXIT_FAILURE, "cannot write %s", name);
    free(text);
    return EXIT_SUCCESS;
}
