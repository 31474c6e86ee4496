#include "compiler/names.h"

#include <string.h>

// Without this test, a user's script called check-gcc would pass for a compiler.
static bool is_triplet(const char *start, const char *end)
{
    static const char *const systems[] = {"-linux", "-none-", "-elf-", "-unknown-", "-w64-"};
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++)
        if (memmem(start, end - start, systems[i], strlen(systems[i])))
            return true;
    return false;
}

static bool is_version(const char *text)
{
    text += *text == '-';
    return *text >= '0' && *text <= '9' && !text[strspn(text, "0123456789.")];
}

static bool is_name(const char *name, size_t length, const char *file)
{
    if (name[length - 1] == '*')
        return strncmp(file, name, length - 1) == 0;
    if (strncmp(file, name, length) != 0)
        return false;
    // cc1 is no version of cc, though gcc12 is one of gcc.
    return !file[length] || (is_version(file + length) && file[length + 1]);
}

static bool is_listed(const char *names, const char *file)
{
    for (names += strspn(names, " "); *names; names += strspn(names, " ")) {
        size_t length = strcspn(names, " ");
        if (is_name(names, length, file))
            return true;
        names += length;
    }
    return false;
}

bool names_match(const char *names, const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *file = slash ? slash + 1 : path;
    if (is_listed(names, file))
        return true;
    for (const char *dash = strchr(file, '-'); dash; dash = strchr(dash + 1, '-'))
        if (is_triplet(file, dash + 1) && is_listed(names, dash + 1))
            return true;
    return false;
}
