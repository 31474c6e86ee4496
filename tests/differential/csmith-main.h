// Follows a program of csmith's, which is free of undefined behaviour only from its first state.
// GLOBALS names its variables, each inside G(), so that every round can start from that state.
#include <string.h>

static __attribute__((noinline)) void one_round(void)
{
    func_1();
    __asm__ volatile("");
}

int main(void)
{
#define G(name)                                                                                    \
    static char first_##name[sizeof name];                                                         \
    memcpy(first_##name, (void *)&name, sizeof name);
    GLOBALS
#undef G
    // A constant never differs, so it is not written. The pointer hides that from the compiler.
#define G(name)                                                                                    \
    {                                                                                              \
        void *volatile at = (void *)&name;                                                         \
        if (memcmp(at, first_##name, sizeof name))                                                 \
            memcpy(at, first_##name, sizeof name);                                                 \
    }
    for (int i = 0; i < 30000; i++) {
        one_round();
        GLOBALS
    }
    return csmith_main(1, 0);
}
