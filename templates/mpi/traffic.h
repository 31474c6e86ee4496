// How many bytes a call moves. TRAFFIC_name takes the call's arguments, and serves MPI_Name with
// its nonblocking, persistent and large-count forms. It is used only after a call has succeeded,
// and must not look at arguments that the standard lets be garbage on this rank. STATUS is the
// call's status, or NULL if it has none.
//
// A collective sends what its send buffer holds and receives what its receive buffer holds,
// whatever route the MPI takes; MPI_IN_PLACE counts like the buffer that it stands for.
#pragma once

#include "peers.h"

typedef ProfwrapTraffic traffic;

#ifdef OWN_MPI_Type_size

static uint64_t ask_size(MPI_Datatype type)
{
#ifdef OWN_MPI_Type_size_x
    MPI_Count size = 0;
    OWN_MPI_Type_size_x(type, &size);
#else
    int size = 0;
    OWN_MPI_Type_size(type, &size);
#endif
    return size > 0 ? size : 0;
}

static inline uint64_t bytes(int64_t count, MPI_Datatype type)
{
    if (count <= 0)
        return 0;
#ifdef MPI_DOUBLE
    // The usual ones need no call.
    if (type == MPI_DOUBLE)
        return count * sizeof(double);
    if (type == MPI_INT)
        return count * sizeof(int);
    if (type == MPI_BYTE || type == MPI_CHAR)
        return count;
#endif
    return count * ask_size(type);
}

// Point to point. MPI_PROC_NULL is negative in every MPI.

// Inlined, since copying a structure that was just filled in stalls the processor.
ALWAYS_INLINE traffic message(int64_t count, MPI_Datatype type, int to, int tag, MPI_Comm comm)
{
    if (to < 0)
        return (traffic){0};
    return (traffic){.sent = bytes(count, type), .to = peer_of(comm, to), .tag = tag};
}

// Adds a receive whose size the status tells: `status`, or else that of its completion.
ALWAYS_INLINE traffic with_receipt(traffic sent, int from, MPI_Comm comm, const MPI_Status *status)
{
    sent.in_status = true;
    if (status)
        from = SOURCE_IN(status);
    if (!status && comm == MPI_COMM_WORLD)
        sent.from = PEER_IN_STATUS;
    else if (from >= 0)
        sent.from = peer_of(comm, from);
    else if (!status)
        sent.from = PEER_UNKNOWN;
    return sent;
}

// Adds a receive that is taken to fill its buffer.
ALWAYS_INLINE traffic with_room(traffic sent, uint64_t room, int from, int tag, MPI_Comm comm)
{
    sent.received = room;
    sent.from = from < 0 ? PEER_UNKNOWN : peer_of(comm, from);
    sent.received_tag = tag;
    return sent;
}

#define NOTHING ((traffic){0})
#define TRAFFIC_send(data, count, type, to, tag, comm, ...) message(count, type, to, tag, comm)
#define TRAFFIC_bsend TRAFFIC_send
#define TRAFFIC_rsend TRAFFIC_send
#define TRAFFIC_ssend TRAFFIC_send
#define TRAFFIC_psend(data, parts, count, type, to, tag, comm, ...)                                \
    message((int64_t)parts *count, type, to, tag, comm)
#define TRAFFIC_recv(data, count, type, from, tag, comm, ...)                                      \
    with_receipt(NOTHING, from, comm, STATUS)
#define TRAFFIC_mrecv(...) ((traffic){.in_status = true, .from = PEER_UNKNOWN})
#define TRAFFIC_precv(data, parts, count, type, from, tag, comm, ...)                              \
    (from < 0 ? NOTHING : with_room(NOTHING, bytes((int64_t)parts * count, type), from, tag, comm))
