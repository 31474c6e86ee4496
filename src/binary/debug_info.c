#include "binary/debug_info.h"

#include <dwarf.h>

#include "binary/ranges.h"

// Far above what compilers write; it keeps a damaged file from overflowing the stack.
enum { DEEPEST_ENTRY = 2000 };

typedef struct {
    Dwarf_Die skeleton; // has the addresses and the line table
    GArray *functions;  // of EntryRange; NULL until needed
    GHashTable *copies; // debug_entry_origin() -> one of those; likewise
} Unit;

typedef struct {
    Range range;
    Dwarf_Die entry;
} EntryRange;

typedef struct {
    Range range;
    unsigned unit;
} UnitRange;

struct DebugInfo {
    Dwarf *dwarf;
    GArray *units;       // of Unit
    GArray *entries;     // of Dwarf_Die, one per unit: that of the .dwo file where there is one
    GArray *unit_ranges; // of UnitRange
    GHashTable *paths;   // libdw's file name -> the absolute path
};

static void add_ranges(GArray *array, Dwarf_Die *entry, Range *element)
{
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(entry, next, &base, &start, &end)) > 0;) {
        // Linkers move the code that they discard to address 0 or 1.
        if (start <= 1 || end <= start)
            continue;
        *element = (Range){start, end - start};
        g_array_append_vals(array, element, 1);
    }
}

static void read_units(DebugInfo *info)
{
    uint8_t type;
    Dwarf_Die entry, split;
    Dwarf_CU *cu = NULL;
    while (dwarf_get_units(info->dwarf, cu, &cu, NULL, &type, &entry, &split) == 0) {
        if (type != DW_UT_compile && type != DW_UT_skeleton)
            continue;
        UnitRange range = {.unit = info->units->len};
        add_ranges(info->unit_ranges, &entry, &range.range);
        g_array_append_vals(info->units, &(Unit){.skeleton = entry}, 1);
        g_array_append_vals(info->entries, split.addr ? &split : &entry, 1);
    }
    ranges_sort(info->unit_ranges);
}

DebugInfo *debug_info_new(Elf *elf)
{
    DebugInfo *info = g_new0(DebugInfo, 1);
    info->dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    info->units = g_array_new(FALSE, FALSE, sizeof(Unit));
    info->entries = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));
    info->unit_ranges = g_array_new(FALSE, FALSE, sizeof(UnitRange));
    info->paths = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    if (info->dwarf)
        read_units(info);
    return info;
}

void debug_info_free(DebugInfo *info)
{
    for (unsigned i = 0; i < info->units->len; i++) {
        Unit *unit = &g_array_index(info->units, Unit, i);
        g_clear_pointer(&unit->functions, g_array_unref);
        g_clear_pointer(&unit->copies, g_hash_table_unref);
    }
    g_array_unref(info->units);
    g_array_unref(info->entries);
    g_array_unref(info->unit_ranges);
    g_hash_table_unref(info->paths);
    dwarf_end(info->dwarf);
    g_free(info);
}

GArray *debug_info_units(DebugInfo *info)
{
    return info->entries;
}

Dwarf_Die *debug_info_unit(DebugInfo *info, uint64_t address)
{
    const UnitRange *found = ranges_find(info->unit_ranges, address);
    return found ? &g_array_index(info->entries, Dwarf_Die, found->unit) : NULL;
}

static Unit *find_unit(DebugInfo *info, uint64_t address)
{
    const UnitRange *found = ranges_find(info->unit_ranges, address);
    return found ? &g_array_index(info->units, Unit, found->unit) : NULL;
}

typedef struct {
    int tag;
    bool in_functions;
    DebugVisitor *visit;
    void *data;
} Walk;

static bool walk_enters(const Walk *walk, int tag, bool in_function)
{
    switch (tag) {
    case DW_TAG_namespace:
    case DW_TAG_module:
        return true;
    case DW_TAG_subprogram:
    case DW_TAG_lexical_block:
        return walk->in_functions;
    case DW_TAG_inlined_subroutine:
        return walk->tag == tag;
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
        return in_function; // a lambda's code is described inside its class
    default:
        return false;
    }
}

