// A static program runs its ifunc resolvers before it has thread-local storage, and their hooks
// would crash. Until libc sets the real one up, this gives them a state that records nothing.
#include "runtime/hooks/layout.h"

#if defined RUNTIME_STATIC && defined __x86_64__

#include <asm/prctl.h>
#include <sys/syscall.h>

#define TEXT(macro) TEXT_OF(macro)
#define TEXT_OF(value) #value

// In assembly, since a position-independent program has not yet been relocated either.
// clang-format off
__asm__(".local early_state\n"
        ".comm early_state, 16, 8\n"
        ".pushsection .text\n"
        ".globl profwrap_wrap___libc_start_main\n"
        "profwrap_wrap___libc_start_main:\n"
        "    push %rdi; push %rsi; push %rcx\n"
        "    lea early_state(%rip), %rsi\n"
        "    lea thread_idle_frame(%rip), %rax\n"
        "    mov %rax, " TEXT(STATE_TOP) "(%rsi)\n"
        "    mov " TEXT(HOOK_STATE) "@gottpoff(%rip), %rax\n"
        "    sub %rax, %rsi\n"
        "    mov $" TEXT(ARCH_SET_FS) ", %edi\n"
        "    mov $" TEXT(SYS_arch_prctl) ", %eax\n"
        "    syscall\n"
        "    pop %rcx; pop %rsi; pop %rdi\n"
        "    jmp __real___libc_start_main\n"
        ".popsection");
// clang-format on

#endif
