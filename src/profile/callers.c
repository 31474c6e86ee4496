#include "profile/callers.h"

#include "profile/internals.h"

typedef struct {
    KnownCaller known;
    uint64_t while_hooked; // of its calls, those made while the caller had hooks
    uint64_t
        counted_beneath; // the callee's bare counts while the caller was the innermost with hooks
    unsigned order, caller_order; // in which they were met, since addresses differ from run to run
} Evidence;

typedef struct {
    unsigned order;
    uint64_t hooked_calls;
    GHashTable *evidence; // a set of Evidence; NULL unless it is counted
    GArray *callers;      // KnownCaller, made from that when first asked for
    GHashTable *by_code;  // of a caller -> 1 + the position of the first such
} Code;

struct Callers {
    const MappedFile *mapped;
    GHashTable *codes; // callee_code() -> Code *; NULL until the file has been read
    unsigned next_order;
};

static guint hash_evidence(gconstpointer element)
{
    const KnownCaller *known = element;
    return hash_pair((uintptr_t)known->code, (uintptr_t)known->at);
}

static gboolean evidence_equal(gconstpointer a, gconstpointer b)
{
    const KnownCaller *one = a, *other = b;
    return one->code == other->code && one->at == other->at;
}

static void free_code(void *data)
{
    Code *code = data;
    g_clear_pointer(&code->evidence, g_hash_table_unref);
    g_clear_pointer(&code->callers, g_array_unref);
    g_clear_pointer(&code->by_code, g_hash_table_unref);
    g_free(code);
}

Callers *callers_new(const MappedFile *mapped)
{
    return g_memdup2(&(Callers){mapped, NULL, 0}, sizeof(Callers));
}

void callers_free(Callers *callers)
{
    g_clear_pointer(&callers->codes, g_hash_table_unref);
    g_free(callers);
}

static Code *find_code(Callers *callers, const void *key)
{
    Code *code = g_hash_table_lookup(callers->codes, key);
    if (!code) {
        code = g_memdup2(&(Code){.order = callers->next_order++}, sizeof *code);
        g_hash_table_insert(callers->codes, (void *)key, code);
    }
    return code;
}

static Callee callee_of(const Callers *callers, const FileThread *thread, uint32_t node)
{
    return node ? catalog_node(callers->mapped, &thread->nodes[node_target(thread, node)])
                : (Callee){0};
}

static void count_calls(Callers *callers, const FileThread *thread)
{
    for (uint32_t i = 1; i < thread->node_count; i++) {
        if (!thread->nodes[i].calls && !(thread->nodes[i].flags & NODE_COUNTED))
            continue;
        Code *code = find_code(callers, callee_code(callee_of(callers, thread, i)));
        if (!(thread->nodes[i].flags & NODE_COUNTED))
            code->hooked_calls += thread->nodes[i].calls;
        else if (!code->evidence)
            code->evidence = g_hash_table_new_full(hash_evidence, evidence_equal, g_free, NULL);
    }
}

static Evidence *find_evidence(Callers *callers, GHashTable *all, const void *caller,
                               Instruction *at)
{
    Evidence wanted = {.known = {.code = caller, .at = at},
                       .order = callers->next_order++,
                       .caller_order = find_code(callers, caller)->order};
    Evidence *evidence = g_hash_table_lookup(all, &wanted);
    if (!evidence)
        g_hash_table_add(all, evidence = g_memdup2(&wanted, sizeof wanted));
    return evidence;
}

// For each node, the frame without hooks that a stack shows to have called it, or 0.
static uint32_t *find_plain_callers(const FileThread *thread)
{
    uint32_t *frames = g_new0(uint32_t, thread->node_count);
    for (uint32_t i = 1; i < thread->stack_count; i++) {
        const ProfileStack *frame = &thread->stacks[i];
        if (frame->node != PROFILE_NONE && thread->stacks[frame->parent].node == PROFILE_NONE)
            frames[frame->node] = frame->parent;
    }
    return frames;
}

