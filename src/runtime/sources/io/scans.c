#include "runtime/sources/io/scans.h"

#include <stdbool.h>
#include <stddef.h>

#define COUNT "%lln"

enum { LONGEST_FORMAT = 384, MOST_TARGETS = 40 };

// The caller's format and arguments, with a COUNT before each conversion and at the end. So it is
// also known how far a call came that then failed.
typedef struct {
    char format[LONGEST_FORMAT];
    void *targets[MOST_TARGETS];
    size_t length, target_count; // as if all had fitted
} Scan;

static void add_text(Scan *scan, const char *begin, const char *end)
{
    for (; begin < end; begin++, scan->length++) {
        if (scan->length < LONGEST_FORMAT)
            scan->format[scan->length] = *begin;
    }
}

static void add_target(Scan *scan, void *target)
{
    if (scan->target_count < MOST_TARGETS)
        scan->targets[scan->target_count] = target;
    scan->target_count++;
}

// A conversion that skips white space finds none left, and so behaves the same.
static void add_count(Scan *scan, bool skips_space, long long *count)
{
    static const char text[] = " " COUNT;
    add_text(scan, text + !skips_space, text + sizeof text - 1);
    add_target(scan, count);
}

static bool is_among(char letter, const char *letters)
{
    while (*letters && *letters != letter)
        letters++;
    return *letters;
}

// From a percent sign to the conversion's letter.
static const char *skip_modifiers(const char *at, bool *assigns)
{
    *assigns = true;
    while (is_among(*++at, "0123456789*'ImhlqLjzt"))
        *assigns &= *at != '*';
    return at;
}

// From a conversion's letter to its last character; NULL if we cannot be sure of it.
static const char *find_last(const char *at)
{
    // Before C99, this "a" was a modifier that allocates.
    if (*at == 'a' && is_among(at[1], "sS["))
        return NULL;
    if (*at != '[')
        return is_among(*at, "diouxXbaAeEfFgGscSCpn%") ? at : NULL;
    at += at[1] == '^' ? 2 : 1;
    for (at += *at == ']'; *at != ']'; at++) {
        if (!*at)
            return NULL;
    }
    return at;
}

static bool rewrite(Scan *scan, const char *at, va_list values, long long *count)
{
    scan->length = scan->target_count = 0;
    for (const char *last; *at; at = last + 1) {
        last = at;
        if (*at == '%') {
            bool assigns;
            const char *letter = skip_modifiers(at, &assigns);
            if (!(last = find_last(letter)))
                return false;
            add_count(scan, !is_among(*letter, "cC[n"), count);
            if (assigns && *letter != '%')
                add_target(scan, va_arg(values, void *));
        }
        add_text(scan, at, last + 1);
    }
    add_count(scan, false, count);
    add_text(scan, at, at + 1);
    return scan->length <= LONGEST_FORMAT && scan->target_count <= MOST_TARGETS;
}

static int scan_listed(ScanFunction scan, FILE *in, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    int result = scan(in, format, values);
    va_end(values);
    return result;
}

#define EIGHT(at) (at)[0], (at)[1], (at)[2], (at)[3], (at)[4], (at)[5], (at)[6], (at)[7]

int scan_and_count(ScanFunction function, FILE *in, const char *format, va_list values,
                   int64_t *bytes)
{
    // The two pointers that the inline getc_unlocked uses, and which are therefore in glibc's ABI.
    const char *start = in->_IO_read_ptr, *end = in->_IO_read_end;
    long long count = 0;
    Scan scan;
    va_list copy;
    va_copy(copy, values);
    bool is_rewritten = format && rewrite(&scan, format, copy, &count);
    va_end(copy);

    void **targets = scan.targets;
    for (size_t i = is_rewritten ? scan.target_count : 0; i < MOST_TARGETS; i++)
        targets[i] = NULL;
    int result = !is_rewritten
                     ? function(in, format, values)
                     : scan_listed(function, in, scan.format, EIGHT(targets), EIGHT(targets + 8),
                                   EIGHT(targets + 16), EIGHT(targets + 24), EIGHT(targets + 32));

    bool is_same_buffer = in->_IO_read_end == end && in->_IO_read_ptr >= start;
    ptrdiff_t moved = is_same_buffer ? in->_IO_read_ptr - start : 0;
    if (!is_same_buffer && !is_rewritten)
        moved = (end - start) + (in->_IO_read_ptr - in->_IO_read_base);
    *bytes = count > moved ? count : moved;
    return result;
}