// MPICH leaves the status of an MPI_Isendrecv empty, so that counts the size of its buffer.
#define TRAFFIC_sendrecv(out, count, type, to, tag, in, in_count, in_type, from, in_tag, comm,       \
                         ...)                                                                        \
    (STATUS                  ? with_receipt(message(count, type, to, tag, comm), from, comm, STATUS) \
     : from == MPI_PROC_NULL ? message(count, type, to, tag, comm)                                   \
                             : with_room(message(count, type, to, tag, comm),                        \
                                         bytes(in_count, in_type), from, in_tag, comm))
#define TRAFFIC_sendrecv_replace(data, count, type, to, tag, from, in_tag, comm, ...)              \
    TRAFFIC_sendrecv(data, count, type, to, tag, data, count, type, from, in_tag, comm)

// Collectives.
#if defined OWN_MPI_Comm_test_inter && defined MPI_IN_PLACE

// Elements for each of several ranks: the same number, or from an array of int or MPI_Count.
typedef struct {
    int64_t count;
    const void *counts;
    size_t count_size;
    MPI_Datatype type;
    const MPI_Datatype *types;
} Blocks;

#define SAME(number, datatype) (&(Blocks){.count = number, .type = datatype})
#define VARIED(array, datatype)                                                                    \
    (&(Blocks){.counts = array, .count_size = sizeof *array, .type = datatype})
#define TYPED(array, datatypes)                                                                    \
    (&(Blocks){.counts = array, .count_size = sizeof *array, .types = datatypes})

static int64_t block_count(const Blocks *blocks, int rank)
{
    if (!blocks->counts)
        return blocks->count;
    return blocks->count_size == sizeof(int) ? ((const int *)blocks->counts)[rank]
                                             : ((const int64_t *)blocks->counts)[rank];
}

static uint64_t one_block(const Blocks *blocks, int rank)
{
    return bytes(block_count(blocks, rank), blocks->types ? blocks->types[rank] : blocks->type);
}

static uint64_t all_blocks(const Blocks *blocks, int ranks)
{
    if (!blocks->count_size)
        return bytes(blocks->count * ranks, blocks->type);
    uint64_t sum = 0;
    for (int rank = 0; rank < ranks; rank++)
        sum += blocks->types ? one_block(blocks, rank) : block_count(blocks, rank);
    return blocks->types ? sum : bytes(sum, blocks->type);
}

typedef struct {
    int rank, size;
    int partners; // the size of the group on the other side; the same, within one group
    int is_inter;
} Place;

static Place place_in(MPI_Comm comm)
{
    Place place = {0};
    OWN_MPI_Comm_test_inter(comm, &place.is_inter);
    OWN_MPI_Comm_rank(comm, &place.rank);
    OWN_MPI_Comm_size(comm, &place.size);
    place.partners = place.size;
    if (place.is_inter)
        OWN_MPI_Comm_remote_size(comm, &place.partners);
    return place;
}

static traffic both(uint64_t sent, uint64_t received)
{
    return (traffic){.sent = sent, .received = received};
}

static traffic reversed(traffic forward)
{
    return both(forward.received, forward.sent);
}

static bool is_root(Place place, int root)
{
    return place.is_inter ? root == MPI_ROOT : root == place.rank;
}

static traffic broadcast(int64_t count, MPI_Datatype type, int root, MPI_Comm comm)
{
    if (is_root(place_in(comm), root))
        return both(bytes(count, type), 0);
    return both(0, root < 0 ? 0 : bytes(count, type));
}

static traffic reduction(int64_t count, MPI_Datatype type, int root, MPI_Comm comm)
{
    return both(root < 0 ? 0 : bytes(count, type),
                is_root(place_in(comm), root) ? bytes(count, type) : 0);
}

// Each rank's `data` goes to the root, which has `all`.
static traffic gathering(const void *data, const Blocks *own, const Blocks *all, int root,
                         MPI_Comm comm)
{
    Place place = place_in(comm);
    return both(root < 0 ? 0 : one_block(data == MPI_IN_PLACE ? all : own, place.rank),
                is_root(place, root) ? all_blocks(all, place.partners) : 0);
}

