#include "profile/placement.h"

#include "profile/internals.h"
#include "profile/sparse.h"
#include "profile/split.h"
#include "profile/tree.h"

#include <math.h>

// That a function makes the same calls on each of its paths is a guess worth about two samples. It
// is made for the most frequent paths only, or their number would multiply with each level.
enum { GUESS_WEIGHT_NS = 2 * 1000 * 1000, MOST_GUESSED_PATHS = 8 };

// What the callers of a counted function did at first is worth 20 samples, or a great many if it
// predicts the count to within 2%.
#define RATES_WEIGHT_NS 2e7
#define EXPLAINED_WEIGHT_NS 1e13
#define RATE_TOLERANCE 0.02
#define LEAST_GUESSED_SHARE 0.002
enum { DEEPEST_NESTING = 500 };

// More nodes than this between two frames are not believed to have left by tail calls.
enum { MOST_TAIL_CALLS = 1000 };

// The function that makes a call.
typedef struct {
    CallPath *path;
    const Symbol *symbol;
    Instruction *at; // NULL if unknown; in a region, that of the function around it
} Caller;

typedef struct {
    Place place;
    Caller as_caller;
    Callee callee;
    uint32_t hooked;    // the innermost path node on the stack
    uint32_t reentered; // see placement_reentered_frame()
    bool is_astray;     // its path has frames without hooks at which the walk lost its way
} Frame;

// A place at which a node's calls were seen. Lists are linked by position + 1, and end with 0.
typedef struct {
    Place place;
    uint32_t next;
} Sighting;

typedef struct {
    uint32_t first, count;
    bool estimated;
} PlaceRange;

typedef struct {
    Callee callee; // this and the next five are for paths only
    uint64_t calls;
    uint32_t next_entrance; // its list starts with itself
    uint32_t counted_sites; // that have it as their parent; 0 until they are indexed
    bool repeats_parent;
    uint32_t first_counted; // a list of those sites; see index_counted_sites()
    uint32_t sightings, stray_sightings;
    bool is_seen_indirectly; // a stack shows a frame without hooks between it and its parent
    bool stands_for_alike;   // a counted site, for all with its parent and code
    uint64_t alike_calls;    // of all those
    enum { UNPLACED, BEING_PLACED, PLACED } progress;
    PlaceRange of_calls;
    PlaceRange of_path;
} NodeState;

struct Placement {
    const MappedFile *mapped;
    Profile *profile;
    const FileThread *thread;
    Sparse *nodes;          // NodeState
    uint32_t *next_counted; // by counted site
    bool *is_bare;          // by node: a counted site, or a path that is only the target of those
    Frame *frames;
    GArray *sightings;
    GArray *places;
    PairMap counted; // code, and the path node above it -> the counted site that stands for them
    Callers *callers;
    GHashTable *wrapped; // the thread's wrapped calls by name; NULL until needed
    unsigned nesting;    // of place_counted_site()
};

static NodeState *state_of(const Placement *placement, uint32_t node)
{
    const ProfileNode *stored = &placement->thread->nodes[node];
    bool is_new = !sparse_has(placement->nodes, node);
    NodeState *state = sparse_at(placement->nodes, node, sizeof *state);
    if (is_new && node && stored->target == node)
        state->callee = catalog_node(placement->mapped, stored);
    return state;
}

// The same for reading anything but the callee, which takes no memory for a bare node.
static const NodeState *peek(const Placement *placement, uint32_t node)
{
    return sparse_peek(placement->nodes, node, sizeof(NodeState));
}

static Callee callee_of_site(const Placement *placement, uint32_t site)
{
    const ProfileNode *nodes = placement->thread->nodes;
    return catalog_node(placement->mapped, &nodes[nodes[site].target]);
}

static bool is_counted_site(const FileThread *thread, uint32_t node)
{
    return thread->nodes[node].flags & NODE_COUNTED && thread->nodes[node].target != node;
}

