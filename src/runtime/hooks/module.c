// Linked into every instrumented program and library, with the hooks: announces the file.
#include "format/mark.h"
#include "runtime/hooks/layout.h"

#include <elf.h>

extern const char profwrap_hooks_begin[] __attribute__((visibility("hidden")));
extern const char profwrap_hooks_end[] __attribute__((visibility("hidden")));

ProfwrapModule profwrap_module = {profwrap_hooks_begin, profwrap_hooks_end, 0};

// Tells prof-check that the hooks are linked in, also after strip.
__attribute__((section(MARK_SECTION), used, aligned(4))) static const struct {
    Elf32_Nhdr header;
    char owner[12];
} linked_note = {{sizeof MARK_OWNER, 0, MARK_NOTE_LINKED}, MARK_OWNER};

static void load(void)
{
    profwrap_module_load(&profwrap_module);
}

static void unload(void)
{
    profwrap_module_unload(&profwrap_module);
}

// Before and after all of the file's own constructors and destructors.
__attribute__((section(".init_array.00001"), used)) static void (*const first)(void) = load;
__attribute__((section(".fini_array.00001"), used)) static void (*const last)(void) = unload;

// Weak, since C programs have none.
void *__real___cxa_begin_catch(void *exception) __attribute__((weak));

// An exception leaves functions without passing their exit hooks.
void *__wrap___cxa_begin_catch(void *exception)
{
    profwrap_resume(PROFWRAP_HERE);
    return __real___cxa_begin_catch(exception);
}
