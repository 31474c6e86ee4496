// What a block of format 2 asks each time make reads it:
//
//     $(eval $(shell prof-adapt --define [OPTION...] VARIABLE=WHAT...))
//
// WHAT is one of these, and users' Makefiles rely on them:
//
//     KIND:COMPILER,NAME...   PROFWRAP_VARIABLE gets the flags of a kind (flag_kinds.h) that suit
//                             the compiler, a variable or a word, and the flags in those variables
//     prefix                  PROFWRAP_PREFIX gets the words that go before a compiler
//     hook                    .SHELLFLAGS gets the hook; for SHELL, PROFWRAP_HOOK does
//
// The block names variables and passes no values, which keeps it short. So the answer is Makefile
// text that calls `prof-adapt --evaluate` with the values, and that answers with assignments. What
// passes between those two is no part of a user's file, and may change.
#pragma once

#include "build/setup.h"

#define DEFINE_PREFIX "prefix"
#define DEFINE_HOOK "hook"

// --define
char *define_question(const SetupOptions *options, bool opt_in, char *const *wishes,
                      GError **error);

// --evaluate. Also has make rebuild what the last build made another way.
char *define_answer(const SetupOptions *options, bool opt_in, char *const *arguments,
                    GError **error);
