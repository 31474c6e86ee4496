// The layout of control-flow notes, from GCC's gcov-io.h: a header, then records of a tag, a length
// and 32-bit words.
#pragma once

enum {
    NOTES_MAGIC = 0x67636e6f,
    TAG_FUNCTION = 0x01000000,
    TAG_BLOCKS = 0x01410000,
    TAG_ARCS = 0x01430000,
    TAG_LINES = 0x01450000,
    TAG_ROLE = 0x70770000, // our own: a block and its BlockRole
    ARC_ON_TREE = 1,
    ARC_FAKE = 2,
    ARC_FALLS_THROUGH = 4,
};
