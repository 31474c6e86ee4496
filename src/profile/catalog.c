#include "profile/catalog.h"

#include "binary/names.h"
#include "profile/internals.h"
#include "profile/runs.h"

#include <inttypes.h>

typedef struct {
    Function function;                 // first, so that one converts to the other
    const Symbol *symbol;              // the first of its clones that was met; may be NULL
    bool source_known, inlining_known; // the next two are looked up once, when first asked for
    bool also_inlined;
    FunctionSource source;
    bool is_whole_library;
    bool waits_for_openmp;
} FunctionRecord;

typedef struct Catalog {
    GHashTable *modules;  // by key, or by path if it has none
    PairMap code;         // module and address -> Callee *
    PairMap named;        // interned name, and kind or library -> Callee *
    PairMap instructions; // module and address -> Instruction *
    GHashTable *inlined;  // InlinedFunction * -> Function *
    GHashTable *functions_by_name;
    GHashTable *functions_by_place;
} Catalog;

static const char *const kind_names[] = {
    [KIND_ROOT] = "root",       [KIND_FUNCTION] = "function", [KIND_MPI] = "mpi",
    [KIND_IO] = "io",           [KIND_WAIT] = "wait",         [KIND_REGION] = "region",
    [KIND_LIBRARY] = "library", [KIND_INLINED] = "inlined",   [KIND_KERNEL] = "kernel",
    [KIND_IDLE] = "idle",       [KIND_UNPLACED] = "unplaced", [KIND_OTHER] = "other",
};

static void free_module(gpointer data)
{
    Module *module = data;
    g_clear_pointer(&module->symbols, symbols_free);
    g_free(module);
}

static void free_instruction(gpointer instruction)
{
    g_free(((Instruction *)instruction)->inlined);
    g_free(instruction);
}

static FunctionRecord *add_function(Profile *profile, FunctionRecord wanted)
{
    FunctionRecord *record = g_memdup2(&wanted, sizeof wanted);
    record->function.kind_name = wanted.function.kind_name ?: kind_names[wanted.function.kind];
    record->function.index = profile->functions->len;
    g_ptr_array_add(profile->functions, record);
    return record;
}

void catalog_init(Profile *profile)
{
    Catalog *catalog = profile->internals->catalog = g_new0(Catalog, 1);
    profile->modules = g_ptr_array_new_with_free_func(free_module);
    profile->functions = g_ptr_array_new_with_free_func(g_free);
    catalog->modules = g_hash_table_new(g_str_hash, g_str_equal);
    catalog->inlined = g_hash_table_new(NULL, NULL);
    catalog->functions_by_name = g_hash_table_new(name_hash, g_str_equal);
    catalog->functions_by_place = g_hash_table_new_full(name_hash, g_str_equal, g_free, NULL);
    add_function(profile,
                 (FunctionRecord){.function = {.kind = KIND_ROOT, .name = "(outside functions)"}});
}

void catalog_clear(Profile *profile)
{
    Catalog *catalog = profile->internals->catalog;
    g_hash_table_unref(catalog->modules);
    pair_map_clear(&catalog->code, g_free);
    pair_map_clear(&catalog->named, g_free);
    pair_map_clear(&catalog->instructions, free_instruction);
    g_hash_table_unref(catalog->inlined);
    g_hash_table_unref(catalog->functions_by_name);
    g_hash_table_unref(catalog->functions_by_place);
    g_free(catalog);
    g_ptr_array_unref(profile->functions);
    g_ptr_array_unref(profile->modules);
}

static const char *intern(Profile *profile, const char *text)
{
    return g_string_chunk_insert_const(profile->internals->strings, text);
}

static const char *file_name_of(const Module *module)
{
    const char *slash = strrchr(module->path, '/');
    return slash ? slash + 1 : module->path;
}

static void open_symbols(Profile *profile, Module *module, const char *key, const char *file)
{
    if (!*key && module->flags & MODULE_PLAIN)
        return;
    if (!*key && module->flags & MODULE_DELETED) {
        profile_add_notice(profile, NOTICE_NAMES,
                           "The functions of %s appear as addresses, since it was deleted or "
                           "replaced while the program ran.",
                           module->path);
        return;
    }
    g_autofree char *run_dir = g_path_get_dirname(file);
    g_autofree char *path = runs_symbols_path(run_dir, key);
    g_autoptr(GError) error = NULL;
    module->symbols_path = g_string_chunk_insert(profile->internals->strings, path);
    module->symbols = symbols_open(path, &error);
    if (!module->symbols)
        profile_add_notice(profile, NOTICE_NAMES,
                           "The functions of %s appear as addresses (%s). A run needs the folder "
                           "\"" PROFILE_SYMBOLS_DIR "\" beside it: copy the whole output folder.",
                           module->path, error->message);
}