static void walk_children(const Walk *walk, Dwarf_Die *parent, bool in_function, unsigned depth)
{
    Dwarf_Die entry;
    if (depth > DEEPEST_ENTRY || dwarf_child(parent, &entry) != 0)
        return;
    do {
        int tag = dwarf_tag(&entry);
        if (tag == walk->tag)
            walk->visit(&entry, walk->data);
        if (walk_enters(walk, tag, in_function))
            walk_children(walk, &entry, in_function || tag == DW_TAG_subprogram, depth + 1);
    } while (dwarf_siblingof(&entry, &entry) == 0);
}

void debug_entry_walk(Dwarf_Die *parent, int tag, bool in_functions, DebugVisitor *visit,
                      void *data)
{
    walk_children(&(Walk){tag, in_functions, visit, data}, parent, false, 0);
}

static void add_function(Dwarf_Die *entry, void *functions)
{
    EntryRange range = {.entry = *entry};
    add_ranges(functions, entry, &range.range);
}

Dwarf_Die *debug_info_function(DebugInfo *info, uint64_t address)
{
    Unit *unit = find_unit(info, address);
    if (!unit)
        return NULL;
    if (!unit->functions) {
        unit->functions = g_array_new(FALSE, FALSE, sizeof(EntryRange));
        debug_entry_walk(debug_info_unit(info, address), DW_TAG_subprogram, true, add_function,
                         unit->functions);
        ranges_sort(unit->functions);
    }
    EntryRange *found = ranges_find(unit->functions, address);
    return found ? &found->entry : NULL;
}

void *debug_entry_origin(Dwarf_Die *entry)
{
    enum { LONGEST_CHAIN = 8 }; // a damaged file may have a circle
    Dwarf_Die origin = *entry;
    Dwarf_Attribute attribute;
    for (int i = 0; i < LONGEST_CHAIN && dwarf_attr(&origin, DW_AT_abstract_origin, &attribute);
         i++)
        dwarf_formref_die(&attribute, &origin);
    return origin.addr;
}

uint64_t debug_info_out_of_line(DebugInfo *info, Dwarf_Die *call, uint64_t address)
{
    if (!debug_info_function(info, address))
        return 0;
    Unit *unit = find_unit(info, address);
    if (!unit->copies) {
        unit->copies = g_hash_table_new(NULL, NULL);
        for (unsigned i = 0; i < unit->functions->len; i++) {
            EntryRange *function = &g_array_index(unit->functions, EntryRange, i);
            g_hash_table_insert(unit->copies, debug_entry_origin(&function->entry), function);
        }
    }
    const EntryRange *copy = g_hash_table_lookup(unit->copies, debug_entry_origin(call));
    return copy ? copy->range.start : 0;
}

static const char *string_attribute(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

// `file` comes from the line table of `unit`.
static SourcePlace make_place(DebugInfo *info, Dwarf_Die *unit, const char *file, unsigned line)
{
    if (!file)
        return (SourcePlace){0};
    char *path = g_hash_table_lookup(info->paths, file);
    if (!path) {
        const char *dir = string_attribute(unit, DW_AT_comp_dir);
        // -ffile-prefix-map can leave the folder relative, and libdw has then prefixed it already.
        bool absolute = g_path_is_absolute(file) || (dir && g_path_is_absolute(dir));
        path = absolute ? g_canonicalize_filename(file, g_path_is_absolute(file) ? "/" : dir)
                        : g_strdup(file);
        g_hash_table_insert(info->paths, (void *)file, path);
    }
    return (SourcePlace){path, line};
}

static SourcePlace place_of_row(DebugInfo *info, Unit *unit, Dwarf_Line *row)
{
    int line = 0;
    if (!row || dwarf_lineno(row, &line) != 0)
        return (SourcePlace){0};
    return make_place(info, &unit->skeleton, dwarf_linesrc(row, NULL, NULL), line);
}

SourcePlace debug_info_line(DebugInfo *info, uint64_t address)
{
    Unit *unit = find_unit(info, address);
    if (!unit)
        return (SourcePlace){0};
    return place_of_row(info, unit, dwarf_getsrc_die(&unit->skeleton, address));
}

// Several rows may share a function's first address. The first is the function's own, and the
// later ones belong to its first statement or to what was inlined there.
static SourcePlace first_line_at(DebugInfo *info, Unit *unit, uint64_t address)
{
    enum { LONGEST_ENTRY_CODE = 64 };
    Dwarf_Lines *rows;
    size_t low = 0, high;
    if (dwarf_getsrclines(&unit->skeleton, &rows, &high) != 0)
        return (SourcePlace){0};
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        Dwarf_Line *row = dwarf_onesrcline(rows, middle);
        Dwarf_Addr at = 0;
        bool ends = false;
        dwarf_lineaddr(row, &at);
        dwarf_lineendsequence(row, &ends);
        if (at < address || (at == address && ends))
            low = middle + 1;
        else
            high = middle;
    }
    Dwarf_Line *row = dwarf_onesrcline(rows, low);
    Dwarf_Addr at;
    // The first row of an OpenMP body comes only after the entry hook and the counter's room.
    if (dwarf_lineaddr(row, &at) != 0 || at - address > LONGEST_ENTRY_CODE)
        row = dwarf_getsrc_die(&unit->skeleton, address);
    return place_of_row(info, unit, row);
}