// Of a parent's counted sites that have the same code, the first stands for all, and the others
// leave its list.
static void index_counted_sites(Placement *placement, uint32_t parent)
{
    if (!peek(placement, parent)->first_counted || peek(placement, parent)->counted_sites)
        return;
    NodeState *state = state_of(placement, parent);
    uint32_t site = state->first_counted;
    for (state->first_counted = 0; site;) {
        uint32_t next = placement->next_counted[site];
        const void *code = callee_code(callee_of_site(placement, site));
        uint32_t first = GPOINTER_TO_UINT(pair_map_find(&placement->counted, code, parent));
        state_of(placement, first ?: site)->alike_calls += placement->thread->nodes[site].calls;
        if (!first) {
            pair_map_add(&placement->counted, code, parent, GUINT_TO_POINTER(site));
            state_of(placement, site)->stands_for_alike = true;
            state->counted_sites++;
            placement->next_counted[site] = state->first_counted;
            state->first_counted = site;
        }
        site = next;
    }
}

// 0 if there is none.
static uint32_t find_counted_site(Placement *placement, uint32_t parent, const void *code)
{
    index_counted_sites(placement, parent);
    return GPOINTER_TO_UINT(pair_map_find(&placement->counted, code, parent));
}

// Whether a region has the name of a function, as those of PROFWRAP_FUNCTION() do.
static bool is_named_after(const Function *region, const Function *function)
{
    const char *full = function->name, *name = region->name;
    for (const char *at = full; *at && (at = strstr(at, name)); at++)
        if ((at == full || strchr(": ", at[-1])) && strchr("(<[", at[strlen(name)]))
            return true;
    return false;
}

static bool has_kind(Callee callee, FunctionKind kind)
{
    return callee.function && callee.function->kind == kind;
}

static void find_bare_nodes(Placement *placement)
{
    const FileThread *thread = placement->thread;
    for (uint32_t i = thread->node_count; --i > 0;) {
        const ProfileNode *node = &thread->nodes[i];
        if (is_counted_site(thread, i)) {
            NodeState *parent = state_of(placement, node->parent);
            placement->next_counted[i] = parent->first_counted;
            parent->first_counted = i;
            placement->is_bare[i] = placement->is_bare[node->target] = true;
        }
    }
}

static void read_nodes(Placement *placement)
{
    const FileThread *thread = placement->thread;
    for (uint32_t i = 1; i < thread->node_count; i++) {
        const ProfileNode *node = &thread->nodes[i];
        placement->is_bare[node->parent] = false;
        if (is_counted_site(thread, i) || (placement->is_bare[i] && !node->calls))
            continue;
        placement->is_bare[node->target] = false;
        NodeState *target = state_of(placement, node->target);
        target->calls += node->calls;
        if (node->target != i && node_is_entrance(thread, i)) {
            state_of(placement, i)->next_entrance = target->next_entrance;
            target->next_entrance = i;
        }
    }
    for (uint32_t i = 1; i < thread->node_count; i++) {
        if (!has_kind(peek(placement, i)->callee, KIND_REGION))
            continue;
        NodeState *region = state_of(placement, i);
        const NodeState *parent = state_of(placement, thread->nodes[i].parent);
        region->repeats_parent = has_kind(parent->callee, KIND_FUNCTION) &&
                                 region->calls == parent->calls &&
                                 is_named_after(region->callee.function, parent->callee.function);
        if (region->repeats_parent)
            region->callee = parent->callee;
    }
}

// The caller's path, extended by the functions that were inlined at its instruction. One that is on
// the path already is passed over, so that the callees stay beneath all their callers; only its own
// time goes back to that ancestor.
static CallPath *below_inlined(Profile *profile, Caller caller, bool for_own_time)
{
    Function *const *inlined = catalog_inlined_at(profile, caller.at);
    CallPath *path = caller.path;
    for (size_t i = 0; path->function->kind == KIND_REGION && inlined[i]; i++)
        if (is_named_after(path->function, inlined[i])) {
            inlined += i + 1;
            break;
        }
    for (; *inlined; inlined++) {
        if (*inlined == path->function || instruction_is_in(caller.at, *inlined))
            continue;
        CallPath *child = tree_child(profile, path, *inlined);
        if (child && !child->recurses_to)
            path = child;
        else if (child && for_own_time && !inlined[1])
            path = child->recurses_to;
    }
    return path;
}

