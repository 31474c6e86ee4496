// Any bytes as a file for prof-check: its kind, members, marks, sources and signatures.
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check/verdict_output.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Checker *checker;
    static char *path;
    static int fd;
    if (!checker) {
        checker = checker_new(NULL);
        g_assert_nonnull(checker);
        fd = memfd_create("input", 0);
        path = g_strdup_printf("/proc/self/fd/%d", fd);
    }
    g_assert_true(ftruncate(fd, size) == 0 && pwrite(fd, data, size, 0) == (ssize_t)size);

    g_autoptr(GError) error = NULL;
    g_autoptr(Verdict) verdict = checker_judge(checker, path, &error);
    g_assert_true(!verdict != !error);
    if (verdict) {
        g_free(verdict_as_text(verdict, path, NULL));
        json_decref(verdict_as_json(verdict, path, NULL));
    }
    return 0;
}
