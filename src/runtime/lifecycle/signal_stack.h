// A thread's stack for signals. Without one, a stack overflow would lose the profile, and a sample
// could overflow a small stack. Ours stands in wherever the program has none, or one with no room
// for a sample on top of its own handler; sigaltstack reports what the program set itself.
#pragma once

#include <signal.h>

typedef struct {
    char room[256 << 10];
    stack_t wanted; // the program's, while ours stands in for it
} SignalStack;

void signal_stack_lend(SignalStack *stack);
void signal_stack_take_back(const SignalStack *stack);
