#include "runtime/code/unwind.h"

#ifdef __x86_64__

#include "runtime/base/arena.h"
#include "runtime/base/system_call.h"
#include "runtime/code/frame_rules.h"
#include "runtime/code/modules.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <linux/futex.h>
#include <unistd.h>

enum { MOST_STEPS = 200 };

typedef struct {
    const uint8_t *table;
    const char *path;
} CodeFile;

static CodeFile file_at(uintptr_t pc)
{
    const Module *module = modules_find(pc);
    if (module)
        return (CodeFile){module->unwind_table, module->path};
#ifdef DLFO_EH_SEGMENT_TYPE
    // From glibc 2.35 on; before that, no look-up is safe in a signal handler.
    struct dl_find_object object;
    if (_dl_find_object((void *)pc, &object) == 0)
        return (CodeFile){object.dlfo_eh_frame, object.dlfo_link_map->l_name};
#endif
    return (CodeFile){NULL, ""};
}

const char *walk_file_at(uintptr_t pc)
{
    return file_at(pc).path;
}

// The kernel tries each new page first: it compares the word, and has no waiters to move.
static bool read_stack(Walk *walk, uintptr_t address, uintptr_t *value)
{
    if (address % sizeof *value || address < SMALLEST_PAGE)
        return false;
    if (address / SMALLEST_PAGE != walk->readable_page) {
        if (system_call(SYS_futex, address, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0L, address, 0) < 0 &&
            errno == EFAULT)
            return false;
        walk->readable_page = address / SMALLEST_PAGE;
    }
    *value = *(const uintptr_t *)address;
    return true;
}

static bool describe(Walk *walk)
{
    const uint8_t *table = file_at(walk->pc).table;
    FrameRules rules;
    if (!table || !frame_rules_find(table, walk->pc, &walk->function, &rules))
        return false;
    if (rules.cfa_register != DWARF_RSP && rules.cfa_register != DWARF_RBP)
        return false;
    walk->cfa = (rules.cfa_register == DWARF_RSP ? walk->sp : walk->fp) + rules.cfa_offset;
    if (rules.cfa_is_stored && !read_stack(walk, walk->cfa, &walk->cfa))
        return false;
    walk->caller_fp = walk->fp;
    uintptr_t base = rules.fp_rule == FP_SAVED_FROM_CFA ? walk->cfa : walk->fp;
    if (rules.fp_rule != FP_UNCHANGED &&
        !read_stack(walk, base + rules.fp_offset, &walk->caller_fp))
        return false;
    return walk->cfa > walk->sp;
}

void walk_from_signal(Walk *walk, const ucontext_t *context)
{
    const greg_t *registers = context->uc_mcontext.gregs;
    *walk = (Walk){.pc = registers[REG_RIP], .sp = registers[REG_RSP]};
    walk->fp = registers[REG_RBP];
    walk->is_valid = describe(walk);
}

__attribute__((noinline)) void walk_from_here(Walk *walk)
{
    const uintptr_t *frame = __builtin_frame_address(0);
    *walk = (Walk){.fp = frame[0], .pc = frame[1] - 1, .sp = (uintptr_t)&frame[2]};
    walk->is_valid = describe(walk);
}

void walk_up(Walk *walk)
{
    uintptr_t return_address;
    walk->is_valid = walk->is_valid && ++walk->steps < MOST_STEPS &&
                     read_stack(walk, walk->cfa - sizeof return_address, &return_address);
    if (walk->is_valid) {
        walk->pc = return_address - 1;
        walk->sp = walk->cfa;
        walk->fp = walk->caller_fp;
        walk->is_valid = describe(walk);
    }
}

#else

void walk_from_signal(Walk *walk, const ucontext_t *context)
{
#ifdef __aarch64__
    *walk = (Walk){.pc = context->uc_mcontext.pc, .sp = context->uc_mcontext.sp};
#else
    // Without a stack pointer, every frame is taken to be alive.
    (void)context;
    *walk = (Walk){.sp = 64};
#endif
}

void walk_from_here(Walk *walk)
{
    *walk = (Walk){0};
}

void walk_up(Walk *walk)
{
    (void)walk;
}

const char *walk_file_at(uintptr_t pc)
{
    (void)pc;
    return "";
}

#endif