static traffic all_gathering(const void *data, const Blocks *own, const Blocks *all, MPI_Comm comm)
{
    Place place = place_in(comm);
    return both(one_block(data == MPI_IN_PLACE ? all : own, place.rank),
                all_blocks(all, place.partners));
}

static traffic exchange(const void *data, const Blocks *out, const Blocks *in, MPI_Comm comm)
{
    int partners = place_in(comm).partners;
    return both(all_blocks(data == MPI_IN_PLACE ? in : out, partners), all_blocks(in, partners));
}

static traffic scattered_reduction(const Blocks *blocks, MPI_Comm comm)
{
    Place place = place_in(comm);
    return both(all_blocks(blocks, place.size), one_block(blocks, place.rank));
}

static traffic both_ways(uint64_t size)
{
    return both(size, size);
}

// For a collective that no rank can leave before all have entered it.
ALWAYS_INLINE traffic joining(traffic moved, MPI_Comm comm)
{
    Place place = comm == MPI_COMM_WORLD ? (Place){.size = EVERY_RANK} : place_in(comm);
    moved.ranks_joined = place.is_inter ? 0 : place.size;
    return moved;
}

// clang-format off
#define TRAFFIC_barrier(comm, ...) joining(NOTHING, comm)
#define TRAFFIC_bcast(data, count, type, root, comm, ...) broadcast(count, type, root, comm)
#define TRAFFIC_reduce(out, in, count, type, op, root, comm, ...) reduction(count, type, root, comm)
#define TRAFFIC_allreduce(out, in, count, type, op, comm, ...) \
    joining(both_ways(bytes(count, type)), comm)
#define TRAFFIC_scan(out, in, count, type, ...) both_ways(bytes(count, type))
#define TRAFFIC_exscan(out, in, count, type, op, comm, ...) \
    both(bytes(count, type), place_in(comm).rank ? bytes(count, type) : 0)
#define TRAFFIC_reduce_scatter(out, in, counts, type, op, comm, ...) \
    scattered_reduction(VARIED(counts, type), comm)
#define TRAFFIC_reduce_scatter_block(out, in, count, type, op, comm, ...) \
    scattered_reduction(SAME(count, type), comm)
#define TRAFFIC_gather(out, count, type, in, in_count, in_type, root, comm, ...) \
    gathering(out, SAME(count, type), SAME(in_count, in_type), root, comm)
#define TRAFFIC_gatherv(out, count, type, in, in_counts, in_at, in_type, root, comm, ...) \
    gathering(out, SAME(count, type), VARIED(in_counts, in_type), root, comm)
#define TRAFFIC_scatter(out, count, type, in, in_count, in_type, root, comm, ...) \
    reversed(gathering(in, SAME(in_count, in_type), SAME(count, type), root, comm))
#define TRAFFIC_scatterv(out, counts, at, type, in, in_count, in_type, root, comm, ...) \
    reversed(gathering(in, SAME(in_count, in_type), VARIED(counts, type), root, comm))
#define TRAFFIC_allgather(out, count, type, in, in_count, in_type, comm, ...) \
    joining(all_gathering(out, SAME(count, type), SAME(in_count, in_type), comm), comm)
#define TRAFFIC_allgatherv(out, count, type, in, in_counts, in_at, in_type, comm, ...) \
    joining(all_gathering(out, SAME(count, type), VARIED(in_counts, in_type), comm), comm)
#define TRAFFIC_alltoall(out, count, type, in, in_count, in_type, comm, ...) \
    joining(exchange(out, SAME(count, type), SAME(in_count, in_type), comm), comm)
#define TRAFFIC_alltoallv(out, counts, at, type, in, in_counts, in_at, in_type, comm, ...) \
    exchange(out, VARIED(counts, type), VARIED(in_counts, in_type), comm)
#define TRAFFIC_alltoallw(out, counts, at, types, in, in_counts, in_at, in_types, comm, ...) \
    exchange(out, TYPED(counts, types), TYPED(in_counts, in_types), comm)
