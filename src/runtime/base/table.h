// Tables that the linker gathers from many files, between the symbols __start_NAME and __stop_NAME.
#pragma once

// Under --gc-sections, lld keeps a section that only those symbols refer to if it has this mark.
#if __has_attribute(retain)
#define RETAINED retain,
#else
#define RETAINED
#endif

#define IN_TABLE(name) __attribute__((used, RETAINED section(#name), aligned(8)))