static Place enter(Profile *profile, Caller caller, Callee callee)
{
    // A region is its function's, whatever was inlined where it begins.
    CallPath *base = has_kind(callee, KIND_REGION) || !callee.function
                         ? caller.path
                         : below_inlined(profile, caller, false);
    if (base->function == callee.function && callee.symbol) {
        // Where only the start of a function was inlined, the call of the rest is the one counted.
        if (base != caller.path && symbol_is_part(callee.symbol))
            return (Place){.counted = base, .path = base};
        if (caller.symbol && symbols_call_continues(caller.symbol, callee.symbol))
            return (Place){.path = base};
    }
    CallPath *path = tree_child(profile, base, callee.function);
    return (Place){.counted = path, .path = !path ? base : path->recurses_to ?: path};
}

static Place enter_node(const Placement *placement, Caller caller, uint32_t path)
{
    const NodeState *state = state_of(placement, path);
    if (state->repeats_parent)
        return (Place){.path = caller.path};
    if (path && placement->thread->nodes[path].flags & NODE_FOLDED)
        caller = (Caller){.path = placement->profile->root};
    return enter(placement->profile, caller, state->callee);
}

// The call instruction of a site, if it lies in the function of this path.
static Instruction *call_within(const Placement *placement, uint32_t site, const CallPath *path)
{
    const ProfileNode *node = &placement->thread->nodes[site];
    if (site == node_target(placement->thread, site))
        return NULL;
    while (path->function->kind == KIND_REGION)
        path = path->parent;
    Instruction *call = catalog_instruction(placement->mapped, node->module, node->address);
    return instruction_is_in(call, path->function) ? call : NULL;
}

// Enters the nodes below `hooked`, down to `node`, whose frames are not on the stack.
static Caller pass_tail_calls(const Placement *placement, Caller caller, uint32_t hooked,
                              uint32_t node)
{
    uint32_t chain[MOST_TAIL_CALLS];
    size_t count = 0;
    for (; node > hooked && count < MOST_TAIL_CALLS; node = placement->thread->nodes[node].parent)
        chain[count++] = node;
    while (node == hooked && count-- > 0)
        caller = (Caller){.path = enter_node(placement, caller, chain[count]).path,
                          .symbol = state_of(placement, chain[count])->callee.symbol};
    return caller;
}

static void place_hooked_frame(Placement *placement, const ProfileStack *stack, Frame *frame)
{
    const FileThread *thread = placement->thread;
    uint32_t target = node_target(thread, stack->node);
    Caller caller = pass_tail_calls(placement, frame->as_caller, frame->hooked,
                                    thread->nodes[stack->node].parent);
    caller.at = caller.at ?: call_within(placement, stack->node, caller.path);
    frame->hooked = target;
    frame->callee = state_of(placement, target)->callee;
    frame->place = enter_node(placement, caller, target);
    bool is_region = thread->nodes[target].kind == NODE_REGION;
    frame->as_caller =
        (Caller){frame->place.path, frame->callee.symbol, is_region ? caller.at : NULL};
    if (frame->callee.function && node_is_wrapped(thread, target))
        catalog_set_library(placement->mapped, frame->callee.function, stack->module);
}

// A wrapper's quick path has no node on the stack. Its time is that call's all the same.
static Function *wrapped_namesake(Placement *placement, Function *library_function)
{
    if (!placement->wrapped) {
        placement->wrapped = g_hash_table_new(g_str_hash, g_str_equal);
        for (uint32_t i = 1; i < placement->thread->node_count; i++) {
            Function *function = peek(placement, i)->callee.function;
            if (function && node_is_wrapped(placement->thread, i))
                g_hash_table_insert(placement->wrapped, (char *)function->name, function);
        }
    }
    return g_hash_table_lookup(placement->wrapped, library_function->name) ?: library_function;
}

static void place_plain_frame(Placement *placement, const ProfileStack *stack, Frame *frame)
{
    Profile *profile = placement->profile;
    Caller caller = frame->as_caller;
    frame->callee = catalog_frame(placement->mapped, stack);
    if (!frame->callee.function)
        return;
    if (has_kind(frame->callee, KIND_LIBRARY))
        frame->callee.function = wrapped_namesake(placement, frame->callee.function);
    if (stack->flags & STACK_GAP) {
        Callee gap = {.function = catalog_row(profile, KIND_UNPLACED, "(unknown callers)")};
        caller = (Caller){.path = enter(profile, caller, gap).path};
    }
    frame->place = enter(profile, caller, frame->callee);
    frame->as_caller = (Caller){frame->place.path, frame->callee.symbol, NULL};
    // A library is passed over like an inlined function, and also where it only starts a thread.
    bool recurs = frame->place.counted != frame->place.path;
    bool starts = caller.path == profile->root && function_is_whole_library(frame->callee.function);
    if (!frame->callee.function->module && (recurs || starts))
        frame->as_caller = caller;
}

