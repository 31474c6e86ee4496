// How many bytes a call of scanf reads, which its result does not say. It is asked with %n.
#pragma once

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

typedef int (*ScanFunction)(FILE *in, const char *format, va_list values);

// Calls `scan`, which is a vfscanf, and sets `*bytes`. They may fall short only if the stream's
// buffer is refilled within a conversion that fails, or twice under a format that is too long for
// us or numbers its arguments.
int scan_and_count(ScanFunction scan, FILE *in, const char *format, va_list values, int64_t *bytes);
