// How many bytes a call of scanf reads, which it does not say.
//
// Whenever glibc refills a stream's buffer, it takes the old length off the position of the
// stream's markers. For a marker that lies ahead it does no more, so that one sums the buffers.
#pragma once

#include <stdint.h>
#include <stdio.h>

// glibc's, which <stdio.h> only names.
struct _IO_marker {
    struct _IO_marker *next;
    FILE *stream;
    int position;
};

// `marker` may be NULL. It must be static, since a jump or cancellation leaves it in the stream.
void scan_begin(FILE *in, struct _IO_marker *marker);

// Returns the bytes that the thread has read since scan_begin.
int64_t scan_end(FILE *in);

// For the CPU timer's handler. After 2 GiB the reading would pass the marker, and glibc would keep
// a copy of all the rest.
void scan_keep_marker_ahead(void);