static bool follows_plain_frame(const Placement *placement, uint32_t index)
{
    const ProfileStack *stacks = placement->thread->stacks;
    return stacks[index].parent && stacks[stacks[index].parent].node == PROFILE_NONE;
}

static void place_frame(Placement *placement, uint32_t index)
{
    const ProfileStack *stack = &placement->thread->stacks[index];
    Frame *frames = placement->frames, *frame = &frames[index];
    *frame = (Frame){.place.path = frames[stack->parent].place.path,
                     .as_caller = frames[stack->parent].as_caller,
                     .hooked = frames[stack->parent].hooked,
                     .is_astray = frames[stack->parent].is_astray};
    frame->is_astray |= stack->flags & STACK_GAP &&
                        (stack->node == PROFILE_NONE || follows_plain_frame(placement, index));
    if (stack->flags & STACK_PROFILER || stack->node == 0)
        return;
    if (stack->node == PROFILE_NONE)
        place_plain_frame(placement, stack, frame);
    else
        place_hooked_frame(placement, stack, frame);
    Function *function = frame->callee.function;
    if (!function || !function->module)
        return;
    Instruction *at = catalog_instruction(placement->mapped, stack->module, stack->address);
    if (instruction_is_in(at, function))
        frame->as_caller.at = at;
    if (frame->place.counted && frame->place.counted->recurses_to)
        for (frame->reentered = stack->parent;
             frame->reentered && frames[frame->reentered].callee.function != function;)
            frame->reentered = placement->thread->stacks[frame->reentered].parent;
}

static void add_sighting(Placement *placement, uint32_t *list, Place place)
{
    Sighting sighting = {place, *list};
    *list = g_array_append_val(placement->sightings, sighting)->len;
}

// A frame weighs the time for which it was the innermost one of its function.
static void collect_sightings(Placement *placement, const GArray *shares)
{
    const FileThread *thread = placement->thread;
    g_autofree uint64_t *beneath_ns = g_new0(uint64_t, thread->stack_count);
    for (unsigned i = 0; i < shares->len; i++) {
        const Share *share = &g_array_index(shares, Share, i);
        if (share->of_stack)
            beneath_ns[share->index] += share->ns;
    }
    for (uint32_t i = thread->stack_count; --i > 0;) {
        Frame *frame = &placement->frames[i];
        beneath_ns[thread->stacks[i].parent] += beneath_ns[i];
        placement->frames[frame->reentered].place.weight -= beneath_ns[i];
        frame->place.weight += beneath_ns[i] + 1;
        uint32_t node = thread->stacks[i].node;
        if (node != PROFILE_NONE && !frame->is_astray && follows_plain_frame(placement, i))
            state_of(placement, node)->is_seen_indirectly = true;
        if (node == PROFILE_NONE)
            node = find_counted_site(placement, frame->hooked, callee_code(frame->callee));
        if (!node || !frame->callee.function)
            continue;
        NodeState *state = state_of(placement, node);
        add_sighting(placement, frame->is_astray ? &state->stray_sightings : &state->sightings,
                     frame->place);
    }
}

static Place *place_at(const Placement *placement, uint32_t position)
{
    return &g_array_index(placement->places, Place, position);
}

// Appends a list's places to those that are being collected.
static void add_listed(Placement *placement, uint32_t list)
{
    while (list) {
        const Sighting *sighting = &g_array_index(placement->sightings, Sighting, list - 1);
        g_array_append_vals(placement->places, &sighting->place, 1);
        list = sighting->next;
    }
}

static int by_path(const void *a, const void *b)
{
    const Place *one = a, *other = b;
    if (one->path != other->path)
        return one->path->index < other->path->index ? -1 : 1;
    int64_t first = one->counted ? (int64_t)one->counted->index : -1;
    int64_t second = other->counted ? (int64_t)other->counted->index : -1;
    return (first > second) - (first < second);
}

