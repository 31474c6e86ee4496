#include "analysis/places.h"

#include "binary/symbols.h"
#include "binary/system_sources.h"

typedef struct {
    const Module *module;
    uint64_t address;
    UserPlace place;
} Found;

struct PlaceFinder {
    const Profile *profile;
    GHashTable *found;     // a set of Found
    GHashTable *functions; // name -> GPtrArray of the user's Function *
};

static bool is_system(const char *file)
{
    return file && source_is_system(file);
}

bool function_is_users(const Function *function)
{
    return (function->kind == KIND_FUNCTION || function->kind == KIND_INLINED) &&
           !is_system(function_source(function).file);
}

const CallPath *path_of_user(const CallPath *path)
{
    while (path && !function_is_users(path->function))
        path = path->parent;
    return path;
}

bool path_is_within(const CallPath *path, const Function *function)
{
    while (function && path && path->function != function)
        path = path->parent;
    return !function || path;
}

bool path_leads_to(const CallPath *ancestor, const CallPath *path)
{
    while (path && path != ancestor)
        path = path->parent;
    return path != NULL;
}

static double share_of_function(const CallPath *path)
{
    return (double)path->cost.total_ns / (double)MAX(path->function->cost.total_ns, 1);
}

// A helper's time is spread over more paths than its caller's is.
static bool is_helper(const CallPath *path, const CallPath *caller)
{
    static const double OWN_SHARE = 0.8;
    return share_of_function(path) < OWN_SHARE * share_of_function(caller);
}

const CallPath *path_beyond_helpers(const CallPath *cause, const CallPath *waiting)
{
    for (const CallPath *caller; (caller = path_of_user(cause->parent)); cause = caller)
        if (path_leads_to(caller, waiting) || !is_helper(cause, caller))
            break;
    return cause;
}

const CallPath *place_path(const Chunk *chunk, uint32_t stack)
{
    return stack == PROFILE_NONE || !chunk->thread ? NULL : chunk_stack_path(chunk, stack);
}

static guint hash_found(gconstpointer element)
{
    return g_int64_hash(&((const Found *)element)->address);
}

static gboolean same_found(gconstpointer a, gconstpointer b)
{
    const Found *one = a, *other = b;
    return one->module == other->module && one->address == other->address;
}

PlaceFinder *place_finder_new(const Profile *profile)
{
    PlaceFinder *finder = g_new(PlaceFinder, 1);
    *finder =
        (PlaceFinder){profile, g_hash_table_new_full(hash_found, same_found, g_free, NULL), NULL};
    return finder;
}

void place_finder_free(PlaceFinder *finder)
{
    g_hash_table_unref(finder->found);
    g_clear_pointer(&finder->functions, g_hash_table_unref);
    g_free(finder);
}

static GHashTable *index_functions(const Profile *profile)
{
    GHashTable *by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < profile->functions->len; i++) {
        Function *function = profile->functions->pdata[i];
        if (!function->module)
            continue;
        GPtrArray *namesakes = g_hash_table_lookup(by_name, function->name);
        if (!namesakes)
            g_hash_table_insert(by_name, (char *)function->name, namesakes = g_ptr_array_new());
        g_ptr_array_add(namesakes, function);
    }
    return by_name;
}

const Function *place_finder_function(PlaceFinder *finder, const Module *module, const char *name,
                                      const char *file)
{
    if (!finder->functions)
        finder->functions = index_functions(finder->profile);
    const GPtrArray *namesakes = g_hash_table_lookup(finder->functions, name);
    for (unsigned i = 0; namesakes && i < namesakes->len; i++) {
        const Function *function = namesakes->pdata[i];
        if (function->module == module && g_strcmp0(function_source(function).file, file) == 0)
            return function;
    }
    return NULL;
}

static UserPlace look_up(PlaceFinder *finder, const Module *module, uint64_t address)
{
    const Symbol *symbol = symbols_find(module->symbols, address);
    if (!symbol)
        return (UserPlace){0};
    g_autoptr(GPtrArray) inlined = g_ptr_array_new();
    symbols_inlined_at(module->symbols, address, inlined);
    const InlinedFunction *innermost = inlined->len ? inlined->pdata[inlined->len - 1] : NULL;
    SourcePlace line =
        innermost ? innermost->definition : symbols_definition(module->symbols, symbol);
    if (is_system(line.file))
        return (UserPlace){0};
    const char *name = innermost ? innermost->name : symbols_name(module->symbols, symbol);
    const Function *function = place_finder_function(finder, module, name, line.file);
    g_autoptr(GArray) chain = symbols_inline_chain(module->symbols, address);
    for (unsigned i = chain->len; i-- > 0;) {
        SourcePlace each = g_array_index(chain, InlineFrame, i).place;
        line = each.file && !is_system(each.file) ? each : line;
    }
    return (UserPlace){name, function, line.file, line.line};
}

UserPlace place_at_address(PlaceFinder *finder, const Module *module, uint64_t address)
{
    if (!module || !module->symbols)
        return (UserPlace){0};
    Found wanted = {module, address, {0}}, *found = g_hash_table_lookup(finder->found, &wanted);
    if (!found) {
        wanted.place = look_up(finder, module, address);
        g_hash_table_add(finder->found, found = g_memdup2(&wanted, sizeof wanted));
    }
    return found->place;
}

UserPlace place_of_function_at(PlaceFinder *finder, const Module *module, uint64_t address)
{
    const Symbol *symbol =
        module && module->symbols ? symbols_find(module->symbols, address) : NULL;
    if (!symbol)
        return (UserPlace){0};
    const char *name = symbols_name(module->symbols, symbol);
    SourcePlace line = symbols_definition(module->symbols, symbol);
    return (UserPlace){name, place_finder_function(finder, module, name, line.file), line.file,
                       line.line};
}

UserPlace place_of_path(const CallPath *path)
{
    if (!(path = path_of_user(path)))
        return (UserPlace){0};
    FunctionSource source = function_source(path->function);
    return (UserPlace){path->function->name, path->function, source.file, source.line};
}

UserPlace place_of_event(PlaceFinder *finder, const Module *module, uint64_t address,
                         const CallPath *path, bool *is_by_path)
{
    UserPlace place = place_at_address(finder, module, address);
    if (is_by_path)
        *is_by_path = !place.name;
    return place.name ? place : place_of_path(path);
}

guint place_hash(gconstpointer place)
{
    const char *name = ((const UserPlace *)place)->name;
    return name ? g_str_hash(name) : 0;
}

gboolean place_same_function(gconstpointer a, gconstpointer b)
{
    const UserPlace *one = a, *other = b;
    return one->function == other->function && g_strcmp0(one->name, other->name) == 0;
}

gboolean place_same_line(gconstpointer a, gconstpointer b)
{
    const UserPlace *one = a, *other = b;
    return place_same_function(a, b) && one->line == other->line &&
           g_strcmp0(one->file, other->file) == 0;
}
