// Part of each source of ours that is linked into users' programs, so that prof-check does not take
// it for one of theirs that was missed. A compiler option includes it in the runtime.
#pragma once

#include "mark.h"

__asm__(".set " MARK_OWN_SYMBOL ", 1");