static int by_falling_calls(const void *a, const void *b)
{
    const Place *one = a, *other = b;
    return (one->calls < other->calls) - (one->calls > other->calls) ?: by_path(a, b);
}

// Makes a range of the places from `first` on, in which those that are alike are one.
static PlaceRange join_places(Placement *placement, uint32_t first)
{
    Place *places = place_at(placement, first);
    uint32_t all = placement->places->len - first, kept = 0;
    if (all > 1)
        qsort(places, all, sizeof *places, by_path);
    for (uint32_t i = 0; i < all; i++) {
        if (kept && by_path(&places[kept - 1], &places[i]) == 0) {
            places[kept - 1].calls += places[i].calls;
            places[kept - 1].weight += places[i].weight;
        } else {
            places[kept++] = places[i];
        }
    }
    g_array_set_size(placement->places, first + kept);
    return (PlaceRange){first, kept, false};
}

// Adds where a site's calls would be if the parent made them alike on each of its paths.
static void add_guesses(Placement *placement, uint32_t site, bool only_direct)
{
    const ProfileNode *node = &placement->thread->nodes[site];
    const NodeState *parent = state_of(placement, node->parent);
    uint32_t count = MIN(parent->of_path.count, MOST_GUESSED_PATHS);
    uint64_t parent_calls = 0;
    for (uint32_t i = 0; i < count; i++)
        parent_calls += place_at(placement, parent->of_path.first + i)->calls;
    for (uint32_t i = 0; i < count; i++) {
        Place from = *place_at(placement, parent->of_path.first + i);
        Caller caller = {from.path, parent->callee.symbol, call_within(placement, site, from.path)};
        if ((only_direct && !caller.at) ||
            (i > 0 && !proportion(node->calls, from.calls, parent_calls)))
            return;
        Place place = enter_node(placement, caller, node->target);
        place.weight = proportion(GUESS_WEIGHT_NS, from.calls, parent_calls) + 1;
        g_array_append_val(placement->places, place);
    }
}

static void divide_calls(Placement *placement, uint32_t site, uint64_t calls, uint32_t first,
                         bool doubtful)
{
    const ProfileNode *node = &placement->thread->nodes[site];
    PlaceRange range = join_places(placement, first);
    PlaceRange parent = state_of(placement, node->parent)->of_path;
    Split split = {.amount = calls};
    for (uint32_t i = first; i < first + range.count; i++)
        split.weight += place_at(placement, i)->weight;
    for (uint32_t i = first; i < first + range.count; i++)
        place_at(placement, i)->calls = split_take(&split, place_at(placement, i)->weight);
    bool is_folded = placement->thread->nodes[node->target].flags & NODE_FOLDED;
    range.estimated =
        !is_folded && (doubtful || range.count > 1 || parent.count > 1 || parent.estimated);
    state_of(placement, site)->of_calls = range;
}

// A walk that lost its way tells who made a site's calls only where nothing else does.
static void add_last_resort(Placement *placement, uint32_t site, uint32_t first)
{
    if (placement->places->len == first)
        add_listed(placement, state_of(placement, site)->stray_sightings);
    if (placement->places->len == first)
        add_guesses(placement, site, false);
}

// Only stacks can show the way from the parent to a site that it reaches through other functions.
static void place_hooked_site(Placement *placement, uint32_t site)
{
    uint32_t first = placement->places->len;
    add_listed(placement, state_of(placement, site)->sightings);
    const NodeState *state = state_of(placement, site);
    if (!state->is_seen_indirectly && (state->sightings || state->stray_sightings))
        add_guesses(placement, site, true);
    add_last_resort(placement, site, first);
    divide_calls(placement, site, placement->thread->nodes[site].calls, first, false);
}

// A caller that a counted function may have had beneath one parent.
typedef struct {
    const KnownCaller *known;
    const Symbol *symbol;
    PlaceRange places;
    double calls; // those that its rate predicts; negative if it has none
} Suspect;

static void place_counted_site(Placement *placement, uint32_t site);

