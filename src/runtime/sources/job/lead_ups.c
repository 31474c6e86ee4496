#include "runtime/sources/job/lead_ups.h"

#include "runtime/base/hash.h"

// Each class of length is twice as long as the one before.
enum { LENGTH_CLASSES = 24, BITS_OF_SHORTEST = 12 };
enum { BUCKET_BITS = 9, MOST_CHARGES = 1 << 15 };

// More time than this between two calls is work of its own, even if no sample fell in it.
#define LONGEST_GAP_TICKS (50 * NOMINAL_TICKS_PER_US)

_Static_assert(LEAD_UP_BUCKETS == 1 << BUCKET_BITS, "a hash picks the bucket");

typedef struct Lengths {
    struct {
        uint64_t calls, ticks;
    } classes[LENGTH_CLASSES];
} Lengths;

typedef struct Charge {
    ProfileLeadUp record;
    struct Charge *next;
} Charge;

// Makes room by pairs: one stack of each gets the time of both, with a chance that keeps the
// expected time of either as it was.
static void thin_out(LeadUps *lead_ups)
{
    for (unsigned i = 0; i < LEAD_UP_STACKS / 2; i++) {
        struct SampledStack one = lead_ups->stacks[2 * i], other = lead_ups->stacks[2 * i + 1];
        uint64_t both = one.ns + other.ns, lot = hash_number(clock_ticks() + i, 32);
        bool is_first = scale(both, lot, UINT64_C(1) << 32) < one.ns;
        lead_ups->stacks[i] = (struct SampledStack){is_first ? one.stack : other.stack, both};
    }
    lead_ups->stack_count = LEAD_UP_STACKS / 2;
}

void lead_ups_add_sample(LeadUps *lead_ups, uint32_t stack, uint64_t ns)
{
    if (lead_ups->is_in_use)
        return;
    if (lead_ups->has_ended || !lead_ups->stack_count) {
        lead_ups->number++;
        lead_ups->has_ended = false;
        lead_ups->stack_count = 0;
    }
    for (unsigned i = 0; i < lead_ups->stack_count; i++) {
        if (lead_ups->stacks[i].stack == stack) {
            lead_ups->stacks[i].ns += ns;
            return;
        }
    }
    if (lead_ups->stack_count == LEAD_UP_STACKS)
        thin_out(lead_ups);
    lead_ups->stacks[lead_ups->stack_count++] = (struct SampledStack){stack, ns};
}

static void charge(LeadUps *lead_ups, Arena *arena, ProfileLeadUp more)
{
    uint64_t key = (uint64_t)more.node << 37 ^ (uint64_t)more.length_class << 32 ^ more.stack;
    Charge **bucket = &lead_ups->charges[hash_number(key, BUCKET_BITS)], *found = *bucket;
    while (found && (found->record.stack != more.stack || found->record.node != more.node ||
                     found->record.length_class != more.length_class))
        found = found->next;
    if (found) {
        found->record.ns += more.ns;
    } else if (lead_ups->charge_count < MOST_CHARGES &&
               (found = arena_allocate(arena, sizeof *found))) {
        *found = (Charge){more, *bucket};
        lead_ups->charge_count++;
        __atomic_store_n(bucket, found, __ATOMIC_RELEASE);
    }
}

static void charge_all(LeadUps *lead_ups, Arena *arena, MpiPlace *place, unsigned length_class,
                       uint64_t ticks)
{
    lead_ups->is_in_use = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    uint64_t now = clock_ticks();
    if (lead_ups->has_ended && elapsed(lead_ups->last_call_end + ticks, now) > LONGEST_GAP_TICKS)
        lead_ups->stack_count = 0;
    for (unsigned i = 0; i < lead_ups->stack_count; i++)
        charge(lead_ups, arena,
               (ProfileLeadUp){place->node->entry.index, length_class, lead_ups->stacks[i].stack,
                               .ns = lead_ups->stacks[i].ns});
    place->last_lead_up = lead_ups->number;
    lead_ups->has_ended = true;
    lead_ups->last_call_end = now;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    lead_ups->is_in_use = false;
}

void lead_ups_add_call(LeadUps *lead_ups, Arena *arena, MpiPlace *place, uint64_t ticks)
{
    if (!place->lengths && !(place->lengths = arena_allocate(arena, sizeof *place->lengths)))
        return;
    unsigned length_class = 63 - __builtin_clzll(ticks >> (BITS_OF_SHORTEST - 1) | 1);
    length_class = length_class < LENGTH_CLASSES ? length_class : LENGTH_CLASSES - 1;
    place->lengths->classes[length_class].calls++;
    place->lengths->classes[length_class].ticks += ticks;
    if (lead_ups->stack_count && place->last_lead_up != lead_ups->number)
        charge_all(lead_ups, arena, place, length_class, ticks);
    else
        lead_ups->last_call_end += ticks;
}

static void write_lengths(Output *output, const MpiPlace *place)
{
    const Lengths *lengths = place->lengths;
    for (unsigned i = 0; lengths && i < LENGTH_CLASSES; i++) {
        ProfileLeadUp record = {place->node->entry.index, i, PROFILE_NONE,
                                .calls = lengths->classes[i].calls};
        if (!record.calls)
            continue;
        record.ns = output_ticks_to_ns(output, lengths->classes[i].ticks);
        output_write(output, &record, sizeof record);
    }
}

void lead_ups_write(Output *output, const LeadUps *lead_ups, const MpiPlaces *places)
{
    output_begin_chunk(output, CHUNK_MPI_LEAD_UPS, sizeof(ProfileLeadUp));
    for (const MpiPlace *place = __atomic_load_n(&places->first, __ATOMIC_ACQUIRE); place;
         place = place->next)
        write_lengths(output, place);
    for (unsigned i = 0; i < LEAD_UP_BUCKETS; i++)
        for (const Charge *each = __atomic_load_n(&lead_ups->charges[i], __ATOMIC_ACQUIRE); each;
             each = each->next)
            output_write(output, &each->record, sizeof each->record);
    output_end_chunk(output);
}
