// The calls of <stdio.h>. glibc reaches the system without going through read and write, so the
// bytes are counted here. A call that the stream's buffer can serve is counted but not timed.
#include "runtime/output/alarm.h"
#include "runtime/output/run.h"
#include "runtime/record/recorder.h"
#include "runtime/sources/io/scans.h"
#include "runtime/sources/io/timed.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/types.h>

// With less room than this in its buffer, a line, a number or formatted text may well block.
enum { LONGEST_USUAL_TEXT = 256 };

// glibc's _IO_IS_FILEBUF. Without it, as after open_memstream, `_fileno` is not initialised.
enum { HAS_DESCRIPTOR_FIELD = 0x2000 };

// Negative for a stream in memory, which is no I/O. Unlike fileno, this leaves errno alone.
static inline int stream_fd(const FILE *stream)
{
    return stream && stream->_flags & HAS_DESCRIPTOR_FIELD ? stream->_fileno : -1;
}

// What the buffer can give or take without a system call. These fields are part of glibc's ABI,
// since getc_unlocked is inline; a stream that is flushed by line has no room.
static inline ptrdiff_t buffer_room(const FILE *stream, ProfileFileOperation operation)
{
    if (!stream)
        return 0;
    ptrdiff_t room = operation == FILE_READ ? stream->_IO_read_end - stream->_IO_read_ptr
                                            : stream->_IO_write_end - stream->_IO_write_ptr;
    return room > 0 ? room : 0;
}

static size_t buffer_position(const FILE *stream, ProfileFileOperation operation)
{
    return operation == FILE_READ ? stream->_IO_read_ptr - stream->_IO_read_base
                                  : stream->_IO_write_ptr - stream->_IO_write_base;
}

// A timed call on a stream.
typedef struct {
    TimedTransfer transfer;
    File *file;
    // Set if inline code uses the stream too. Its bytes are added to the next timed call.
    Descriptor *shared;
    uint64_t bytes[FILE_OPERATIONS];
} StreamCall;

// The call will move about `size` bytes, or 0 if that is unknown.
static StreamCall stream_begin(const ProfwrapCallee *callee, void *here, FILE *stream,
                               ProfileFileOperation operation, size_t size)
{
    static const ProfwrapCallee idle = {"stream read (idle)", NODE_WAIT};
    StreamCall timed = {0};
    int fd = stream_fd(stream);
    if (fd < 0 || io_muted)
        return timed;
    size = size ? size : LONGEST_USUAL_TEXT;
    if (operation == FILE_OTHER || (size_t)buffer_room(stream, operation) >= size) {
        timed.transfer.call = profwrap_call_begin(callee, here);
    } else {
        // What the buffer holds may be all that a read needs.
        bool is_empty = buffer_room(stream, operation) == 0;
        Transfer transfer = {fd, operation, size, .is_resumed = true};
        timed.transfer = timed_transfer_begin(callee, is_empty ? &idle : NULL, here, &transfer);
    }
    if (!timed.transfer.call)
        return timed;
    timed.file = files_by_descriptor(fd);
    Descriptor *descriptor = descriptor_of(fd);
    if (descriptor && descriptor->used_inline) {
        timed.shared = descriptor;
        for (int way = FILE_READ; way <= FILE_WRITE; way++)
            if (buffer_position(stream, way) > descriptor->counted[way])
                timed.bytes[way] = buffer_position(stream, way) - descriptor->counted[way];
    }
    return timed;
}

// `stream` is NULL if the call closed it.
static void stream_end(StreamCall *timed, const FILE *stream, ProfileFileOperation operation,
                       int64_t bytes)
{
    if (!timed->transfer.call)
        return;
    timed->bytes[operation] += bytes > 0 ? bytes : 0;
    uint64_t ticks =
        timed_transfer_end(&timed->transfer, timed->bytes[FILE_WRITE], timed->bytes[FILE_READ]);
    file_add_call(timed->file, operation, ticks, 0);
    for (int way = FILE_READ; way <= FILE_WRITE; way++) {
        if (timed->file && timed->bytes[way])
            SHARED_ADD(timed->file->bytes[way], timed->bytes[way]);
        if (timed->shared && stream)
            timed->shared->counted[way] = buffer_position(stream, way);
    }
}

#define STREAM_BEGIN(shown, stream, operation, size)                                               \
    ({                                                                                             \
        static const ProfwrapCallee callee = {shown, NODE_IO};                                     \
        stream_begin(&callee, PROFWRAP_HERE, stream, operation, size);                             \
    })