// `caller` is a counted site beside `site`.
static void suspect_sibling(Placement *placement, uint32_t site, uint32_t caller,
                            KnownCallers calls, bool certain, GArray *suspects)
{
    const NodeState *state = state_of(placement, caller);
    if (!caller || caller == site || calls.first == calls.end || calls.first->is_certain != certain)
        return;
    place_counted_site(placement, caller);
    const Symbol *symbol =
        state_of(placement, placement->thread->nodes[caller].target)->callee.symbol;
    for (const KnownCaller *known = calls.first; state->progress == PLACED && known < calls.end;
         known++) {
        double predicted = known->per_call > 0 ? known->per_call * (double)state->alike_calls : -1;
        g_array_append_vals(suspects, &(Suspect){known, symbol, state->of_calls, predicted}, 1);
    }
}

static void add_suspects(Placement *placement, uint32_t site, bool certain, GArray *suspects)
{
    const ProfileNode *nodes = placement->thread->nodes;
    uint32_t parent = nodes[site].parent;
    Callee callee = state_of(placement, nodes[site].target)->callee;
    Callee of_parent = state_of(placement, node_function(placement->thread, parent))->callee;
    // The parent may be in the middle of a loop, so it has no rate.
    KnownCallers direct = callers_with_code(placement->callers, callee, callee_code(of_parent));
    for (const KnownCaller *known = direct.first; certain && known < direct.end; known++)
        if (known->is_certain)
            g_array_append_vals(
                suspects,
                &(Suspect){known, of_parent.symbol, state_of(placement, parent)->of_path, -1}, 1);

    // Either list may have thousands, so the shorter one is gone through.
    KnownCallers all = callers_of(placement->callers, callee);
    if (all.end - all.first < state_of(placement, parent)->counted_sites) {
        for (const KnownCaller *known = all.first; known < all.end; known++)
            suspect_sibling(placement, site, find_counted_site(placement, parent, known->code),
                            (KnownCallers){known, known + 1}, certain, suspects);
        return;
    }
    for (uint32_t other = state_of(placement, parent)->first_counted; other;
         other = placement->next_counted[other]) {
        const void *code = callee_code(state_of(placement, nodes[other].target)->callee);
        suspect_sibling(placement, site, other, callers_with_code(placement->callers, callee, code),
                        certain, suspects);
    }
}

// Gives the suspects without a rate what the others leave. Returns the sum of all their calls.
static double share_remainder(GArray *suspects, double calls, bool *rates_explain_all)
{
    Suspect *first = (void *)suspects->data, *end = first + suspects->len;
    double predicted = 0, seen = 0;
    for (const Suspect *suspect = first; suspect < end; suspect++) {
        predicted += MAX(suspect->calls, 0);
        seen += suspect->calls < 0 ? (double)suspect->known->calls : 0;
    }
    *rates_explain_all = fabs(predicted - calls) <= RATE_TOLERANCE * calls;
    double remainder = seen > 0 ? MAX(calls - predicted, 1) : 0;
    for (Suspect *suspect = first; suspect < end; suspect++)
        if (suspect->calls < 0)
            suspect->calls = seen > 0 ? remainder * (double)suspect->known->calls / seen : 0;
    return predicted + remainder;
}

// Adds the places beneath a caller's own, leaving out those that would get hardly any calls.
static void add_beneath(Placement *placement, uint32_t site, const Suspect *suspect, double share,
                        double weight_ns)
{
    Places from = {place_at(placement, suspect->places.first), suspect->places.count, false};
    double all = (double)places_weight(from);
    for (uint32_t i = 0; i < from.count; i++) {
        from.places = place_at(placement, suspect->places.first);
        double part = share * (double)place_weight(from, i) / all;
        if (part < LEAST_GUESSED_SHARE ||
            part * (double)state_of(placement, site)->alike_calls < 0.5)
            continue;
        Caller caller = {from.places[i].path, suspect->symbol, suspect->known->at};
        Place place = enter_node(placement, caller, placement->thread->nodes[site].target);
        place.weight = (uint64_t)(part * weight_ns) + 1;
        g_array_append_val(placement->places, place);
    }
}

