// Reading every inlined call of a large program is slow. But a unit that inlines a function also
// describes it in the abstract, near the top of its tree; so those descriptions say which few
// units are worth reading in full.
#include "binary/inlining.h"

#include <dwarf.h>

struct Inlining {
    DebugInfo *info;
    GHashTable *inlined;    // name -> GArray of Dwarf_Die: what the units read so far inline
    GHashTable *origins;    // the addresses of those entries, to take each only once
    GHashTable *units_read; // a set of Dwarf_Die *
    GHashTable *candidates; // name -> GArray of the units that describe it; NULL until needed
    Dwarf_Die *unit;        // being searched for candidates
};

static GHashTable *new_name_table(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
}

static void add_under_name(GHashTable *table, Dwarf_Die *function, const void *value, size_t size)
{
    const char *name = debug_entry_name(function);
    if (!name)
        return;
    GArray *values = g_hash_table_lookup(table, name);
    if (!values) {
        values = g_array_new(FALSE, FALSE, size);
        g_hash_table_insert(table, (void *)name, values);
    }
    g_array_append_vals(values, value, 1);
}

Inlining *inlining_new(DebugInfo *info)
{
    Inlining *inlining = g_new0(Inlining, 1);
    inlining->info = info;
    inlining->inlined = new_name_table();
    inlining->origins = g_hash_table_new(NULL, NULL);
    inlining->units_read = g_hash_table_new(NULL, NULL);
    return inlining;
}

void inlining_free(Inlining *inlining)
{
    g_hash_table_unref(inlining->inlined);
    g_hash_table_unref(inlining->origins);
    g_hash_table_unref(inlining->units_read);
    g_clear_pointer(&inlining->candidates, g_hash_table_unref);
    g_free(inlining);
}

static void note_call(Dwarf_Die *call, void *data)
{
    Inlining *inlining = data;
    Dwarf_Attribute attribute;
    Dwarf_Die origin;
    if (dwarf_formref_die(dwarf_attr(call, DW_AT_abstract_origin, &attribute), &origin) &&
        g_hash_table_add(inlining->origins, origin.addr))
        add_under_name(inlining->inlined, &origin, &origin, sizeof origin);
}

static void read_unit(Inlining *inlining, Dwarf_Die *unit)
{
    if (g_hash_table_add(inlining->units_read, unit))
        debug_entry_walk(unit, DW_TAG_inlined_subroutine, true, note_call, inlining);
}

static void note_candidate(Dwarf_Die *function, void *data)
{
    Inlining *inlining = data;
    Dwarf_Attribute attribute;
    Dwarf_Word how;
    // This is no proof: GCC also says so of a function that it merely cloned.
    if (dwarf_formudata(dwarf_attr(function, DW_AT_inline, &attribute), &how) == 0 &&
        (how == DW_INL_inlined || how == DW_INL_declared_inlined))
        add_under_name(inlining->candidates, function, &inlining->unit, sizeof inlining->unit);
}

static void find_candidates(Inlining *inlining)
{
    inlining->candidates = new_name_table();
    GArray *units = debug_info_units(inlining->info);
    for (unsigned i = 0; i < units->len; i++) {
        inlining->unit = &g_array_index(units, Dwarf_Die, i);
        // GCC's link-time optimiser inlines functions that other units describe.
        if (g_strcmp0(dwarf_diename(inlining->unit), "<artificial>") == 0)
            read_unit(inlining, inlining->unit);
        else
            debug_entry_walk(inlining->unit, DW_TAG_subprogram, false, note_candidate, inlining);
    }
}

// Static functions of different files may share a name, but hardly their line as well.
static bool is_known(const Inlining *inlining, const char *name, Dwarf_Die *function,
                     const Dwarf_Die *unit)
{
    GArray *origins = g_hash_table_lookup(inlining->inlined, name);
    for (unsigned i = 0; origins && i < origins->len; i++) {
        Dwarf_Die *origin = &g_array_index(origins, Dwarf_Die, i);
        int line = 0, origin_line = 0;
        if (function && dwarf_decl_line(function, &line) == 0 &&
            dwarf_decl_line(origin, &origin_line) == 0) {
            if (line == origin_line)
                return true;
        } else if (origin->cu == unit->cu) {
            return true;
        }
    }
    return false;
}

bool inlining_happened(Inlining *inlining, uint64_t start, const char *name)
{
    Dwarf_Die *unit = debug_info_unit(inlining->info, start);
    Dwarf_Die *function = debug_info_function(inlining->info, start);
    if (function)
        name = debug_entry_name(function);
    if (!unit || !name)
        return false;
    read_unit(inlining, unit);
    if (is_known(inlining, name, function, unit))
        return true;
    if (!inlining->candidates)
        find_candidates(inlining);
    GArray *units = g_hash_table_lookup(inlining->candidates, name);
    for (unsigned i = 0; !is_known(inlining, name, function, unit); i++) {
        if (!units || i == units->len)
            return false;
        read_unit(inlining, g_array_index(units, Dwarf_Die *, i));
    }
    return true;
}
