// What a build command is about, from its words alone.
#pragma once

#include "compiler/compilers.h"

typedef struct {
    char *folder;    // where it builds: that of -C or --build, or here; absolute, with no links
    bool idle;       // it only cleans, configures or asks, as `make clean` and `ninja -n` do
    bool by_content; // its tool does not go by times, so stale files stay
} Goals;

Goals goals_read(const Compilers *compilers, char *const *argv);
void goals_clear(Goals *goals);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Goals, goals_clear)