// Stacks fold a recursion, so only the first calls tell how many of its calls it makes itself.
static uint64_t recursive_calls(Placement *placement, uint32_t site)
{
    Callee callee = state_of(placement, placement->thread->nodes[site].target)->callee;
    KnownCallers itself = callers_with_code(placement->callers, callee, callee_code(callee));
    double share = 0;
    for (const KnownCaller *known = itself.first; known < itself.end; known++)
        share += known->is_certain ? known->per_call : 0;
    uint64_t calls = state_of(placement, site)->alike_calls;
    return share >= 1 ? calls : nearest_whole(share * (double)calls);
}

static void add_recursion(Placement *placement, uint32_t site, uint64_t calls)
{
    uint32_t target = placement->thread->nodes[site].target;
    PlaceRange *range = &state_of(placement, site)->of_calls;
    const Place *most = place_at(placement, range->first);
    for (uint32_t i = range->first; i < range->first + range->count; i++)
        most = place_at(placement, i)->weight > most->weight ? place_at(placement, i) : most;
    Place place = enter_node(placement, (Caller){.path = most->path}, target);
    place.calls = calls;
    g_array_append_val(placement->places, place);
    range->count++;
    range->estimated = true;
}

// Its callers are taken to go on calling it as they began, while there were hooks. Where that
// explains its count, the samples add little; where not, they soon outweigh it.
static void place_counted_site(Placement *placement, uint32_t site)
{
    NodeState *state = state_of(placement, site);
    if (state->progress != UNPLACED || placement->nesting == DEEPEST_NESTING)
        return;
    state->progress = BEING_PLACED;
    placement->nesting++;
    g_autoptr(GArray) suspects = g_array_sized_new(FALSE, FALSE, sizeof(Suspect), 8);
    add_suspects(placement, site, true, suspects);
    if (!suspects->len && !state->sightings)
        add_suspects(placement, site, false, suspects);
    placement->nesting--;

    uint64_t recursive = recursive_calls(placement, site), calls = state->alike_calls - recursive;
    uint32_t first = placement->places->len;
    bool is_explained;
    double all = share_remainder(suspects, (double)calls, &is_explained);
    for (unsigned i = 0; all > 0 && i < suspects->len; i++) {
        const Suspect *suspect = &g_array_index(suspects, Suspect, i);
        add_beneath(placement, site, suspect, suspect->calls / all,
                    is_explained ? EXPLAINED_WEIGHT_NS : RATES_WEIGHT_NS);
    }
    add_listed(placement, state->sightings);
    add_last_resort(placement, site, first);
    divide_calls(placement, site, calls, first,
                 state_of(placement, placement->thread->nodes[site].parent)->counted_sites > 1);
    if (recursive)
        add_recursion(placement, site, recursive);
    state->progress = PLACED;
}

static void place_path(Placement *placement, uint32_t path)
{
    const ProfileNode *node = &placement->thread->nodes[path];
    NodeState *state = state_of(placement, path);
    if (node->calls || state->sightings || !state->next_entrance)
        place_hooked_site(placement, path);
    for (uint32_t site = state->next_entrance; site; site = peek(placement, site)->next_entrance)
        place_hooked_site(placement, site);
    uint32_t first = placement->places->len;
    bool estimated = false;
    for (uint32_t site = path; site; site = peek(placement, site)->next_entrance) {
        PlaceRange range = peek(placement, site)->of_calls;
        estimated |= range.estimated;
        for (uint32_t i = range.first; i < range.first + range.count; i++) {
            Place place = {.path = place_at(placement, i)->path,
                           .calls = place_at(placement, i)->calls};
            g_array_append_val(placement->places, place);
        }
    }
    state->of_path = join_places(placement, first);
    state->of_path.estimated = estimated;
    if (state->of_path.count > 1)
        qsort(place_at(placement, first), state->of_path.count, sizeof(Place), by_falling_calls);
}

static void place_nodes(Placement *placement)
{
    const FileThread *thread = placement->thread;
    g_array_append_vals(placement->places, &(Place){.path = placement->profile->root}, 1);
    state_of(placement, 0)->of_path = (PlaceRange){.count = 1};
    for (uint32_t i = 1; i < thread->node_count; i++) {
        if (is_counted_site(thread, i) || (placement->is_bare[i] && !peek(placement, i)->sightings))
            continue;
        if (thread->nodes[i].target == i)
            place_path(placement, i);
        else if (!node_is_entrance(thread, i))
            place_hooked_site(placement, i);
    }
}