static const Module *find_module(Profile *profile, const FileModule *recorded, const char *file)
{
    GHashTable *modules = profile->internals->catalog->modules;
    const char *identity = *recorded->key ? recorded->key : recorded->path;
    Module *module = g_hash_table_lookup(modules, identity);
    if (module || profile->internals->merged)
        return module;
    module = g_new0(Module, 1);
    module->index = profile->modules->len;
    module->path = intern(profile, recorded->path);
    module->flags = recorded->header.flags;
    module->modified_unix_ns = recorded->header.modified_unix_ns;
    open_symbols(profile, module, recorded->key, file);
    g_ptr_array_add(profile->modules, module);
    g_hash_table_insert(modules, (char *)intern(profile, identity), module);
    return module;
}

MappedFile *catalog_open_file(Profile *profile, const char *path, GError **error)
{
    StoredFile *file = profile_file_open(path, error);
    if (!file)
        return NULL;
    MappedFile *mapped = g_new(MappedFile, 1);
    *mapped = (MappedFile){profile, file, g_new(const Module *, file->modules->len)};
    for (unsigned i = 0; i < file->modules->len; i++)
        mapped->modules[i] =
            find_module(profile, &g_array_index(file->modules, FileModule, i), path);
    return mapped;
}

void catalog_close_file(MappedFile *mapped)
{
    profile_file_close(mapped->file);
    g_free(mapped->modules);
    g_free(mapped);
}

static const Module *module_numbered(const MappedFile *mapped, uint32_t number)
{
    return number == PROFILE_NONE ? NULL : mapped->modules[number];
}

// What tells a function from others of its name.
static char *place_key(FunctionRecord *record)
{
    const Function *function = &record->function;
    FunctionSource source = function_source(function);
    if (source.file)
        return g_strdup_printf("%s\n%s\n%u", function->name, source.file, source.line);
    return g_strdup_printf("%s\n%u", function->name, function->module->index);
}

// Without debug information, only this shows two static functions: a clone has another suffix.
static bool is_namesake(const FunctionRecord *known, const FunctionRecord *wanted)
{
    return !wanted->source.file && known->symbol && wanted->symbol &&
           known->symbol != wanted->symbol &&
           strcmp(known->symbol->linker_name, wanted->symbol->linker_name) == 0;
}

// Clones and inlined copies share a name and a place; static functions of different files share
// only the name. Places cost debug information, so they are looked up only when a name recurs.
static FunctionRecord *function_like(Profile *profile, FunctionRecord wanted)
{
    GHashTable *by_name = profile->internals->catalog->functions_by_name;
    GHashTable *by_place = profile->internals->catalog->functions_by_place;
    char *name = (char *)wanted.function.name;
    gpointer found;
    if (!g_hash_table_lookup_extended(by_name, name, NULL, &found)) {
        FunctionRecord *record = add_function(profile, wanted);
        g_hash_table_insert(by_name, name, record);
        return record;
    }
    FunctionRecord *unplaced = found;
    if (unplaced && wanted.symbol && unplaced->symbol == wanted.symbol)
        return unplaced;
    if (unplaced) {
        g_hash_table_insert(by_place, place_key(unplaced), unplaced);
        g_hash_table_insert(by_name, name, NULL);
    }
    g_autofree char *key = place_key(&wanted);
    FunctionRecord *placed = g_hash_table_lookup(by_place, key);
    if (placed && !is_namesake(placed, &wanted))
        return placed;
    FunctionRecord *record = add_function(profile, wanted);
    g_hash_table_insert(by_place, g_steal_pointer(&key), record);
    return record;
}

static FunctionRecord record_of_symbol(const Module *module, const Symbol *symbol,
                                       FunctionKind kind)
{
    return (FunctionRecord){.function = {.kind = kind,
                                         .name = symbols_name(module->symbols, symbol),
                                         .module = module,
                                         .address = symbol->start},
                            .symbol = symbol};
}

static Function *called_function(Profile *profile, const Module *module, const Symbol *symbol)
{
    FunctionRecord *record =
        function_like(profile, record_of_symbol(module, symbol, KIND_FUNCTION));
    // It may have been met first where it was inlined, in a file that has no symbol for it.
    if (!record->symbol) {
        record->symbol = symbol;
        record->function.module = module;
        record->function.address = symbol->start;
    }
    record->function.kind = KIND_FUNCTION;
    record->function.kind_name = kind_names[KIND_FUNCTION];
    return &record->function;
}

