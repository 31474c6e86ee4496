// Tells the sources that a compiler and its C library bring into a link from the user's own.
#pragma once

#include <glib.h>
#include <libelf.h>
#include <stdbool.h>

// nvcc compiles this in each link, with the command's flags.
#define NVCC_LINK_SOURCE "link.stub"

// Zero all but `elf`, which must outlive this.
typedef struct {
    Elf *elf;
    GHashTable *names; // a set of base names; NULL until needed
} ToolchainSources;

// `name` is that of an STT_FILE symbol.
bool toolchain_sources_include(ToolchainSources *sources, const char *name);

void toolchain_sources_clear(ToolchainSources *sources);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ToolchainSources, toolchain_sources_clear)