// clang-format on

#ifdef OWN_MPI_Dist_graph_neighbors_count

// Two blocks for each dimension. Those beyond the grid's edges do not move.
static uint64_t blocks_on_grid(const Blocks *blocks, MPI_Comm comm)
{
    int dimensions = 0;
    OWN_MPI_Cartdim_get(comm, &dimensions);
    uint64_t sum = 0;
    for (int dimension = 0; dimension < dimensions; dimension++) {
        int before, after;
        OWN_MPI_Cart_shift(comm, dimension, 1, &before, &after);
        sum += before == MPI_PROC_NULL ? 0 : one_block(blocks, 2 * dimension);
        sum += after == MPI_PROC_NULL ? 0 : one_block(blocks, 2 * dimension + 1);
    }
    return sum;
}

// `out` goes to each neighbour or, if `only_one`, is one block for them all.
static traffic among_neighbours(const Blocks *out, bool only_one, const Blocks *in, MPI_Comm comm)
{
    int topology = MPI_UNDEFINED, sources = 0, targets = 0, weighted;
    OWN_MPI_Topo_test(comm, &topology);
    if (topology == MPI_DIST_GRAPH) {
        OWN_MPI_Dist_graph_neighbors_count(comm, &sources, &targets, &weighted);
    } else if (topology == MPI_GRAPH) {
        OWN_MPI_Graph_neighbors_count(comm, place_in(comm).rank, &sources);
        targets = sources;
    }
    traffic moved = topology == MPI_CART ? both(blocks_on_grid(out, comm), blocks_on_grid(in, comm))
                                         : both(all_blocks(out, targets), all_blocks(in, sources));
    if (only_one && moved.sent)
        moved.sent = one_block(out, 0);
    return moved;
}

// clang-format off
#define TRAFFIC_neighbor_allgather(out, count, type, in, in_count, in_type, comm, ...) \
    among_neighbours(SAME(count, type), true, SAME(in_count, in_type), comm)
#define TRAFFIC_neighbor_allgatherv(out, count, type, in, in_counts, in_at, in_type, comm, ...) \
    among_neighbours(SAME(count, type), true, VARIED(in_counts, in_type), comm)
#define TRAFFIC_neighbor_alltoall(out, count, type, in, in_count, in_type, comm, ...) \
    among_neighbours(SAME(count, type), false, SAME(in_count, in_type), comm)
#define TRAFFIC_neighbor_alltoallv(out, counts, at, type, in, in_counts, in_at, in_type, comm, ...) \
    among_neighbours(VARIED(counts, type), false, VARIED(in_counts, in_type), comm)
#define TRAFFIC_neighbor_alltoallw(out, counts, at, types, in, in_counts, in_at, in_types, comm, ...) \
    among_neighbours(TYPED(counts, types), false, TYPED(in_counts, in_types), comm)
// clang-format on

#endif
#endif

// One-sided communication, all counted at the rank that makes the call.
#if defined OWN_MPI_Group_translate_ranks && defined OWN_MPI_Win_create_keyval

static traffic remote_access(uint64_t sent, uint64_t received, int target, MPI_Win window)
{
    if (target < 0)
        return (traffic){0};
    uint32_t peer = peer_in_Win(window, target);
    return (traffic){sent, received, .to = sent ? peer : 0, .from = received ? peer : 0,
                     .is_one_sided = true};
}

// clang-format off
#define TRAFFIC_put(out, count, type, target, at, target_count, target_type, window, ...) \
    remote_access(bytes(count, type), 0, target, window)
#define TRAFFIC_get(in, count, type, target, at, target_count, target_type, window, ...) \
    remote_access(0, bytes(count, type), target, window)
#define TRAFFIC_accumulate(out, count, type, target, at, target_count, target_type, op, window, ...) \
    remote_access(bytes(count, type), 0, target, window)
