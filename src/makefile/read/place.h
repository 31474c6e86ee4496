// Where a block goes in a file. Each function returns a position in `text`: the start of a line, or
// the end.
#pragma once

// The end, or else above the part that `make depend` rewrites.
const char *place_in_makefile(const char *text);

// Above AC_OUTPUT, when configure's tests have all run with the plain compiler. NULL if it has
// none.
const char *place_in_configure(const char *text);

// Below project(), and outside any if() around that. NULL if it has none.
const char *place_in_cmake(const char *text);
