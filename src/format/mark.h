// The marks that say how an object was compiled. They outlive releases: add to them, and never
// change what a bit means.
//
// A mark is one 64-bit number, so that one command-line word gives it to any number of sources.
// It names no source. An object carries it in these forms:
//
//   note    Allocated, in .note.profwrap; type MARK_NOTE_OBJECT, with the number as description.
//           A link keeps one for each object, and strip keeps them. GCC's LTO objects have it too.
//           Assembler and freestanding code may become a flat image, so their notes are in
//           .note.profwrap_bare, which is not allocated.
//   symbol  Local and absolute, called MARK_SYMBOL, with the number as value. In a linked file it
//           follows the STT_FILE symbol of its source. Assembler that clang built has only this.
//   text    In LLVM bitcode: MARK_TEXT, then the number in 16 hexadecimal digits.
//
// GCC's link-time optimisation drops the objects' marks, and each part that it generates gets one
// with the state MARK_LINK_TIME and nothing else.
#pragma once

#include <stdint.h>

#define MARK_SECTION ".note.profwrap"
#define MARK_OWNER "profwrap"
#define MARK_SYMBOL "profwrap_mark"
#define MARK_OWN_SYMBOL "profwrap_own_code" // see own_code.h
#define MARK_TEXT "profwrap_mark_0x"
// In a linked file: followed by the folder of the compiler's own archives, in hexadecimal.
#define MARK_LIBRARIES_SYMBOL "profwrap_libraries_"

enum {
    MARK_NOTE_OBJECT = 1,
    MARK_NOTE_LINKED = 2, // empty; from the built-in profiler's hooks
};

typedef enum {
    MARK_INSTRUMENTED = 1,
    MARK_EXCLUDED = 2,     // by --include or --exclude
    MARK_ASSEMBLER = 3,    // there is nothing for a compiler to add
    MARK_SKIPPED = 4,      // by -DPROFWRAP_SKIP, as profwrap's own code is
    MARK_FREESTANDING = 5, // compiled for use without the C library
    MARK_NO_HOOKS = 6,     // the compiler accepts none of the profiler's flags
    MARK_LINK_TIME = 7,    // instrumented code from any number of LTO objects
} MarkState;

enum {
    MARK_WEAK_HOOKS = 1, // has do-nothing hooks, so that a plain link works
    MARK_LOOPS = 2,
    MARK_COUNTS = 4,
};

typedef struct {
    MarkState state;   // bits 0 to 7
    unsigned features; // bits 8 to 15
    uint32_t profiler; // bits 16 to 39: mark_hash() of its name
    uint32_t setup;    // bits 40 to 63: a hash of all that decides how sources are compiled
} Mark;

// FNV-1a, folded to 24 bits.
static inline uint32_t mark_hash(const char *text)
{
    uint32_t hash = 2166136261u;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 16777619u;
    return (hash >> 24 ^ hash) & 0xffffff;
}

static inline uint64_t mark_pack(Mark mark)
{
    return (uint64_t)mark.setup << 40 | (uint64_t)mark.profiler << 16 | mark.features << 8 |
           mark.state;
}

static inline Mark mark_unpack(uint64_t number)
{
    return (Mark){number & 0xff, number >> 8 & 0xff, number >> 16 & 0xffffff, number >> 40};
}
