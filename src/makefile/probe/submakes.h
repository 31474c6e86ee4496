// Under -n, make starts a sub-make only from a recipe line that has $(MAKE) or a +. Many projects
// write `make` instead.
#pragma once

// For names_match().
#define MAKE_NAMES "make gmake"

// A Makefile's text with a + before each recipe line that starts make and does nothing else of
// consequence. NULL if it has no such line.
char *submakes_mark(const char *text);
