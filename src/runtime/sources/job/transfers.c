#include "runtime/sources/job/transfers.h"

#include "format/profile_format.h"
#include "runtime/base/arena.h"
#include "runtime/base/process.h"
#include "runtime/sources/job/job.h"

enum { MOST_TRANSFERS = 1 << 17 };

void transfers_add(Transfers *transfers, bool is_received, uint32_t peer, int tag, uint64_t bytes)
{
    if (!job_has_peer(peer) || transfers->count == MOST_TRANSFERS ||
        (!transfers->all &&
         !(transfers->all = pages_map(MOST_TRANSFERS * sizeof(ProfileTransfer)))))
        return;
    // A message may arrive before the call that sends it returns.
    uint64_t tick = is_received ? clock_ticks() : transfers->call_start;
    transfers->all[transfers->count] =
        (ProfileTransfer){tick, bytes, peer - 1, tag, is_received, 0};
    __atomic_store_n(&transfers->count, transfers->count + 1, __ATOMIC_RELEASE);
}

void transfers_write(Output *output, const Transfers *transfers)
{
    uint32_t count = __atomic_load_n(&transfers->count, __ATOMIC_ACQUIRE);
    if (!count)
        return;
    output_begin_chunk(output, CHUNK_MPI_TRANSFERS, sizeof(ProfileTransfer));
    for (uint32_t i = 0; i < count; i++) {
        ProfileTransfer record = transfers->all[i];
        record.time_ns = output_ticks_to_ns(output, elapsed(process.start.ticks, record.time_ns));
        output_write(output, &record, sizeof record);
    }
    output_end_chunk(output);
}
