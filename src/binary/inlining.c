// A unit that inlines a function describes it in the abstract, near the top of its tree. That is
// quick to read, and is there even when no instruction is left of the call. But GCC says the same
// of a function that it merely cloned; then those units' inlined calls must be read.
#include "binary/inlining.h"

#include <dwarf.h>

#include "binary/names.h"

struct Inlining {
    DebugInfo *info;
    GHashTable *inlined;    // name -> GArray of Dwarf_Die: what the units read so far inline
    GHashTable *origins;    // the addresses of those entries, to take each only once
    GHashTable *units_read; // a set of Dwarf_CU *
    GHashTable *claimed;    // name -> GArray of Dwarf_Die: abstract entries that say "inlined"
    GHashTable *candidates; // the same, of those whose units may be worth reading
};

static GHashTable *new_name_table(void)
{
    return g_hash_table_new_full(name_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
}

static void add_under_name(GHashTable *table, Dwarf_Die *function)
{
    const char *name = debug_entry_name(function);
    if (!name)
        return;
    GArray *values = g_hash_table_lookup(table, name);
    if (!values) {
        values = g_array_new(FALSE, FALSE, sizeof *function);
        g_hash_table_insert(table, (void *)name, values);
    }
    g_array_append_vals(values, function, 1);
}

static void note_call(Dwarf_Die *call, void *data)
{
    Inlining *inlining = data;
    Dwarf_Attribute attribute;
    Dwarf_Die origin;
    if (dwarf_formref_die(dwarf_attr(call, DW_AT_abstract_origin, &attribute), &origin) &&
        g_hash_table_add(inlining->origins, origin.addr))
        add_under_name(inlining->inlined, &origin);
}

static void read_unit(Inlining *inlining, Dwarf_Die *unit)
{
    if (g_hash_table_add(inlining->units_read, unit->cu))
        debug_entry_walk(unit, DW_TAG_inlined_subroutine, true, note_call, inlining);
}

static void note_candidate(Dwarf_Die *function, void *data)
{
    Inlining *inlining = data;
    Dwarf_Attribute attribute;
    Dwarf_Word how;
    if (dwarf_formudata(dwarf_attr(function, DW_AT_inline, &attribute), &how) != 0)
        return;
    bool claimed = how == DW_INL_inlined || how == DW_INL_declared_inlined;
    if (claimed)
        add_under_name(inlining->claimed, function);
    // GCC's entry for all the variants of a constructor or destructor says nothing either way.
    const char *name = debug_entry_name(function);
    if (claimed || (name && (strstr(name, "C4") || strstr(name, "D4"))))
        add_under_name(inlining->candidates, function);
}

// The few forms of entry that a unit uses show this without reading its entries.
static bool mentions_inlining(Dwarf_Die *unit)
{
    size_t length;
    for (Dwarf_Off offset = 0;; offset += length) {
        Dwarf_Abbrev *form = dwarf_getabbrev(unit, offset, &length);
        if (!form || form == DWARF_END_ABBREV)
            return false;
        if (dwarf_getabbrevtag(form) != DW_TAG_subprogram)
            continue;
        unsigned name;
        for (size_t i = 0; dwarf_getabbrevattr(form, i, &name, NULL, NULL) == 0; i++)
            if (name == DW_AT_inline)
                return true;
    }
}

static void find_candidates(Inlining *inlining)
{
    GArray *units = debug_info_units(inlining->info);
    for (unsigned i = 0; i < units->len; i++) {
        Dwarf_Die *unit = &g_array_index(units, Dwarf_Die, i);
        // GCC's link-time optimiser inlines functions that other units describe.
        if (g_strcmp0(dwarf_diename(unit), "<artificial>") == 0)
            read_unit(inlining, unit);
        else if (mentions_inlining(unit))
            debug_entry_walk(unit, DW_TAG_subprogram, false, note_candidate, inlining);
    }
}

Inlining *inlining_new(DebugInfo *info)
{
    Inlining *inlining = g_new0(Inlining, 1);
    inlining->info = info;
    inlining->inlined = new_name_table();
    inlining->origins = g_hash_table_new(NULL, NULL);
    inlining->units_read = g_hash_table_new(NULL, NULL);
    inlining->claimed = new_name_table();
    inlining->candidates = new_name_table();
    find_candidates(inlining);
    return inlining;
}

void inlining_free(Inlining *inlining)
{
    g_hash_table_unref(inlining->inlined);
    g_hash_table_unref(inlining->origins);
    g_hash_table_unref(inlining->units_read);
    g_hash_table_unref(inlining->claimed);
    g_hash_table_unref(inlining->candidates);
    g_free(inlining);
}

// The function that is asked about.
typedef struct {
    const char *name;
    Dwarf_CU *unit;
    int line; // 0 if unknown
} Wanted;

// Static functions of different files may share a name, but hardly their line as well.
static bool is_listed(GHashTable *table, const Wanted *wanted)
{
    GArray *entries = g_hash_table_lookup(table, wanted->name);
    for (unsigned i = 0; entries && i < entries->len; i++) {
        Dwarf_Die *entry = &g_array_index(entries, Dwarf_Die, i);
        int line;
        bool has_lines = wanted->line > 0 && dwarf_decl_line(entry, &line) == 0;
        if (has_lines ? line == wanted->line : entry->cu == wanted->unit)
            return true;
    }
    return false;
}

static bool has_inlined_call(Inlining *inlining, const Wanted *wanted)
{
    GArray *entries = g_hash_table_lookup(inlining->candidates, wanted->name);
    for (unsigned i = 0; !is_listed(inlining->inlined, wanted); i++) {
        Dwarf_Die unit;
        if (!entries || i == entries->len)
            return false;
        if (dwarf_diecu(&g_array_index(entries, Dwarf_Die, i), &unit, NULL, NULL))
            read_unit(inlining, &unit);
    }
    return true;
}

bool inlining_happened(Inlining *inlining, uint64_t start, const char *name, bool has_clones)
{
    const Dwarf_Die *unit = debug_info_unit(inlining->info, start);
    if (!unit)
        return false;
    Wanted wanted = {name, unit->cu, 0};
    Dwarf_Die *function = debug_info_function(inlining->info, start);
    if (function) {
        // A constructor's variants have their own names, but one origin.
        Dwarf_Attribute attribute;
        Dwarf_Die origin;
        if (dwarf_formref_die(dwarf_attr(function, DW_AT_abstract_origin, &attribute), &origin))
            function = &origin;
        wanted.name = debug_entry_name(function);
        dwarf_decl_line(function, &wanted.line);
    }
    if (!wanted.name)
        return false;
    return (!has_clones && is_listed(inlining->claimed, &wanted)) ||
           has_inlined_call(inlining, &wanted);
}