static void gather_evidence(Callers *callers, const FileThread *thread)
{
    const MappedFile *mapped = callers->mapped;
    g_autofree uint32_t *plain_callers = find_plain_callers(thread);
    for (uint32_t i = 1; i < thread->node_count; i++) {
        const ProfileNode *node = &thread->nodes[i];
        GHashTable *all =
            node->calls ? find_code(callers, callee_code(callee_of(callers, thread, i)))->evidence
                        : NULL;
        if (!all)
            continue;
        const ProfileStack *plain = plain_callers[i] ? &thread->stacks[plain_callers[i]] : NULL;
        Callee caller = plain ? catalog_frame(mapped, plain)
                              : callee_of(callers, thread, node_function(thread, node->parent));
        Instruction *at =
            node->target == i ? NULL : catalog_instruction(mapped, node->module, node->address);
        Evidence *evidence =
            find_evidence(callers, all, callee_code(caller),
                          caller.function && instruction_is_in(at, caller.function) ? at : NULL);
        if (node->flags & NODE_COUNTED) {
            evidence->counted_beneath += node->calls;
        } else {
            evidence->known.calls += node->calls;
            evidence->while_hooked += plain ? 0 : node->calls;
        }
    }
}

static int by_caller(const void *a, const void *b)
{
    const Evidence *one = *(Evidence *const *)a, *other = *(Evidence *const *)b;
    if (one->caller_order != other->caller_order)
        return one->caller_order < other->caller_order ? -1 : 1;
    return one->order < other->order ? -1 : 1;
}

// The bare counts beneath a caller go on as its calls with hooks began.
static void add_caller(Callers *callers, Code *callee, Evidence *const *first, Evidence *const *end)
{
    uint64_t seen = 0, counted = 0,
             caller_calls = find_code(callers, (*first)->known.code)->hooked_calls;
    for (Evidence *const *each = first; each < end; each++) {
        seen += (*each)->known.calls;
        counted += (*each)->counted_beneath;
    }
    g_hash_table_insert(callee->by_code, (void *)(*first)->known.code,
                        GUINT_TO_POINTER(callee->callers->len + 1));
    for (Evidence *const *each = first; each < end; each++) {
        KnownCaller caller = (*each)->known;
        if (seen && !caller.calls)
            continue;
        double part = seen ? (double)caller.calls / (double)seen : 1;
        double calls = (double)(*each)->while_hooked + part * (double)counted;
        caller.is_certain = seen;
        caller.calls = seen ? caller.calls : counted;
        caller.per_call = caller_calls ? calls / (double)caller_calls : 0;
        g_array_append_val(callee->callers, caller);
    }
}

static Code *find_callee(Callers *callers, Callee callee)
{
    const GArray *threads = callers->mapped->file->threads;
    if (!callers->codes) {
        callers->codes = g_hash_table_new_full(NULL, NULL, NULL, free_code);
        for (unsigned i = 0; i < threads->len; i++)
            count_calls(callers, &g_array_index(threads, FileThread, i));
        for (unsigned i = 0; i < threads->len; i++)
            gather_evidence(callers, &g_array_index(threads, FileThread, i));
    }
    Code *code = find_code(callers, callee_code(callee));
    if (code->callers)
        return code;
    unsigned count;
    g_autofree Evidence **all = (Evidence **)g_hash_table_get_keys_as_array(code->evidence, &count);
    qsort((void *)all, count, sizeof(Evidence *), by_caller);
    code->callers = g_array_sized_new(FALSE, FALSE, sizeof(KnownCaller), 1);
    code->by_code = g_hash_table_new(NULL, NULL);
    for (unsigned first = 0, i = 1; i <= count; i++) {
        if (i < count && all[i]->known.code == all[first]->known.code)
            continue;
        add_caller(callers, code, all + first, all + i);
        first = i;
    }
    return code;
}

KnownCallers callers_of(Callers *callers, Callee callee)
{
    const GArray *all = find_callee(callers, callee)->callers;
    return (KnownCallers){(const KnownCaller *)all->data,
                          (const KnownCaller *)all->data + all->len};
}

KnownCallers callers_with_code(Callers *callers, Callee callee, const void *code)
{
    const Code *found = find_callee(callers, callee);
    const KnownCaller *all = (const void *)found->callers->data;
    unsigned position = GPOINTER_TO_UINT(g_hash_table_lookup(found->by_code, code));
    KnownCallers those = {all + (position ? position - 1 : found->callers->len), NULL};
    for (those.end = those.first; those.end < all + found->callers->len && those.end->code == code;)
        those.end++;
    return those;
}
