// Lets recipes that were written for a clean tree run again in a built one.
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "build/hook/hook.h"
#include "build/identity.h"
#include "build/message.h"
#include "compiler/names.h"

// `ar q` would leave the stale member in front of the new one, and `ar u` would keep it if both are
// from the same second.
void recipes_start(int argc, char **argv)
{
    const char *session = settings_get(WRAP_SESSION), *path = (const char *)getauxval(AT_EXECFN);
    if (!session || !path || !names_match("ar llvm-ar", path))
        return;
    // gcc-ar puts this first.
    int key = argc > 1 && strcmp(argv[1], "--plugin") == 0 ? 3 : 1;
    if (argc < key + 3 || argv[key][strspn(argv[key], "-cqrsuvDSTU")] ||
        !strpbrk(argv[key], "qu") || !message_send(session, ASK_STALE_MEMBERS, argv[key + 1], ""))
        return;
    for (char *letter = argv[key]; (letter = strpbrk(letter, "qu"));)
        *letter = *letter == 'q' ? 'r' : 'c';
}

// Whether the link is there already, and leads to a file that was made after it.
static bool leads_to_remade(const char *target, int dir, const char *path)
{
    char text[PATH_MAX];
    struct stat link, file;
    ssize_t length = readlinkat(dir, path, text, sizeof text);
    return length == (ssize_t)strlen(target) && memcmp(text, target, length) == 0 &&
           fstatat(dir, path, &link, AT_SYMLINK_NOFOLLOW) == 0 &&
           fstatat(dir, path, &file, 0) == 0 && S_ISREG(file.st_mode) &&
           file_time(&file) > file_time(&link);
}

// For `ln -s libx.so.1 libx.so`, with no -f.
INTERPOSE(int, symlinkat, (const char *target, int dir, const char *path))
{
    int saved_errno = errno;
    int result = REAL(symlinkat)(target, dir, path);
    if (result == 0 || errno != EEXIST || !settings_get(WRAP_SESSION))
        return result;
    bool is_done = leads_to_remade(target, dir, path);
    errno = is_done ? saved_errno : EEXIST;
    return is_done ? 0 : result;
}
