// Instrumented files announce themselves from their first constructor and their last destructor.
#include "runtime/base/host.h"
#include "runtime/base/interpose.h"
#include "runtime/base/source.h"
#include "runtime/code/sleds.h"
#include "runtime/code/walk.h"
#include "runtime/lifecycle/copies.h"
#include "runtime/output/run.h"
#include "runtime/output/writer.h"
#include "runtime/record/recorder.h"

#include <errno.h>

// A plug-in may be deleted as soon as it is loaded. The libraries that an instrumented program
// starts with come before that program has said where its output goes, and wait for the first
// write.
static bool may_be_plugin(const Module *module)
{
    return module && !module->is_program &&
           (!modules_first()->is_plain || run.variable.scope == SCOPE_ALL || host_bypasses_us() ||
            copies_is_in_other_namespace());
}

void profwrap_file_load(ProfwrapModule *file)
{
    int saved_errno = errno;
    process.has_constructed = true;
    interpose_start();
    recorder_start_thread();
    // With the claim held, a program's own strcmp or memcpy cannot lead back here.
    Thread *thread = frames_claim((uintptr_t)PROFWRAP_HERE);
    if (thread)
        frames_begin_overhead(thread);
    static bool has_loaded_one;
    bool is_first = process.pid && !__atomic_exchange_n(&has_loaded_one, true, __ATOMIC_RELAXED);
    if (file && process.pid && !process.has_stepped_aside) {
        run_set_home(file->home);
        if (!file->record)
            modules_load(file);
        if (file->record)
            sleds_fill(file->record);
    }
    if (thread) {
        frames_end_overhead(thread);
        frames_forget_deferred(thread);
        frames_release(thread);
    }
    if (file && may_be_plugin(file->record))
        writer_keep_symbols(file->record);
    if (is_first)
        SOURCES_CALL(constructed);
    if (process.pid && !process.has_stepped_aside)
        SOURCES_CALL(loaded);
    errno = saved_errno;
}

// Runs at exit as well as at dlclose, so the hooks stay usable.
void profwrap_file_unload(ProfwrapModule *file)
{
    Module *module = file->record;
    if (!module || module->is_program)
        return;
    writer_keep_symbols(module);
    module->is_loaded = false;
    walk_forget();
    // A last tail call's jump is about to become unreadable.
    profwrap_hook_resume(PROFWRAP_HERE);
}