static Function *nameless_function(Profile *profile, const Module *module, uint64_t address)
{
    g_autofree char *name =
        g_strdup_printf("%s+0x%" PRIx64, module ? file_name_of(module) : "unknown", address);
    Function function = {
        .kind = KIND_FUNCTION, .name = intern(profile, name), .module = module, .address = address};
    return &add_function(profile, (FunctionRecord){.function = function})->function;
}

// NULL if it is new after the merge; its function is NULL if it is new before.
static Callee *known_callee(Profile *profile, PairMap *table, const void *owner, uint64_t number)
{
    Callee *known = pair_map_find(table, owner, number);
    if (!known && !profile->internals->merged)
        pair_map_add(table, owner, number, known = g_new0(Callee, 1));
    return known;
}

static Callee code_at(Profile *profile, const Module *module, uint64_t address)
{
    Callee *callee = known_callee(profile, &profile->internals->catalog->code, module, address);
    if (callee && !callee->function) {
        callee->symbol = module && module->symbols ? symbols_find(module->symbols, address) : NULL;
        callee->function = callee->symbol ? called_function(profile, module, callee->symbol)
                                          : nameless_function(profile, module, address);
        callee->may_continue = callee->symbol && symbol_may_continue(callee->symbol);
    }
    return callee ? *callee : (Callee){0};
}

// `kind_name` is interned, or NULL for the usual one.
static Function *named(Profile *profile, FunctionKind kind, const char *kind_name, const char *name)
{
    name = intern(profile, name);
    Callee *callee = known_callee(profile, &profile->internals->catalog->named, name,
                                  kind_name ? (uintptr_t)kind_name : kind);
    if (callee && !callee->function) {
        Function function = {.kind = kind, .kind_name = kind_name, .name = name};
        callee->function = &add_function(profile, (FunctionRecord){.function = function})->function;
    }
    return callee ? callee->function : NULL;
}

Function *catalog_row(Profile *profile, FunctionKind kind, const char *name)
{
    return named(profile, kind, NULL, name);
}

static const char *name_of_kind(const MappedFile *mapped, uint32_t kind)
{
    const GArray *kinds = mapped->file->kinds;
    for (unsigned i = 0; i < kinds->len; i++)
        if (g_array_index(kinds, FileKind, i).kind == kind)
            return intern(mapped->profile, g_array_index(kinds, FileKind, i).name);
    return NULL;
}

Callee catalog_node(const MappedFile *mapped, const ProfileNode *node)
{
    if (node->kind == NODE_FUNCTION)
        return code_at(mapped->profile, module_numbered(mapped, node->module), node->address);
    const char *name = mapped->file->names->pdata[node->name];
    if (node->kind <= NODE_REGION)
        return (Callee){.function = named(mapped->profile, (FunctionKind)node->kind, NULL, name)};
    return (Callee){.function =
                        named(mapped->profile, KIND_OTHER, name_of_kind(mapped, node->kind), name)};
}

static bool is_openmp_wait(const char *library, const char *name)
{
    static const char *const waits[] = {"parallel", "fork_call", "barrier", "critical",
                                        "_lock",    "ordered",   "_end",    "_wait",
                                        "taskwait", "atomic",    "reduce"};
    if (!g_str_has_prefix(library, "libgomp") && !g_str_has_prefix(library, "libomp") &&
        !g_str_has_prefix(library, "libiomp"))
        return false;
    for (size_t i = 0; name && i < G_N_ELEMENTS(waits); i++)
        if (strstr(name, waits[i]))
            return true;
    return !name;
}

// `name` is the linker's, or NULL.
static Function *library_function(Profile *profile, const Module *module, const char *name)
{
    PairMap *by_name = &profile->internals->catalog->named;
    name = name ? intern(profile, name) : NULL;
    // A call that a stream's buffer serves is only counted, so samples meet it as a library's
    // frame.
    const Callee *wrapped = pair_map_find(by_name, name, KIND_IO);
    if (wrapped)
        return wrapped->function;
    const char *library = intern(profile, file_name_of(module));
    Callee *callee = known_callee(profile, by_name, name, (uintptr_t)library);
    if (callee && !callee->function) {
        g_autofree char *shown =
            name ? name_in_source(name, false) : g_strdup_printf("(%s)", library);
        FunctionRecord record = {
            .function = {.kind = KIND_LIBRARY, .name = intern(profile, shown), .library = library},
            .is_whole_library = !name,
            .waits_for_openmp = is_openmp_wait(library, name),
        };
        callee->function = &add_function(profile, record)->function;
    }
    return callee ? callee->function : NULL;
}

