#include "analysis/locks.h"

#include "binary/symbols.h"
#include "common/error.h"
#include "profile/split.h"

// A record of the file, with its places looked up.
typedef struct {
    ProfileLockUse stored;
    const Module *lock_module;
    const CallPath *path;
    UserPlace place;
} Use;

typedef struct {
    const Function *within;
    PlaceFinder *finder;
    GArray *uses;         // of the process that is being read
    GPtrArray *locks;     // the result
    GHashTable *named;    // name -> Lock *
    GHashTable *fetchers; // a set of the Function * that return with a lock taken
} Collection;

static const struct {
    const char *noun, *call;
} kinds[LOCK_KINDS] = {
    [LOCK_MUTEX] = {"mutex", "pthread_mutex_lock"},
    [LOCK_READ_WRITE] = {"read-write lock", "pthread_rwlock"},
    [LOCK_SPIN] = {"spin lock", "pthread_spin_lock"},
    [LOCK_OPENMP] = {"OpenMP lock", "omp_set_lock"},
    [LOCK_CRITICAL] = {"critical section", "omp critical"},
};

const char *lock_call(const Lock *lock)
{
    return kinds[lock->kind].call;
}

uint64_t lock_waited_for(const Lock *lock, const LockUser *waiter, const LockUser *holder)
{
    uint64_t held_ns = 0;
    for (unsigned i = 0; i < lock->holders->len; i++)
        held_ns += g_array_index(lock->holders, LockUser, i).ns;
    return proportion(waiter->ns, holder->ns, held_ns);
}

static void lock_free(void *data)
{
    Lock *lock = data;
    g_free(lock->name);
    g_array_unref(lock->waiters);
    g_array_unref(lock->holders);
    g_free(lock);
}

// NULL unless the lock lies in a variable of the user's.
static char *variable_name(const Use *use)
{
    if (!use->lock_module || !use->lock_module->symbols)
        return NULL;
    const char *name = symbols_variable_name(use->lock_module->symbols, use->stored.lock_address);
    // Both GCC and clang name a critical section's lock so; clang adds a suffix.
    static const char critical[] = ".gomp_critical_user_";
    if (!name || !g_str_has_prefix(name, critical))
        return g_strdup(name);
    name += sizeof critical - 1;
    int length = (int)strcspn(name, ".");
    return length ? g_strdup_printf("critical(%.*s)", length, name) : NULL;
}

static Lock *find_lock(Collection *collection, const Use *first)
{
    const char *noun = kinds[first->stored.kind].noun;
    char *name = variable_name(first);
    if (!name && (!first->stored.lock_address || !first->place.name))
        name = g_strdup_printf("(other %s)", noun);
    else if (!name)
        name = g_strdup_printf("%s of %s", noun, first->place.name);
    Lock *lock = g_hash_table_lookup(collection->named, name);
    if (lock) {
        g_free(name);
        return lock;
    }
    lock = g_new(Lock, 1);
    *lock = (Lock){name, first->stored.kind, .waiters = g_array_new(FALSE, FALSE, sizeof(LockUser)),
                   .holders = g_array_new(FALSE, FALSE, sizeof(LockUser))};
    g_ptr_array_add(collection->locks, lock);
    g_hash_table_insert(collection->named, name, lock);
    return lock;
}

static void add_user(GArray *users, const Use *use, uint64_t ns)
{
    unsigned i = 0;
    while (i < users->len &&
           !place_same_function(&g_array_index(users, LockUser, i).place, &use->place))
        i++;
    if (i == users->len)
        g_array_append_vals(users, &(LockUser){.place = use->place, .path = use->path}, 1);
    LockUser *user = &g_array_index(users, LockUser, i);
    if (ns > user->most_ns) {
        user->place = use->place;
        user->path = use->path;
        user->most_ns = ns;
    }
    user->count += use->stored.count;
    user->ns += ns;
}

// The holders answer for all the waiting, also for the moments in which the lock changed hands.
static void add_lock(Collection *collection, const Use *uses, size_t count)
{
    Lock *lock = NULL;
    uint64_t wait_ns = 0, held_ns = 0;
    for (const Use *use = uses; use < uses + count; use++) {
        if (use->stored.flags & LOCK_USE_HELD) {
            held_ns += use->stored.ns;
        } else if (use->stored.count && path_is_within(use->path, collection->within)) {
            lock = lock ?: find_lock(collection, &uses[0]);
            lock->waits += use->stored.count;
            wait_ns += use->stored.ns;
            add_user(lock->waiters, use, use->stored.ns);
        }
    }
    if (!lock)
        return;
    lock->wait_ns += wait_ns;
    for (const Use *use = uses; use < uses + count; use++)
        if (use->stored.flags & LOCK_USE_HELD && held_ns)
            add_user(lock->holders, use, proportion(wait_ns, use->stored.ns, held_ns));
}

