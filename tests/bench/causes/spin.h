// Keeps its caller busy for about this many microseconds, as the caller's own time.
#define SPIN(microseconds)                                                                         \
    for (unsigned long spin = 1, left = (unsigned long)(microseconds)*700; left; left--) {         \
        spin *= spin | 3;                                                                          \
        __asm__ volatile("" : "+r"(spin));                                                         \
    }

#define APART __attribute__((noinline))
