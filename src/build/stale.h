// Which files must be made again for a build to be as wanted, judged from the file alone.
#pragma once

#include "binary/binary.h"
#include "build/setup.h"

// In the order in which they are made from one another, last first. A stale file seems to have
// its kind as its time, so that it is older than whatever it is made from, stale or not.
typedef enum {
    PRODUCT_NONE, // a source, or anything else that instrumenting does not change
    PRODUCT_PROGRAM,
    PRODUCT_LIBRARY,
    PRODUCT_ARCHIVE,
    PRODUCT_OBJECT,
    PRODUCT_INTERMEDIATE, // a precompiled header, or assembler that a compiler wrote
} ProductKind;

static inline bool product_is_linked(ProductKind kind)
{
    return kind == PRODUCT_PROGRAM || kind == PRODUCT_LIBRARY;
}

typedef struct {
    ProductKind kind;
    Binary *binary;       // for libtool's .lo, .la and scripts, the file behind them; may be NULL
    bool hooked;          // it is generated assembly that calls hooks
    bool is_libtool_file; // a .lo, .la or wrapper script that stands for `binary`
} Product;

// A file that cannot be read is of no kind.
Product product_read(const char *path);
void product_clear(Product *product);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Product, product_clear)

// `setup` is NULL if plain files are wanted. A file for another processor is never stale.
bool product_is_stale(const Product *product, const Setup *setup);
bool binary_is_stale(const Binary *binary, const Setup *setup);

// Whether any of it was compiled or linked by profwrap.
bool product_is_ours(const Product *product);
bool binary_is_marked(const Binary *binary);
// Whether any of it is instrumented for this set-up's profiler.
bool binary_is_instrumented(const Binary *binary, const Setup *setup);

// Calls `visit` for the regular files in and below a folder that may be products, until it returns
// false or TREE_MAX_ENTRIES are seen. Follows no link, and enters no other file system.
enum { TREE_MAX_ENTRIES = 1000000 };
void products_search(const char *dir, bool (*visit)(const char *path, void *data), void *data);