// Counts a call that the buffer serves, if its file is known already.
__attribute__((always_inline)) static inline bool count_at_once(const ProfwrapCallee *callee,
                                                                void *here, int fd,
                                                                ProfileFileOperation operation,
                                                                uint64_t bytes)
{
    Descriptor *descriptor = descriptor_of(fd);
    File *file = descriptor_file(descriptor);
    if (!file || io_muted)
        return false;
    uint64_t out = operation == FILE_WRITE ? bytes : 0, in = bytes - out;
    // A function moves bytes only one way, so its node can keep that one sum at hand.
    Node *node = recorder_known_call(callee, here);
    if (node && node->attached) {
        node->calls++;
        *(uint64_t *)node->attached += bytes;
    } else if (!profwrap_call_count(callee, here, out, in)) {
        return false;
    }
    file_add_call(file, operation, 0, bytes);
    if (descriptor->used_inline)
        descriptor->counted[operation] += bytes;
    return true;
}

// A call that moves at most `wanted` bytes of `stream`; if `is_certain`, all of them whenever the
// buffer has room. The body for any other case follows. It is out of line, so that the usual case
// needs no stack frame and ends in a jump.
#define UNLESS_BUFFERED(operation, is_certain, type, name, shown, parameters, arguments, stream,   \
                        wanted)                                                                    \
    static const ProfwrapCallee callee_##name = {#shown, NODE_IO};                                 \
    static type timed_##name(void *here, size_t most MORE parameters);                             \
    INTERPOSE(type, name, parameters)                                                              \
    {                                                                                              \
        size_t most = wanted;                                                                      \
        ptrdiff_t room = buffer_room(stream, operation);                                           \
        if (is_certain && room > 0 && most <= (size_t)room &&                                      \
            count_at_once(&callee_##name, PROFWRAP_HERE, stream_fd(stream), operation, most))      \
            return REAL(name) arguments;                                                           \
        return timed_##name(PROFWRAP_HERE, most MORE arguments);                                   \
    }                                                                                              \
    __attribute__((noinline)) static type timed_##name(void *here, size_t most MORE parameters)

// `moved` is how many bytes it did move, from `result`.
#define MOVES(operation, is_certain, type, name, shown, parameters, arguments, stream, wanted,     \
              moved)                                                                               \
    UNLESS_BUFFERED(operation, is_certain, type, name, shown, parameters, arguments, stream,       \
                    wanted)                                                                        \
    {                                                                                              \
        StreamCall timed = stream_begin(&callee_##name, here, stream, operation, most);            \
        type result = REAL(name) arguments;                                                        \
        stream_end(&timed, stream, operation, moved);                                              \
        return result;                                                                             \
    }
#define MORE(...) , ##__VA_ARGS__
#define READS(...) MOVES(FILE_READ, true, __VA_ARGS__)
#define READS_LINE(...) MOVES(FILE_READ, false, __VA_ARGS__)
#define WRITES(...) MOVES(FILE_WRITE, true, __VA_ARGS__)

#define GETC(name, shown) READS(int, name, shown, (FILE * in), (in), in, 1, result != EOF)
#define GETCHAR(name) READS(int, name, name, (), (), stdin, 1, result != EOF)
#define PUTC(name, shown)                                                                          \
    WRITES(int, name, shown, (int byte, FILE *out), (byte, out), out, 1, result != EOF)
#define PUTCHAR(name) WRITES(int, name, name, (int byte), (byte), stdout, 1, result != EOF)
// The result leaves out an item that is cut short, so bytes are asked for, unless they overflow.
#define FREAD(name, shown, parameters, arguments)                                                  \
    UNLESS_BUFFERED(FILE_READ, true, size_t, name, shown, parameters, arguments, in,               \
                    (size * count))                                                                \
    {                                                                                              \
        size_t item = size;                                                                        \
        if (item == 0 || most / item != count)                                                     \
            return REAL(name) arguments;                                                           \
        size = 1;                                                                                  \
        count = most;                                                                              \
        StreamCall timed = stream_begin(&callee_##name, here, in, FILE_READ, most);                \
        size_t bytes = REAL(name) arguments;                                                       \
        stream_end(&timed, in, FILE_READ, bytes);                                                  \
        return bytes / item;                                                                       \
    }
#define FGETS(name, shown, parameters, arguments)                                                  \
    READS_LINE(char *, name, shown, parameters, arguments, in, 0, result ? strlen(result) : 0)
#define GETDELIM(name, shown, parameters, arguments)                                               \
    READS_LINE(ssize_t, name, shown, parameters, arguments, in, 0, result)
#define FWRITE(name)                                                                               \
    WRITES(size_t, name, name, (const void *data, size_t size, size_t count, FILE *out),           \
           (data, size, count, out), out, (size * count), (size * result))
#define FPUTS(name)                                                                                \
    WRITES(int, name, name, (const char *text, FILE *out), (text, out), out, strlen(text),         \
           result == EOF ? 0 : most)

// clang-format off
GETC(getc, getc)
GETC(_IO_getc, getc)
GETC(fgetc, fgetc)
GETC(getc_unlocked, getc_unlocked)
GETC(fgetc_unlocked, fgetc_unlocked)
GETCHAR(getchar)
GETCHAR(getchar_unlocked)
PUTC(putc, putc)
PUTC(_IO_putc, putc)
PUTC(fputc, fputc)
PUTC(putc_unlocked, putc_unlocked)
PUTC(fputc_unlocked, fputc_unlocked)
PUTCHAR(putchar)
PUTCHAR(putchar_unlocked)
FREAD(fread, fread, (void *data, size_t size, size_t count, FILE *in), (data, size, count, in))
FREAD(fread_unlocked, fread_unlocked, (void *data, size_t size, size_t count, FILE *in),
      (data, size, count, in))
FREAD(__fread_chk, fread, (void *data, size_t limit, size_t size, size_t count, FILE *in),
      (data, limit, size, count, in))
FREAD(__fread_unlocked_chk, fread_unlocked,
      (void *data, size_t limit, size_t size, size_t count, FILE *in),
      (data, limit, size, count, in))
FGETS(fgets, fgets, (char *line, int size, FILE *in), (line, size, in))
FGETS(fgets_unlocked, fgets_unlocked, (char *line, int size, FILE *in), (line, size, in))
FGETS(__fgets_chk, fgets, (char *line, size_t limit, int size, FILE *in), (line, limit, size, in))
FGETS(__fgets_unlocked_chk, fgets_unlocked, (char *line, size_t limit, int size, FILE *in),
      (line, limit, size, in))
GETDELIM(getline, getline, (char **line, size_t *size, FILE *in), (line, size, in))
GETDELIM(getdelim, getdelim, (char **line, size_t *size, int end, FILE *in), (line, size, end, in))
GETDELIM(__getdelim, getline, (char **line, size_t *size, int end, FILE *in), (line, size, end, in))
FWRITE(fwrite)
FWRITE(fwrite_unlocked)
FPUTS(fputs)
FPUTS(fputs_unlocked)
WRITES(int, puts, puts, (const char *text), (text), stdout, strlen(text) + 1,
       result == EOF ? 0 : most)
// clang-format on

// A byte that is put back will be counted again when it is read.
INTERPOSE(int, ungetc, (int byte, FILE *in))
{
    static const ProfwrapCallee callee = {"ungetc", NODE_IO};
    int result = REAL(ungetc)(byte, in);
    int fd = stream_fd(in);
    File *file = files_remembered(fd);
    if (!file || io_muted || !profwrap_call_count(&callee, PROFWRAP_HERE, 0, 0))
        return result;
    file_add_call(file, FILE_OTHER, 0, 0);
    if (result != EOF && file->bytes[FILE_READ] && !descriptor_of(fd)->used_inline)
        SHARED_ADD(file->bytes[FILE_READ], -1);
    return result;
}

// What the inline getc_unlocked and putc_unlocked call at the end of the buffer.
#define BUFFER_END(operation, name, shown, parameters, arguments)                                  \
    INTERPOSE(int, name, parameters)                                                               \
    {                                                                                              \
        StreamCall timed = STREAM_BEGIN(shown, stream, operation, 0);                              \
        if (timed.transfer.call && (timed.shared = descriptor_of(stream_fd(stream))))              \
            timed.shared->used_inline = true;                                                      \
        int result = REAL(name) arguments;                                                         \
        stream_end(&timed, stream, operation, result != EOF);                                      \
        return result;                                                                             \
    }
BUFFER_END(FILE_READ, __uflow, "getc_unlocked (refill)", (FILE * stream), (stream))
BUFFER_END(FILE_WRITE, __overflow, "putc_unlocked (flush)", (FILE * stream, int byte),
           (stream, byte))

// The printf and scanf families. Each function passes its values on to its kin with a va_list.
#define LISTED(statement) statement
#define VARIADIC(statement)                                                                        \
    va_list values;                                                                                \
    va_start(values, format);                                                                      \
    statement;                                                                                     \
    va_end(values)

#define PRINTS(TAKES, name, shown, parameters, stream, real_call)                                  \
    INTERPOSE(int, name, parameters)                                                               \
    {                                                                                              \
        StreamCall timed = STREAM_BEGIN(#shown, stream, FILE_WRITE, 0);                            \
        TAKES(int result = real_call);                                                             \
        stream_end(&timed, stream, FILE_WRITE, result);                                            \
        return result;                                                                             \
    }
#define PRINTS_TO_FD(TAKES, name, shown, parameters, real_call)                                    \
    INTERPOSE(int, name, parameters)                                                               \
    {                                                                                              \
        ProfwrapCall *call = TIMED_BEGIN(#shown, NODE_IO);                                         \
        TAKES(int result = real_call);                                                             \
        timed_end_on(call, fd, FILE_WRITE, result);                                                \
        return result;                                                                             \
    }

// clang-format off
PRINTS(LISTED, vfprintf, vfprintf, (FILE *out, const char *format, va_list values), out,
       REAL(vfprintf)(out, format, values))
PRINTS(LISTED, vprintf, vprintf, (const char *format, va_list values), stdout,
       REAL(vprintf)(format, values))
PRINTS(VARIADIC, fprintf, fprintf, (FILE *out, const char *format, ...), out,
       REAL(vfprintf)(out, format, values))
PRINTS(VARIADIC, printf, printf, (const char *format, ...), stdout, REAL(vprintf)(format, values))
PRINTS(LISTED, __vfprintf_chk, vfprintf, (FILE *out, int level, const char *format, va_list values),
       out, REAL(__vfprintf_chk)(out, level, format, values))
PRINTS(LISTED, __vprintf_chk, vprintf, (int level, const char *format, va_list values), stdout,
       REAL(__vprintf_chk)(level, format, values))
PRINTS(VARIADIC, __fprintf_chk, fprintf, (FILE *out, int level, const char *format, ...), out,
       REAL(__vfprintf_chk)(out, level, format, values))
PRINTS(VARIADIC, __printf_chk, printf, (int level, const char *format, ...), stdout,
       REAL(__vprintf_chk)(level, format, values))
PRINTS_TO_FD(LISTED, vdprintf, vdprintf, (int fd, const char *format, va_list values),
             REAL(vdprintf)(fd, format, values))
PRINTS_TO_FD(VARIADIC, dprintf, dprintf, (int fd, const char *format, ...),
             REAL(vdprintf)(fd, format, values))
PRINTS_TO_FD(LISTED, __vdprintf_chk, vdprintf,
             (int fd, int level, const char *format, va_list values),
             REAL(__vdprintf_chk)(fd, level, format, values))
PRINTS_TO_FD(VARIADIC, __dprintf_chk, dprintf, (int fd, int level, const char *format, ...),
             REAL(__vdprintf_chk)(fd, level, format, values))
// clang-format on

#define SCANS(TAKES, name, shown, parameters, stream, real)                                        \
    INTERPOSE(int, name, parameters)                                                               \
    {                                                                                              \
        StreamCall timed = STREAM_BEGIN(#shown, stream, FILE_READ, 0);                             \
        int64_t bytes = 0;                                                                         \
        TAKES(int result = timed.transfer.call                                                     \
                               ? scan_and_count(REAL(real), stream, format, values, &bytes)        \
                               : REAL(real)(stream, format, values));                              \
        stream_end(&timed, stream, FILE_READ, bytes);                                              \
        return result;                                                                             \
    }

// Each edition of C has a scanf of its own.
#define SCANF_FAMILY(edition)                                                                      \
    SCANS(LISTED, edition##vfscanf, vfscanf, (FILE * in, const char *format, va_list values), in,  \
          edition##vfscanf)                                                                        \
    SCANS(LISTED, edition##vscanf, vscanf, (const char *format, va_list values), stdin,            \
          edition##vfscanf)                                                                        \
    SCANS(VARIADIC, edition##fscanf, fscanf, (FILE * in, const char *format, ...), in,             \
          edition##vfscanf)                                                                        \
    SCANS(VARIADIC, edition##scanf, scanf, (const char *format, ...), stdin, edition##vfscanf)
SCANF_FAMILY()
SCANF_FAMILY(__isoc99_)
// A dynamic program may run with a newer glibc than we were built for.
#if __GLIBC_PREREQ(2, 38) || !defined RUNTIME_STATIC
SCANF_FAMILY(__isoc23_)
#endif

#define OPENS(name, shown, parameters, arguments, opened_path)                                     \
    INTERPOSE(FILE *, name, parameters)                                                            \
    {                                                                                              \
        ProfwrapCall *call = TIMED_BEGIN(#shown, NODE_IO);                                         \
        FILE *stream = REAL(name) arguments;                                                       \
        timed_end_open(call, stream_fd(stream), opened_path);                                      \
        return stream;                                                                             \
    }

#define MANAGES(type, name, shown, parameters, arguments)                                          \
    INTERPOSE(type, name, parameters)                                                              \
    {                                                                                              \
        StreamCall timed = STREAM_BEGIN(#shown, stream, FILE_OTHER, 0);                            \
        type result = REAL(name) arguments;                                                        \
        stream_end(&timed, stream, FILE_OTHER, 0);                                                 \
        return result;                                                                             \
    }

// As they end, libraries flush streams that they never used. That is not the program's I/O.
static bool is_idle_flush(const FILE *stream)
{
    return stream && !buffer_position(stream, FILE_WRITE) && recorder_is_outside_functions();
}

// fflush(NULL) flushes every stream, so no one file is charged.
#define FLUSHES(name)                                                                              \
    INTERPOSE(int, name, (FILE * stream))                                                          \
    {                                                                                              \
        if (is_idle_flush(stream))                                                                 \
            return REAL(name)(stream);                                                             \
        StreamCall timed =                                                                         \
            stream ? STREAM_BEGIN(#name, stream, FILE_WRITE, buffer_room(stream, FILE_WRITE) + 1)  \
                   : (StreamCall){.transfer.call = TIMED_BEGIN(#name, NODE_IO)};                   \
        int result = REAL(name)(stream);                                                           \
        stream_end(&timed, stream, FILE_WRITE, 0);                                                 \
        return result;                                                                             \
    }

#define CLOSES(name, waits_for_child)                                                              \
    INTERPOSE(int, name, (FILE * stream))                                                          \
    {                                                                                              \
        StreamCall timed = STREAM_BEGIN(#name, stream, FILE_OTHER, 0);                             \
        files_forget(stream_fd(stream), stream_fd(stream));                                        \
        if (waits_for_child)                                                                       \
            alarm_set(timed.transfer.call);                                                        \
        int result = REAL(name)(stream);                                                           \
        stream_end(&timed, NULL, FILE_OTHER, 0);                                                   \
        return result;                                                                             \
    }

// clang-format off
OPENS(fopen, fopen, (const char *path, const char *mode), (path, mode), path)
OPENS(fopen64, fopen, (const char *path, const char *mode), (path, mode), path)
OPENS(freopen, freopen, (const char *path, const char *mode, FILE *old), (path, mode, old), path)
OPENS(freopen64, freopen, (const char *path, const char *mode, FILE *old), (path, mode, old), path)
OPENS(tmpfile, tmpfile, (void), (), NULL)
OPENS(tmpfile64, tmpfile, (void), (), NULL)
MANAGES(int, fseek, fseek, (FILE *stream, long to, int whence), (stream, to, whence))
MANAGES(int, fseeko, fseeko, (FILE *stream, off_t to, int whence), (stream, to, whence))
MANAGES(int, fseeko64, fseeko, (FILE *stream, off_t to, int whence),
        (stream, to, whence))
MANAGES(int, fsetpos, fsetpos, (FILE *stream, const void *to), (stream, to))
MANAGES(int, fsetpos64, fsetpos, (FILE *stream, const void *to), (stream, to))
FLUSHES(fflush)
FLUSHES(fflush_unlocked)
CLOSES(fclose, false)
CLOSES(pclose, true)
// clang-format on

INTERPOSE(FILE *, popen, (const char *command, const char *mode))
{
    run_note_child();
    ProfwrapCall *call = TIMED_BEGIN("popen", NODE_IO);
    FILE *stream = REAL(popen)(command, mode);
    timed_end_open(call, stream_fd(stream), NULL);
    return stream;
}

INTERPOSE(void, rewind, (FILE * stream))
{
    StreamCall timed = STREAM_BEGIN("rewind", stream, FILE_OTHER, 0);
    REAL(rewind)(stream);
    stream_end(&timed, stream, FILE_OTHER, 0);
}
