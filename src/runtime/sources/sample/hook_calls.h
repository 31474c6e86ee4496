// Switching off a call of a hook in the running code, on x86-64. One byte turns the `call` into a
// `test` of the same length, so a thread that is passing by runs either.
#pragma once

#include "runtime/code/modules.h"

typedef enum { SWITCHED_OFF, SWITCH_UNKNOWN_CODE, SWITCH_FORBIDDEN } SwitchResult;

// For the call that returns to `site`. Only one thread at a time may use this.
SwitchResult hook_call_switch_off(const Module *module, uintptr_t site);