void placement_add_counted(Placement *placement, bool all, UnplacedCalls *take_rest, void *data)
{
    const FileThread *thread = placement->thread;
    for (uint32_t i = 1; i < thread->node_count; i++) {
        if (!is_counted_site(thread, i))
            continue;
        // Only its caller tells whether a call that may go on with another is to be counted.
        if (!all && !peek(placement, i)->sightings && !callee_of_site(placement, i).may_continue)
            continue;
        index_counted_sites(placement, thread->nodes[i].parent);
        if (peek(placement, i)->stands_for_alike)
            place_counted_site(placement, i);
    }
    for (uint32_t i = 1; !all && i < thread->node_count; i++) {
        const NodeState *state = peek(placement, i);
        if (!is_counted_site(thread, i) || state->progress == PLACED)
            continue;
        const NodeState *parent = peek(placement, thread->nodes[i].parent);
        const Function *function = callee_of_site(placement, i).function;
        if (function)
            take_rest(place_at(placement, parent->of_path.first)->path, function,
                      parent->counted_sites ? state->alike_calls : thread->nodes[i].calls, data);
    }
}

Placement *placement_new(const MappedFile *mapped, Callers *callers, const FileThread *thread,
                         const Shares *shares)
{
    Placement *placement = g_new(Placement, 1);
    *placement = (Placement){
        .mapped = mapped,
        .profile = mapped->profile,
        .callers = callers,
        .thread = thread,
        .nodes = g_new(Sparse, 1),
        .next_counted = g_new(uint32_t, thread->node_count),
        .is_bare = g_new0(bool, thread->node_count),
        .frames = g_new(Frame, thread->stack_count),
        .sightings = g_array_sized_new(FALSE, FALSE, sizeof(Sighting), thread->stack_count),
        .places = g_array_sized_new(FALSE, FALSE, sizeof(Place), thread->node_count),
    };
    *placement->nodes = sparse_new(thread->node_count, sizeof(NodeState));
    CallPath *root = mapped->profile->root;
    placement->frames[0] = (Frame){.place.path = root, .as_caller.path = root};
    find_bare_nodes(placement);
    read_nodes(placement);
    for (uint32_t i = 1; i < thread->stack_count; i++)
        place_frame(placement, i);
    // Other chunks may name a stack that has no time, and no path can be added after the merge.
    for (uint32_t i = 1; !mapped->profile->internals->merged && i < thread->stack_count; i++)
        placement_of_stack(placement, i);
    collect_sightings(placement, shares->shares);
    place_nodes(placement);
    return placement;
}

void placement_free(Placement *placement)
{
    pair_map_clear(&placement->counted, NULL);
    g_clear_pointer(&placement->wrapped, g_hash_table_unref);
    g_array_unref(placement->sightings);
    g_array_unref(placement->places);
    sparse_clear(placement->nodes);
    g_free(placement->nodes);
    g_free(placement->next_counted);
    g_free(placement->is_bare);
    g_free(placement->frames);
    g_free(placement);
}

static Places places_in(const Placement *placement, PlaceRange range)
{
    return (Places){place_at(placement, range.first), range.count, range.estimated};
}

Places placement_of_calls(const Placement *placement, uint32_t node)
{
    return places_in(placement, peek(placement, node)->of_calls);
}

Places placement_of_node(const Placement *placement, uint32_t node)
{
    const NodeState *state = peek(placement, node);
    if (state->of_path.count)
        return places_in(placement, state->of_path);
    if (state->of_calls.count)
        return places_in(placement, state->of_calls);
    return places_in(placement, peek(placement, placement->thread->nodes[node].parent)->of_path);
}

CallPath *placement_of_stack(const Placement *placement, uint32_t stack)
{
    const Frame *frame = &placement->frames[stack];
    if (frame->place.path != frame->as_caller.path)
        return frame->place.path;
    return below_inlined(placement->profile, frame->as_caller, true);
}

CallPath *placement_of_frame(const Placement *placement, uint32_t stack)
{
    return placement->frames[stack].place.path;
}

uint32_t placement_reentered_frame(const Placement *placement, uint32_t stack)
{
    return placement->frames[stack].reentered;
}