// Under LTO the attributes are in another unit than the entry, and count that unit's files.
static SourcePlace place_of_attributes(DebugInfo *info, Dwarf_Die *entry, unsigned file_attribute,
                                       unsigned line_attribute)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    Dwarf_Die unit;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr_integrate(entry, line_attribute, &attribute), &line) != 0 ||
        dwarf_formudata(dwarf_attr_integrate(entry, file_attribute, &attribute), &file) != 0 ||
        !dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return (SourcePlace){0};
    return make_place(info, &unit, dwarf_filesrc(files, file, NULL, NULL), line);
}

SourcePlace debug_info_declaration(DebugInfo *info, Dwarf_Die *entry)
{
    return place_of_attributes(info, entry, DW_AT_decl_file, DW_AT_decl_line);
}

SourcePlace debug_info_definition(DebugInfo *info, uint64_t start)
{
    Dwarf_Die *function = debug_info_function(info, start);
    SourcePlace place = function ? debug_info_declaration(info, function) : (SourcePlace){0};
    Unit *unit = find_unit(info, start);
    return place.line || !unit ? place : first_line_at(info, unit, start);
}

SourcePlace debug_info_call_site(DebugInfo *info, Dwarf_Die *call)
{
    return place_of_attributes(info, call, DW_AT_call_file, DW_AT_call_line);
}

const char *debug_entry_name(Dwarf_Die *function)
{
    const char *name = string_attribute(function, DW_AT_linkage_name);
    if (!name)
        name = string_attribute(function, DW_AT_MIPS_linkage_name);
    return name ? name : string_attribute(function, DW_AT_name);
}

// Under LTO, it is the unit that holds the entry's name which knows its language and options.
static bool unit_of_source(Dwarf_Die *entry, Dwarf_Die *unit)
{
    Dwarf_Attribute name;
    Dwarf_CU *cu = dwarf_attr_integrate(entry, DW_AT_name, &name) ? name.cu : entry->cu;
    return dwarf_cu_die(cu, unit, NULL, NULL, NULL, NULL, NULL, NULL);
}

const char *debug_entry_producer(Dwarf_Die *entry)
{
    Dwarf_Die unit;
    return unit_of_source(entry, &unit) ? string_attribute(&unit, DW_AT_producer) : NULL;
}

bool debug_entry_is_fortran(Dwarf_Die *entry)
{
    enum { LANG_FORTRAN18 = 0x2d }; // newer than some dwarf.h

    Dwarf_Die unit;
    if (!unit_of_source(entry, &unit))
        return false;
    switch (dwarf_srclang(&unit)) {
    case DW_LANG_Fortran77:
    case DW_LANG_Fortran90:
    case DW_LANG_Fortran95:
    case DW_LANG_Fortran03:
    case DW_LANG_Fortran08:
    case LANG_FORTRAN18:
        return true;
    default:
        return false;
    }
}
