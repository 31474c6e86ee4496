// What a file is, and which of profwrap's marks it carries. Only headers and notes are read, and
// nothing stays open, so this is cheap enough for every file of a build tree.
#pragma once

#include <glib.h>
#include <libelf.h>
#include <stdbool.h>
#include <stdint.h>

#include "binary/dynamic.h"
#include "format/mark.h"

typedef enum {
    BINARY_OTHER, // text, data, a core dump, debug information alone, a device
    BINARY_DIRECTORY,
    BINARY_SCRIPT,
    BINARY_LIBTOOL_SCRIPT, // stands in for a program in .libs
    BINARY_OBJECT,
    BINARY_LTO_OBJECT, // GCC's, slim or fat, or LLVM bitcode
    BINARY_ARCHIVE,
    BINARY_THIN_ARCHIVE,
    BINARY_SHARED_LIBRARY,
    BINARY_PROGRAM,
} BinaryKind;

typedef struct {
    char *path; // for a member, its name; for a member of a thin archive, the path of its file
    BinaryKind kind;
    bool foreign;       // built for another processor or word size than profwrap itself
    bool is_static;     // a program that loads no shared library
    bool linked;        // the built-in profiler's hooks were linked in
    Dynamic *dynamic;   // NULL unless this is a program or a shared library
    GArray *marks;      // of Mark: one for each source file that profwrap compiled
    GPtrArray *members; // of Binary; empty unless this is an archive
    char *target;       // the program that a libtool script runs
    char *library_path; // and what it puts in LD_LIBRARY_PATH; may be NULL

    // Of an archive's member only.
    int64_t header_offset; // of its `struct ar_hdr` in the archive
    int64_t date;          // as in that header
} Binary;

// Follows symbolic links. Fails if the file cannot be read, or is a damaged ELF file or archive.
Binary *binary_read(const char *path, GError **error);
void binary_free(Binary *binary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Binary, binary_free)

// The same, and meanwhile shows `visit` the content of the file, or of each member of an archive,
// if that is machine code or an LTO object.
typedef struct {
    Elf *elf; // NULL for LLVM bitcode
    const char *bytes;
    size_t size;
} BinaryContent;
typedef void BinaryVisitor(const Binary *binary, const BinaryContent *content, void *data);
Binary *binary_visit(const char *path, BinaryVisitor *visit, void *data, GError **error);

// Whether this is an object, an archive, a shared library or a program.
bool binary_has_code(const Binary *binary);

// "program", "shared library" and so on.
const char *binary_kind_name(BinaryKind kind);