#define TRAFFIC_get_accumulate(out, count, type, in, in_count, in_type, target, at, target_count, \
                               target_type, op, window, ...) \
    remote_access(op == MPI_NO_OP ? 0 : bytes(count, type), bytes(in_count, in_type), target, window)
#define TRAFFIC_fetch_and_op(out, in, type, target, at, op, window) \
    remote_access(op == MPI_NO_OP ? 0 : bytes(1, type), bytes(1, type), target, window)
#define TRAFFIC_compare_and_swap(out, expected, in, type, target, at, window) \
    remote_access(bytes(2, type), bytes(1, type), target, window)
// clang-format on
#define TRAFFIC_rput TRAFFIC_put
#define TRAFFIC_rget TRAFFIC_get
#define TRAFFIC_raccumulate TRAFFIC_accumulate
#define TRAFFIC_rget_accumulate TRAFFIC_get_accumulate

#endif

// MPI-IO. A read with no status of its own counts the bytes that it asks for.
#ifdef OWN_MPI_File_open

static traffic on_file(MPI_File file, ProfileFileOperation operation, uint64_t written)
{
    ProfwrapHandle opened = {0};
    profwrap_mpi_recall(KEY(file), &opened);
    return (traffic){.sent = written, .file = opened.traffic.file, .file_operation = operation};
}

static traffic file_read(MPI_File file, bool in_status, uint64_t room)
{
    traffic read = on_file(file, FILE_READ, 0);
    read.in_status = in_status;
    read.received = in_status ? 0 : room;
    return read;
}

#define TRAFFIC_file_write(file, data, count, type, ...)                                           \
    on_file(file, FILE_WRITE, bytes(count, type))
#define TRAFFIC_file_write_all TRAFFIC_file_write
#define TRAFFIC_file_write_all_begin TRAFFIC_file_write
#define TRAFFIC_file_write_ordered TRAFFIC_file_write
#define TRAFFIC_file_write_ordered_begin TRAFFIC_file_write
#define TRAFFIC_file_write_shared TRAFFIC_file_write
#define TRAFFIC_file_write_at(file, at, ...) TRAFFIC_file_write(file, __VA_ARGS__)
#define TRAFFIC_file_write_at_all TRAFFIC_file_write_at
#define TRAFFIC_file_write_at_all_begin TRAFFIC_file_write_at
#define TRAFFIC_file_read(file, data, count, type, ...)                                            \
    file_read(file, STATUS != NULL, bytes(count, type))
#define TRAFFIC_file_read_all TRAFFIC_file_read
#define TRAFFIC_file_read_all_begin TRAFFIC_file_read
#define TRAFFIC_file_read_ordered TRAFFIC_file_read
#define TRAFFIC_file_read_ordered_begin TRAFFIC_file_read
#define TRAFFIC_file_read_shared TRAFFIC_file_read
#define TRAFFIC_file_read_at(file, at, ...) TRAFFIC_file_read(file, __VA_ARGS__)
#define TRAFFIC_file_read_at_all TRAFFIC_file_read_at
#define TRAFFIC_file_read_at_all_begin TRAFFIC_file_read_at
#define TRAFFIC_file_sync(file, ...) on_file(file, FILE_OTHER, 0)
#define TRAFFIC_file_preallocate TRAFFIC_file_sync
#define TRAFFIC_file_set_size TRAFFIC_file_sync
#define TRAFFIC_file_set_view TRAFFIC_file_sync
#define TRAFFIC_file_read_all_end TRAFFIC_file_sync
#define TRAFFIC_file_read_at_all_end TRAFFIC_file_sync
#define TRAFFIC_file_read_ordered_end TRAFFIC_file_sync
#define TRAFFIC_file_write_all_end TRAFFIC_file_sync
#define TRAFFIC_file_write_at_all_end TRAFFIC_file_sync
#define TRAFFIC_file_write_ordered_end TRAFFIC_file_sync

#endif
#endif
