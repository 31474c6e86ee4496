#include "binary/names.h"
#include "profile/internals.h"
#include "profile/runs.h"

#include <inttypes.h>

static const char *const kind_names[] = {
    [KIND_ROOT] = "root", [KIND_FUNCTION] = "function", [KIND_MPI] = "mpi",
    [KIND_IO] = "io",     [KIND_WAIT] = "wait",         [KIND_REGION] = "region",
};

static guint hash_site(gconstpointer key)
{
    const Site *site = key;
    return hash_pair((uintptr_t)site->owner, site->address);
}

static gboolean sites_equal(gconstpointer a, gconstpointer b)
{
    const Site *one = a, *other = b;
    return one->owner == other->owner && one->address == other->address;
}

static void free_module(gpointer data)
{
    Module *module = data;
    g_clear_pointer(&module->symbols, symbols_free);
    g_free(module);
}

static Function *add_function(Profile *profile, Function function, const Symbol *symbol)
{
    FunctionRecord *record = g_new0(FunctionRecord, 1);
    record->function = function;
    record->function.kind_name = kind_names[function.kind];
    record->function.index = profile->functions->len;
    record->symbol = symbol;
    g_ptr_array_add(profile->functions, record);
    return &record->function;
}

void catalog_init(Profile *profile)
{
    ProfileInternals *internals = profile->internals;
    profile->modules = g_ptr_array_new_with_free_func(free_module);
    profile->functions = g_ptr_array_new_with_free_func(g_free);
    internals->modules_by_key = g_hash_table_new(g_str_hash, g_str_equal);
    internals->sites = g_hash_table_new_full(hash_site, sites_equal, g_free, NULL);
    internals->functions_by_name = g_hash_table_new(name_hash, g_str_equal);
    internals->functions_by_place = g_hash_table_new_full(name_hash, g_str_equal, g_free, NULL);
    add_function(profile, (Function){.kind = KIND_ROOT, .name = "(outside functions)"}, NULL);
}

void catalog_clear(Profile *profile)
{
    ProfileInternals *internals = profile->internals;
    g_hash_table_unref(internals->modules_by_key);
    g_hash_table_unref(internals->sites);
    g_hash_table_unref(internals->functions_by_name);
    g_hash_table_unref(internals->functions_by_place);
    g_ptr_array_unref(profile->functions);
    g_ptr_array_unref(profile->modules);
}

static const char *intern(Profile *profile, const char *text)
{
    return g_string_chunk_insert_const(profile->internals->strings, text);
}

static void open_symbols(Profile *profile, Module *module, const char *key)
{
    g_autofree char *path = runs_symbols_path(profile->run_dir, key);
    g_autoptr(GError) error = NULL;
    module->symbols = symbols_open(path, &error);
    if (!module->symbols)
        profile_add_notice(profile, NOTICE_NAMES,
                           "The functions of %s appear as addresses (%s). A run needs the folder "
                           "\"" PROFILE_SYMBOLS_DIR "\" beside it: copy the whole output folder.",
                           module->path, error->message);
}

static const Module *find_module(Profile *profile, const FileModule *recorded)
{
    const char *identity = *recorded->key ? recorded->key : recorded->path;
    Module *module = g_hash_table_lookup(profile->internals->modules_by_key, identity);
    if (module || profile->internals->merged)
        return module;
    module = g_new0(Module, 1);
    module->index = profile->modules->len;
    module->path = intern(profile, recorded->path);
    module->modified_unix_ns = recorded->modified_unix_ns;
    open_symbols(profile, module, recorded->key);
    g_ptr_array_add(profile->modules, module);
    g_hash_table_insert(profile->internals->modules_by_key, (char *)intern(profile, identity),
                        module);
    return module;
}

MappedFile *catalog_open_file(Profile *profile, const char *path, GError **error)
{
    ProfileFile *file = profile_file_open(path, error);
    if (!file)
        return NULL;
    MappedFile *mapped = g_new(MappedFile, 1);
    mapped->profile = profile;
    mapped->file = file;
    mapped->modules = g_new(const Module *, file->modules->len);
    mapped->names = g_new(const char *, file->names->len);
    for (unsigned i = 0; i < file->modules->len; i++)
        mapped->modules[i] = find_module(profile, &g_array_index(file->modules, FileModule, i));
    for (unsigned i = 0; i < file->names->len; i++)
        mapped->names[i] = intern(profile, file->names->pdata[i]);
    return mapped;
}