static int compare_locks(const Use *one, const Use *other)
{
    const ProfileLockUse *a = &one->stored, *b = &other->stored;
    if (a->lock_module != b->lock_module)
        return a->lock_module < b->lock_module ? -1 : 1;
    return (a->lock_address > b->lock_address) - (a->lock_address < b->lock_address);
}

// Within a lock, its first waiter comes first and its holders last.
static gint by_lock(gconstpointer a, gconstpointer b)
{
    const Use *one = a, *other = b;
    return compare_locks(one, other)
               ?: (other->stored.flags & LOCK_USE_FIRST) - (one->stored.flags & LOCK_USE_FIRST)
                      ?: (one->stored.flags & LOCK_USE_HELD) - (other->stored.flags & LOCK_USE_HELD);
}

// The caller of a function that only fetches a lock is also the one that waits for it.
static void look_past_fetcher(const Collection *collection, Use *use)
{
    const CallPath *path = use->path;
    while (path && path->function != use->place.function)
        path = path->parent;
    if (path && g_hash_table_contains(collection->fetchers, path->function) &&
        path_of_user(path->parent))
        use->place = place_of_path(path->parent);
}

static void finish_process(Collection *collection)
{
    for (unsigned i = 0; i < collection->uses->len; i++)
        if (!(g_array_index(collection->uses, Use, i).stored.flags & LOCK_USE_HELD))
            look_past_fetcher(collection, &g_array_index(collection->uses, Use, i));
    g_array_sort(collection->uses, by_lock);
    const Use *uses = (const Use *)collection->uses->data;
    for (size_t begin = 0, end = 0; begin < collection->uses->len; begin = end) {
        while (end < collection->uses->len && compare_locks(&uses[begin], &uses[end]) == 0)
            end++;
        add_lock(collection, &uses[begin], end - begin);
    }
    g_array_set_size(collection->uses, 0);
}

// A function that returns with the lock taken only fetches it. The holder is the one that called
// it, and is still on the path at the release.
static UserPlace place_of_holder(UserPlace taker, const CallPath *release)
{
    if (!taker.function || path_is_within(release, taker.function))
        return taker;
    for (; release; release = release->parent)
        for (const CallPath *child = release->first_child; child; child = child->next_sibling)
            if (child->function == taker.function && path_of_user(release))
                return place_of_path(release);
    return taker;
}

static bool collect(const Chunk *chunk, void *data, GError **error)
{
    Collection *collection = data;
    size_t count;
    const ProfileLockUse *records = chunk_records(chunk, sizeof *records, &count);
    if (!records)
        return error_set(error, "its list of locks is cut short");
    for (const ProfileLockUse *record = records; record < records + count; record++) {
        Use use = {*record,
                   chunk_module(chunk, record->lock_module),
                   place_path(chunk, record->stack),
                   {0}};
        use.stored.kind = record->kind < LOCK_KINDS ? record->kind : LOCK_MUTEX;
        use.place = place_of_event(collection->finder, chunk_module(chunk, record->module),
                                   record->address, use.path, NULL);
        const Function *taker = use.place.function;
        if (record->flags & LOCK_USE_HANDED_ON)
            use.place = place_of_holder(use.place, use.path);
        if (use.place.function != taker)
            g_hash_table_add(collection->fetchers, (void *)taker);
        g_array_append_val(collection->uses, use);
    }
    return true;
}

static gint most_time_first(gconstpointer a, gconstpointer b)
{
    const LockUser *one = a, *other = b;
    return (one->ns < other->ns) - (one->ns > other->ns);
}

static gint most_waiting_first(gconstpointer a, gconstpointer b)
{
    const Lock *one = *(Lock *const *)a, *other = *(Lock *const *)b;
    return (one->wait_ns < other->wait_ns) - (one->wait_ns > other->wait_ns);
}

GPtrArray *locks_of(Profile *profile, const Function *within)
{
    g_autoptr(PlaceFinder) finder = place_finder_new(profile);
    g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(Use));
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *locks = g_ptr_array_new_with_free_func(lock_free);
    g_autoptr(GHashTable) fetchers = g_hash_table_new(NULL, NULL);
    Collection collection = {within, finder, uses, locks, named, fetchers};
    for (unsigned i = 0; i < profile->processes->len; i++) {
        process_visit_chunks(profile, profile->processes->pdata[i], CHUNK_BIT(CHUNK_LOCKS), collect,
                             &collection);
        finish_process(&collection);
    }
    for (unsigned i = 0; i < locks->len; i++) {
        const Lock *lock = locks->pdata[i];
        g_array_sort(lock->waiters, most_time_first);
        g_array_sort(lock->holders, most_time_first);
    }
    g_ptr_array_sort(locks, most_waiting_first);
    return locks;
}
