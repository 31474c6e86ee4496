#include "runtime/code/callee.h"

#include "runtime/code/dynamic.h"
#include "runtime/code/instructions.h"

#include <sys/auxv.h>

// How many of the user's functions in a row may have left by a tail jump, and how much of their
// code is searched in all.
enum { LONGEST_TAIL_CHAIN = 3, MOST_BYTES_SEARCHED = 32 << 10 };

// A function that the caller's file names in its GOT.
typedef struct {
    const char *name;
    uintptr_t address;
    const struct link_map *home; // the file that holds `address`
} Import;

typedef struct {
    LoadedFile file; // the caller's
    AddressRange code;
    const WalkFrame *entered;
    unsigned bytes_searched;
    // Of the tail jumps into the entered file.
    Import found;
    bool is_exact, is_ambiguous;
} Search;

static const struct link_map *file_at(uintptr_t address)
{
    LoadedFile file;
    return loaded_file_at(address, &file) ? file.map : NULL;
}

static Import import_of(const Search *search, Branch branch)
{
    uintptr_t slot = branch.slot ? branch.slot : instruction_stub_slot(search->code, branch.target);
    bool is_data = slot && loaded_file_segment(&search->file, slot, PF_W).end;
    Import import = {.name = is_data ? dynamic_slot_name(search->file.map, slot) : NULL};
    if (import.name) {
        import.address = *(const uintptr_t *)slot;
        import.home = file_at(import.address);
    }
    return import;
}

// A library calls its own functions through the PLT too. An unbound slot also leads into its file.
static bool is_own(const Search *search, Import import)
{
    return import.home == search->file.map && dynamic_definition(import.home, import.name);
}

static void note_tail_jump(Search *search, Import import)
{
    bool is_exact = import.address == search->entered->function;
    search->is_ambiguous = !is_exact && (search->is_ambiguous ||
                                         (search->found.name && search->found.name != import.name));
    search->is_exact = is_exact;
    search->found = import;
}

static void search_tail_jumps(Search *search, uintptr_t start, unsigned chain)
{
    AddressRange function = unwind_rules_find(&search->file, start, NULL);
    if (function.begin != start || chain > LONGEST_TAIL_CHAIN)
        return;
    for (uintptr_t at = start; at < function.end; at++) {
        Branch jump;
        if (search->is_exact || ++search->bytes_searched > MOST_BYTES_SEARCHED)
            return;
        if (!instruction_jump_at(search->code, at, &jump) || range_holds(function, jump.target, 1))
            continue;
        Import import = import_of(search, jump);
        if (!import.name && jump.target)
            search_tail_jumps(search, jump.target, chain + 1);
        else if (import.name && import.home == search->file.map)
            search_tail_jumps(search, import.address, chain + 1);
        else if (import.name && import.home == search->entered->file)
            note_tail_jump(search, import);
    }
}

// What the call instruction names, or else the tail jump of the function that it names.
static Import find_by_call(Search *search, uintptr_t return_address)
{
    Branch call;
    if (!instruction_call_before(search->code, return_address, &call))
        return (Import){0};
    Import import = import_of(search, call);
    if (import.name && !is_own(search, import))
        return import;
    uintptr_t called = import.name ? import.address : call.target;
    if (called)
        search_tail_jumps(search, called, 1);
    return search->is_ambiguous ? (Import){0} : search->found;
}

// A slot does not lead to the definition before lazy binding, nor where the runtime stands in for
// it, nor where libc's ifunc has chosen the vDSO.
static const struct link_map *find_definition(Import import, const struct link_map *caller)
{
    const struct link_map *runtime = file_at((uintptr_t)callee_name);
    const struct link_map *vdso = file_at(getauxval(AT_SYSINFO_EHDR));
    if (import.home && import.home != caller && import.home != runtime && import.home != vdso)
        return import.home;
    for (const struct link_map *file = loaded_files_first(); file; file = file->l_next)
        if (file != runtime && file != vdso && dynamic_definition(file, import.name))
            return file;
    return import.home;
}

const char *callee_name(const WalkFrame *caller, const WalkFrame *entered, const void **library)
{
    Search search = {.entered = entered};
    Import import = {0};
    *library = entered->file;
    if (loaded_file_at(caller->pc, &search.file)) {
        search.code = loaded_file_segment(&search.file, caller->pc, PF_X);
        import = find_by_call(&search, caller->pc + 1);
        if (!import.name && entered->function)
            import = (Import){.name = dynamic_import_name(search.file.map, entered->function),
                              .home = entered->file};
    }
    if (import.name) {
        *library = find_definition(import, search.file.map);
        return import.name;
    }
    return entered->file ? dynamic_export_name(entered->file, entered->pc, entered->function)
                         : NULL;
}
