// A program's home is the folder where the top make that linked it ran. Started there or below, the
// program writes its profile there. Uses libc only, and is safe in a signal handler.
//
// The link records a hash of the folder's real path, as the distance between two absolute symbols
// that --defsym gives it. Linkers disagree on whether such a symbol moves with the load address,
// but they treat both alike. No file takes part, and neither strip nor a static link loses it.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define HOME_BASE_SYMBOL "profwrap_home_base"
#define HOME_SYMBOL "profwrap_home"

// 0 stands for no home.
typedef uint64_t HomeHash;

// FNV-1a of the first `length` bytes of a real path, cut to 62 bits so that no linker takes it for
// a negative number.
static inline HomeHash home_hash(const char *path, size_t length)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)path[i]) * UINT64_C(0x100000001b3);
    return hash >> 2 | 1;
}

// If the home is `folder` or one of its ancestors, the length of the home's path, which `folder`
// starts with; else 0. `folder` is a real path, as from getcwd(). The root folder is never a home.
static inline size_t home_find(HomeHash home, const char *folder)
{
    for (size_t length = 1; home && folder[length - 1]; length++) {
        if ((!folder[length] || folder[length] == '/') && length > 1 &&
            home_hash(folder, length) == home)
            return length;
    }
    return 0;
}

// The home of the program or shared library that the calling code is linked into. So the caller
// must be in libprofwrap-hooks.a, and not in the shared runtime.
static inline HomeHash home_of_this_file(void)
{
    extern const char home_base[] __asm__(HOME_BASE_SYMBOL) __attribute__((weak));
    extern const char home_top[] __asm__(HOME_SYMBOL) __attribute__((weak));
    // GCC drops the visibility attribute of a declaration that has an assembler name.
    __asm__(".hidden " HOME_BASE_SYMBOL ", " HOME_SYMBOL);
    // As data they get 64-bit relocations; in an instruction they would overflow.
    static const char *const volatile addresses[] = {home_base, home_top};
    return (uintptr_t)addresses[1] - (uintptr_t)addresses[0];
}
