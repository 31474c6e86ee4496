#include "runtime/sources/job/places.h"

#include <string.h>

MpiPlace *places_add(MpiPlaces *places, Arena *arena, Node *node, ProfileMpiRole role)
{
    MpiPlace *place = arena_allocate(arena, sizeof *place);
    if (!place)
        return NULL;
    place->node = node;
    place->bytes_out = values_cell(arena, &node->values, &metric_bytes_out);
    place->bytes_in = values_cell(arena, &node->values, &metric_bytes_in);
    if (!place->bytes_out || !place->bytes_in)
        return NULL;
    place->role = role;
    place->reads_clock = strcmp(node->callee.name, "MPI_Wtime") == 0;
    place->next = places->first;
    __atomic_store_n(&places->first, place, __ATOMIC_RELEASE);
    return node->attached = place;
}

static void write_place(Output *output, const MpiPlace *place)
{
    for (unsigned i = 0; place->classes && i < SIZE_CLASSES; i++) {
        const SizeClass *class = &place->classes[i];
        if (!class->messages && !class->timed_calls)
            continue;
        ProfileMpiSizes record = {
            .node = place->node->entry.index,
            .role = place->role,
            .size_class = i,
            .messages = class->messages,
            .bytes = class->bytes,
            .timed_calls = class->timed_calls,
            .timed_ns = output_ticks_to_ns(output, class->ticks),
            .shortest_ns = output_ticks_to_ns(output, class->shortest_ticks),
            .peer = job_has_peer(place->peer) ? place->peer - 1 : PROFILE_NONE,
            .tag = place->tag,
        };
        output_write(output, &record, sizeof record);
    }
}

void places_write(Output *output, const MpiPlaces *places)
{
    output_begin_chunk(output, CHUNK_MPI_SIZES, sizeof(ProfileMpiSizes));
    for (const MpiPlace *place = __atomic_load_n(&places->first, __ATOMIC_ACQUIRE); place;
         place = place->next)
        write_place(output, place);
    output_end_chunk(output);
}
