/* For prof-wrap --off, which puts this folder in C_INCLUDE_PATH. */
#include "../include/profwrap.h"