void catalog_close_file(MappedFile *mapped)
{
    profile_file_close(mapped->file);
    g_free(mapped->modules);
    g_free(mapped->names);
    g_free(mapped);
}

// What tells a function from others of its name.
static char *place_key(const Function *function, const Symbol *symbol)
{
    SourcePlace place = symbols_definition(function->module->symbols, symbol);
    if (place.file)
        return g_strdup_printf("%s\n%s\n%u", function->name, place.file, place.line);
    return g_strdup_printf("%s\n%u", function->name, function->module->index);
}

// Without debug information, only this shows two static functions: a clone has another suffix.
static bool is_namesake(const FunctionRecord *record, const Module *module, const Symbol *symbol)
{
    return record->symbol != symbol && !symbols_definition(module->symbols, symbol).file &&
           strcmp(record->symbol->linker_name, symbol->linker_name) == 0;
}

// Clones share a name and a place; static functions of different files share only the name.
// Places cost debug information, so they are looked up only when a name occurs again.
static Function *function_of_symbol(Profile *profile, Function wanted, const Symbol *symbol)
{
    GHashTable *by_name = profile->internals->functions_by_name;
    GHashTable *by_place = profile->internals->functions_by_place;
    gpointer found;
    if (!g_hash_table_lookup_extended(by_name, wanted.name, NULL, &found)) {
        Function *function = add_function(profile, wanted, symbol);
        g_hash_table_insert(by_name, (char *)wanted.name, function);
        return function;
    }
    FunctionRecord *unplaced = found;
    if (unplaced && unplaced->symbol == symbol)
        return &unplaced->function;
    if (unplaced) {
        g_hash_table_insert(by_place, place_key(&unplaced->function, unplaced->symbol), unplaced);
        g_hash_table_insert(by_name, (char *)wanted.name, NULL);
    }
    g_autofree char *key = place_key(&wanted, symbol);
    FunctionRecord *placed = g_hash_table_lookup(by_place, key);
    if (placed && !is_namesake(placed, wanted.module, symbol))
        return &placed->function;
    Function *function = add_function(profile, wanted, symbol);
    g_hash_table_insert(by_place, g_steal_pointer(&key), function);
    return function;
}

static void identify_code(Profile *profile, Site *site)
{
    const Module *module = site->owner;
    Function wanted = {.kind = KIND_FUNCTION, .module = module, .address = site->address};
    if (module && module->symbols)
        site->symbol = symbols_find(module->symbols, site->address);
    if (module && site->symbol) {
        wanted.name = symbols_name(module->symbols, site->symbol);
        site->function = function_of_symbol(profile, wanted, site->symbol);
        return;
    }
    if (module && module->symbols)
        profile_add_notice(profile, NOTICE_NAMES,
                           "Functions of %s appear as addresses, since it was stripped after the "
                           "build. Run it unstripped for their names.",
                           module->path);
    g_autofree char *file = g_path_get_basename(module ? module->path : "unknown");
    g_autofree char *name = g_strdup_printf("%s+0x%" PRIx64, file, site->address);
    wanted.name = intern(profile, name);
    site->function = add_function(profile, wanted, NULL);
}

const Site *catalog_find_site(const MappedFile *mapped, const Format1Node *node)
{
    Profile *profile = mapped->profile;
    Site key = {.address = node->address};
    if (node->kind != NODE_FUNCTION)
        key = (Site){.owner = mapped->names[node->owner], .address = node->kind};
    else if (node->owner != PROFILE_NONE)
        key.owner = mapped->modules[node->owner];

    Site *site = g_hash_table_lookup(profile->internals->sites, &key);
    if (site || profile->internals->merged)
        return site;
    site = g_memdup2(&key, sizeof key);
    if (node->kind == NODE_FUNCTION)
        identify_code(profile, site);
    else
        site->function = add_function(
            profile, (Function){.kind = (FunctionKind)node->kind, .name = key.owner}, NULL);
    g_hash_table_add(profile->internals->sites, site);
    return site;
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
    if (record->symbol && !record->inlining_known) {
        record->also_inlined = symbols_also_inlined(function->module->symbols, record->symbol);
        record->inlining_known = true;
    }
    return record->also_inlined;
}
