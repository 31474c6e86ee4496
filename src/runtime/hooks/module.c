// Linked into every instrumented program and library, with the hooks: announces the file.
#include "format/home.h"
#include "format/mark.h"
#include "runtime/hooks/layout.h"

#include <elf.h>

#ifdef __x86_64__
#pragma GCC visibility push(hidden)
extern const uint8_t profwrap_hooks_begin[], profwrap_hooks_end[], profwrap_exit_hook[];
#pragma GCC visibility pop
ProfwrapModule profwrap_module = {.hooks_begin = profwrap_hooks_begin,
                                  .hooks_end = profwrap_hooks_end,
                                  .entry_hook = profwrap_hooks_begin,
                                  .exit_hook = profwrap_exit_hook};
#else
ProfwrapModule profwrap_module;
#endif

// Tells prof-check that the hooks are linked in, also after strip.
__attribute__((section(MARK_SECTION), used, aligned(4))) static const struct {
    Elf32_Nhdr header;
    char owner[12];
} linked_note = {{sizeof MARK_OWNER, 0, MARK_NOTE_LINKED}, MARK_OWNER};

static void load(void)
{
    profwrap_module.home = home_of_this_file();
    profwrap_file_load(&profwrap_module);
}

static void unload(void)
{
    profwrap_file_unload(&profwrap_module);
}

// Before and after all of the file's own constructors and destructors.
__attribute__((section(".init_array.00001"), used)) static void (*const first)(void) = load;
__attribute__((section(".fini_array.00001"), used)) static void (*const last)(void) = unload;

// Weak, since C programs have none.
void *__real___cxa_begin_catch(void *exception) __attribute__((weak));

// An exception leaves functions without passing their exit hooks. Weak, so that a project's own
// wrapper wins; the next hook or sample then finds the frames that have ended.
__attribute__((weak)) void *__wrap___cxa_begin_catch(void *exception)
{
    profwrap_hook_resume(PROFWRAP_HERE);
    return __real___cxa_begin_catch(exception);
}
