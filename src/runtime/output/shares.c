#include "runtime/output/shares.h"

#include "runtime/base/process.h"
#include "runtime/sources/sample/sampler.h"

bool shares_cover(const Shares *shares, const Sample *sample)
{
    return sample->node->index < shares->size &&
           (!sample->owner || sample->owner->index < shares->size);
}

static uint64_t divide(const Share *owner, uint64_t sampled_ns)
{
    return scale(sampled_ns, owner->divided_ns, owner->sampled_ns);
}

uint64_t shares_sample_ns(const Shares *shares, const Sample *sample)
{
    return sample->owner ? divide(&shares->of_node[sample->owner->index], sample->ns) : sample->ns;
}

static bool is_self_time(const Shares *shares, const Sample *sample)
{
    return sample->kind == SAMPLE_SELF && shares_cover(shares, sample);
}

// Gives each owner all its time, and returns how much of that the samples do not account for.
static uint64_t charge_owners(Shares *shares, const Thread *thread, Moment now)
{
    uint64_t unsampled_ns = 0;
    for (uint32_t i = 0; i < shares->size; i++) {
        const Node *node = thread->tree.nodes[i];
        Share *share = &shares->of_node[i];
        uint64_t ticks = node->own_ticks;
        if (node == thread->owner && !thread->has_ended)
            ticks += elapsed(thread->last_tick, now.ticks);
        share->self_ns = ticks_to_ns(ticks, process.start, now);
        share->sampled_ns += node->overhead_ns;
        if (share->sampled_ns)
            unsampled_ns += elapsed(share->sampled_ns, share->self_ns);
    }
    return unsampled_ns;
}

static void take_from_owners(Shares *shares, const Thread *thread, uint64_t slept_ns,
                             uint64_t unsampled_ns)
{
    for (uint32_t i = 0; i < shares->size; i++) {
        const Node *node = thread->tree.nodes[i];
        Share *share = &shares->of_node[i];
        if (!share->sampled_ns)
            continue;
        uint64_t kept_ns = elapsed(share->sampled_ns, share->self_ns);
        if (slept_ns < unsampled_ns)
            kept_ns = scale(kept_ns, slept_ns, unsampled_ns);
        share->divided_ns = share->self_ns - kept_ns;
        share->self_ns = kept_ns;
        shares->overhead_ns += divide(share, node->overhead_ns);
    }
}

static uint64_t estimate_untimed_ns(const Node *node, Moment now)
{
    if (!node_is_short(node) || node->flags & NODE_RECURSIVE)
        return 0;
    return ticks_to_ns(elapsed(node->timed_calls, node->slot->calls) * node->usual_ticks,
                       process.start, now);
}

static void divide_unsampled_owners(Shares *shares, const Thread *thread, Moment now)
{
    for (uint32_t i = 1; i < shares->size; i++) {
        const Node *node = thread->tree.nodes[i];
        shares->of_node[node->parent->index].wanted_ns += estimate_untimed_ns(node, now);
    }
    for (uint32_t i = 0; i < shares->size; i++) {
        const Node *node = thread->tree.nodes[i];
        Share *share = &shares->of_node[i];
        uint64_t pool_ns = share->sampled_ns ? 0 : share->self_ns;
        if (node->parent) {
            const Share *parent = &shares->of_node[node->parent->index];
            uint64_t ns =
                scale(estimate_untimed_ns(node, now), parent->spare_ns, parent->wanted_ns);
            pool_ns += ns;
            share->self_ns += ns;
        }
        share->spare_ns = pool_ns < share->wanted_ns ? pool_ns : share->wanted_ns;
        share->self_ns -= share->spare_ns;
    }
}

bool shares_compute(Shares *shares, const Thread *thread, Moment now)
{
    const Sample *first = samples_first(&thread->samples);
    shares->size = tree_size(&thread->tree);
    shares->of_node = pages_map(shares->size * sizeof *shares->of_node);
    shares->overhead_ns = ticks_to_ns(thread->overhead_ticks, process.start, now);
    if (!shares->of_node)
        return false;
    for (const Sample *sample = first; sample; sample = sample->next) {
        if (is_self_time(shares, sample))
            shares->of_node[sample->owner->index].sampled_ns += sample->ns;
    }
    uint64_t unsampled_ns = charge_owners(shares, thread, now);
    take_from_owners(shares, thread, sampler_hidden_wait_ns(thread, now), unsampled_ns);
    divide_unsampled_owners(shares, thread, now);
    for (const Sample *sample = first; sample; sample = sample->next) {
        if (is_self_time(shares, sample)) {
            shares->of_node[sample->node->index].self_ns += shares_sample_ns(shares, sample);
            shares->of_node[sample->node->index].samples += sample->count;
        }
    }
    return true;
}

void shares_free(Shares *shares)
{
    pages_unmap(shares->of_node, shares->size * sizeof *shares->of_node);
}