Callee catalog_frame(const MappedFile *mapped, const ProfileStack *frame)
{
    Profile *profile = mapped->profile;
    const Module *module = module_numbered(mapped, frame->module);
    if (!module)
        return (Callee){.function = catalog_row(profile, KIND_UNPLACED, "(unknown code)")};
    if (frame->name != PROFILE_NONE)
        return (Callee){
            .function = library_function(profile, module, mapped->file->names->pdata[frame->name])};
    const Instruction *at =
        catalog_instruction(mapped, frame->module, frame->address ?: frame->function);
    if (at && at->symbol)
        return code_at(profile, module, at->symbol->start);
    if (at && !symbols_are_stripped(module->symbols))
        return (Callee){0};
    if (frame->function)
        return code_at(profile, module, frame->function);
    return (Callee){.function = library_function(profile, module, NULL)};
}

void catalog_set_library(const MappedFile *mapped, Function *function, uint32_t module)
{
    if (!function->library && module_numbered(mapped, module))
        function->library = intern(mapped->profile, file_name_of(mapped->modules[module]));
}

Instruction *catalog_instruction(const MappedFile *mapped, uint32_t number, uint64_t address)
{
    ProfileInternals *internals = mapped->profile->internals;
    const Module *module = module_numbered(mapped, number);
    if (!module || !module->symbols || !address)
        return NULL;
    Instruction *known = pair_map_find(&internals->catalog->instructions, module, address);
    if (known || internals->merged)
        return known;
    Instruction wanted = {module, address, symbols_find(module->symbols, address), NULL};
    known = g_memdup2(&wanted, sizeof wanted);
    pair_map_add(&internals->catalog->instructions, module, address, known);
    return known;
}

bool instruction_is_in(const Instruction *instruction, const Function *function)
{
    if (!instruction || !instruction->symbol || !function->module)
        return false;
    return instruction->symbol == ((const FunctionRecord *)function)->symbol ||
           g_str_equal(symbols_name(instruction->module->symbols, instruction->symbol),
                       function->name);
}

static Function *inlined_function(Profile *profile, const Module *module,
                                  const InlinedFunction *inlined)
{
    GHashTable *known = profile->internals->catalog->inlined;
    FunctionRecord *record = g_hash_table_lookup(known, inlined);
    if (record)
        return &record->function;
    // Only its symbol has the full name of a static function in C++.
    FunctionRecord wanted = {
        .function = {.kind = KIND_INLINED, .name = inlined->name, .module = module},
        .source_known = true,
        .source = {inlined->definition.file, inlined->definition.line},
    };
    record = function_like(profile, inlined->symbol
                                        ? record_of_symbol(module, inlined->symbol, KIND_INLINED)
                                        : wanted);
    g_hash_table_insert(known, (void *)inlined, record);
    return &record->function;
}

Function *const *catalog_inlined_at(Profile *profile, Instruction *instruction)
{
    static Function *const none[] = {NULL};
    if (!instruction || (!instruction->inlined && profile->internals->merged))
        return none;
    if (instruction->inlined)
        return instruction->inlined;
    GPtrArray *chain = g_ptr_array_new();
    symbols_inlined_at(instruction->module->symbols, instruction->address, chain);
    for (unsigned i = 0; i < chain->len; i++) {
        Function *function = inlined_function(profile, instruction->module, chain->pdata[i]);
        FunctionRecord *record = chain->pdata[i] = function;
        // GCC describes a clone's body as an inlined call of the original.
        if (!instruction_is_in(instruction, function))
            record->inlining_known = record->also_inlined = true;
    }
    g_ptr_array_add(chain, NULL);
    return instruction->inlined = (Function **)g_ptr_array_free(chain, FALSE);
}

bool function_communicates(const Function *function)
{
    return function->kind == KIND_MPI && !g_str_equal(function->name, "MPI_Wtime");
}

bool function_is_whole_library(const Function *function)
{
    return ((const FunctionRecord *)function)->is_whole_library;
}

bool function_waits_for_openmp(const Function *function)
{
    return ((const FunctionRecord *)function)->waits_for_openmp;
}

FunctionSource function_source(const Function *function)
{
    FunctionRecord *record = (FunctionRecord *)function;
    if (record->symbol && !record->source_known) {
        SourcePlace place = symbols_definition(function->module->symbols, record->symbol);
        record->source = (FunctionSource){place.file, place.line};
        record->source_known = true;
    }
    return record->source;
}

bool function_also_inlined(const Function *function)
{
    FunctionRecord *record = (FunctionRecord *)function;
    if (!(function->cost.flags & COST_COUNTED))
        return false;
    if (record->symbol && !record->inlining_known) {
        record->also_inlined = symbols_also_inlined(function->module->symbols, record->symbol);
        record->inlining_known = true;
    }
    return record->also_inlined;
}
