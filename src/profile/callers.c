#include "profile/callers.h"

typedef struct {
    KnownCaller known;
    uint64_t while_hooked; // of its calls, those made while the caller had hooks
    uint64_t
        counted_beneath; // the callee's bare counts while the caller was the innermost with hooks
} Evidence;

typedef struct {
    uint64_t hooked_calls;
    GArray *evidence; // NULL unless it is counted
    GArray *callers;  // made from that when first asked for
} Code;

struct Callers {
    const MappedFile *mapped;
    GHashTable *codes; // callee_code() -> Code *; NULL until the file has been read
};

static void free_code(void *data)
{
    Code *code = data;
    g_clear_pointer(&code->evidence, g_array_unref);
    g_clear_pointer(&code->callers, g_array_unref);
    g_free(code);
}

Callers *callers_new(const MappedFile *mapped)
{
    return g_memdup2(&(Callers){mapped, NULL}, sizeof(Callers));
}

void callers_free(Callers *callers)
{
    g_clear_pointer(&callers->codes, g_hash_table_unref);
    g_free(callers);
}

static Code *find_code(Callers *callers, const void *key)
{
    Code *code = g_hash_table_lookup(callers->codes, key);
    if (!code)
        g_hash_table_insert(callers->codes, (void *)key, code = g_new0(Code, 1));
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
            code->evidence = g_array_new(FALSE, TRUE, sizeof(Evidence));
    }
}

static Evidence *find_evidence(GArray *all, const void *caller, Instruction *at)
{
    for (unsigned i = 0; i < all->len; i++) {
        Evidence *evidence = &g_array_index(all, Evidence, i);
        if (evidence->known.code == caller && evidence->known.at == at)
            return evidence;
    }
    g_array_append_vals(all, &(Evidence){.known = {.code = caller, .at = at}}, 1);
    return &g_array_index(all, Evidence, all->len - 1);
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
        GArray *all = node->calls
                          ? find_code(callers, callee_code(callee_of(callers, thread, i)))->evidence
                          : NULL;
        if (!all)
            continue;
        const ProfileStack *plain = plain_callers[i] ? &thread->stacks[plain_callers[i]] : NULL;
        Callee caller = plain ? catalog_frame(mapped, plain)
                              : callee_of(callers, thread, node_function(thread, node->parent));
        Instruction *at =
            node->target == i ? NULL : catalog_instruction(mapped, node->module, node->address);
        Evidence *evidence =
            find_evidence(all, callee_code(caller),
                          caller.function && instruction_is_in(at, caller.function) ? at : NULL);
        if (node->flags & NODE_COUNTED) {
            evidence->counted_beneath += node->calls;
        } else {
            evidence->known.calls += node->calls;
            evidence->while_hooked += plain ? 0 : node->calls;
        }
    }
}

// The bare counts beneath a caller go on as its calls with hooks began.
static GArray *conclude(Callers *callers, const GArray *all)
{
    GArray *known = g_array_new(FALSE, FALSE, sizeof(KnownCaller));
    g_autoptr(GHashTable) sums = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const Evidence *first = (const void *)all->data, *end = first + all->len;
    for (const Evidence *each = first; each < end; each++) {
        Evidence *sum = g_hash_table_lookup(sums, each->known.code);
        if (!sum)
            g_hash_table_insert(sums, (void *)each->known.code, sum = g_new0(Evidence, 1));
        sum->known.calls += each->known.calls;
        sum->counted_beneath += each->counted_beneath;
    }
    for (const Evidence *each = first; each < end; each++) {
        const Evidence *sum = g_hash_table_lookup(sums, each->known.code);
        KnownCaller caller = each->known;
        caller.is_certain = sum->known.calls;
        if (caller.is_certain && !caller.calls)
            continue;
        double part = caller.is_certain ? (double)caller.calls / (double)sum->known.calls : 1;
        double calls = (double)each->while_hooked + part * (double)sum->counted_beneath;
        uint64_t caller_calls = find_code(callers, caller.code)->hooked_calls;
        caller.calls = caller.is_certain ? caller.calls : sum->counted_beneath;
        caller.per_call = caller_calls ? calls / (double)caller_calls : 0;
        g_array_append_val(known, caller);
    }
    return known;
}

const GArray *callers_of(Callers *callers, Callee callee)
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
    return code->callers = code->callers ?: conclude(callers, code->evidence);
}
