#include "runtime/sources/io/scans.h"

#include <limits.h>
#include <stddef.h>

// glibc's _IO_IN_BACKUP in a stream's flags, and _IO_FLAGS2_MMAP.
enum { READS_PUSHED_BACK = 0x100, IS_MAPPED = 1 };

static __thread volatile struct {
    struct _IO_marker *marker;
    int64_t bytes; // less those that the marker and the buffer's position stand for
} scan __attribute__((tls_model("initial-exec")));

// Negative while bytes that were pushed back are read from a buffer of their own.
static ptrdiff_t read_position(const FILE *in)
{
    return in->_IO_read_ptr -
           (in->_flags & READS_PUSHED_BACK ? in->_IO_read_end : in->_IO_read_base);
}

void scan_begin(FILE *in, struct _IO_marker *marker)
{
    scan.marker = NULL;
    scan.bytes = -read_position(in);
    if (marker && !(in->_flags2 & IS_MAPPED)) {
        marker->position = INT_MAX;
        scan.marker = in->_markers = marker;
    }
}

int64_t scan_end(FILE *in)
{
    const volatile struct _IO_marker *marker = scan.marker;
    scan.marker = in->_markers = NULL;
    int64_t passed = marker ? (int64_t)INT_MAX - marker->position : 0;
    return scan.bytes + passed + read_position(in);
}

void scan_keep_marker_ahead(void)
{
    enum { STEP = INT_MAX / 2 };
    if (scan.marker && scan.marker->position < STEP) {
        scan.marker->position += STEP;
        scan.bytes += STEP;
    }
}
