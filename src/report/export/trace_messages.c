#include "report/export/trace_messages.h"

#include "profile/chunks.h"

#include <inttypes.h>

typedef struct {
    ProfileTransfer transfer;
    const Thread *thread;
    uint64_t order; // among those with the same peer, tag and direction
} Message;

static bool read_transfers(const Chunk *chunk, void *messages, G_GNUC_UNUSED GError **error)
{
    size_t count;
    const ProfileTransfer *transfers = chunk_records(chunk, sizeof *transfers, &count);
    for (size_t i = 0; chunk->thread && i < count; i++)
        g_array_append_vals(messages, &(Message){transfers[i], chunk->thread, 0}, 1);
    return true;
}

#define COMPARE(one, other) (((one) > (other)) - ((one) < (other)))

static int compare_channels(const ProfileTransfer *one, const ProfileTransfer *other)
{
    return COMPARE(one->peer, other->peer) ?: COMPARE(one->tag, other->tag) ?: COMPARE(one->is_received, other->is_received);
}

static gint by_channel(gconstpointer one, gconstpointer other)
{
    const ProfileTransfer *first = one, *second = other;
    return compare_channels(first, second) ?: COMPARE(first->time_ns, second->time_ns);
}

static gint by_thread(gconstpointer a, gconstpointer b)
{
    const Message *one = a, *other = b;
    return COMPARE(one->thread->index, other->thread->index)
               ?: COMPARE(one->transfer.time_ns, other->transfer.time_ns);
}

TraceMessages *trace_messages_read(Profile *profile, const Process *process)
{
    GArray *messages = g_array_new(FALSE, FALSE, sizeof(Message));
    process_visit_chunks(profile, process, CHUNK_BIT(CHUNK_MPI_TRANSFERS), read_transfers,
                         messages);
    g_array_sort(messages, by_channel);
    Message *all = (Message *)messages->data;
    for (unsigned i = 1; i < messages->len; i++)
        if (compare_channels(&all[i - 1].transfer, &all[i].transfer) == 0)
            all[i].order = all[i - 1].order + 1;
    g_array_sort(messages, by_thread);
    return messages;
}

// The index of the thread's first message at or after that time.
static unsigned first_from(const TraceMessages *messages, const Thread *thread, uint64_t time_ns)
{
    Message wanted = {.transfer.time_ns = time_ns, .thread = thread};
    unsigned low = 0, high = messages->len;
    while (low < high) {
        unsigned middle = low + (high - low) / 2;
        if (by_thread(&g_array_index(messages, Message, middle), &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void write_details(const ProfileTransfer *transfer, FILE *out)
{
    fprintf(out, "{\"%s\":%u,\"bytes\":%" PRIu64 ",\"tag\":%d}",
            transfer->is_received ? "from" : "to", transfer->peer, transfer->bytes, transfer->tag);
}

void trace_messages_write_args(const TraceMessages *messages, const Thread *thread,
                               uint64_t start_ns, uint64_t end_ns, FILE *out)
{
    unsigned first = first_from(messages, thread, start_ns);
    unsigned end = first_from(messages, thread, end_ns + 1);
    for (unsigned i = first; i < end; i++) {
        fputs(i == first ? ",\"args\":{\"messages\":[" : ",", out);
        write_details(&g_array_index(messages, Message, i).transfer, out);
    }
    if (first < end)
        fputs("]}", out);
}

// MPI keeps the messages between two ranks with one tag in order, so both ends can work this out.
static uint64_t arrow_id(const Message *message)
{
    const ProfileTransfer *transfer = &message->transfer;
    const Process *process = message->thread->process;
    uint32_t own = (uint32_t)process->header.rank, peer = transfer->peer;
    uint64_t parts[] = {process->part, transfer->is_received ? peer : own,
                        transfer->is_received ? own : peer, (uint32_t)transfer->tag,
                        message->order};
    uint64_t id = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        id = (id + parts[i] + 1) * UINT64_C(0x9e3779b97f4a7c15);
        id ^= id >> 32;
    }
    return id;
}

void trace_messages_write_arrows(const TraceMessages *messages, const Thread *thread, unsigned pid,
                                 unsigned tid, uint64_t shift_ns, FILE *out)
{
    unsigned end = first_from(messages, thread, UINT64_MAX);
    for (unsigned i = first_from(messages, thread, 0); i < end; i++) {
        const Message *message = &g_array_index(messages, Message, i);
        uint64_t ns = message->transfer.time_ns + shift_ns;
        fprintf(out,
                ",\n{\"ph\":%s,\"name\":\"message\",\"cat\":\"mpi\",\"id\":\"0x%" PRIx64
                "\",\"pid\":%u,\"tid\":%u,\"ts\":%" PRIu64 ".%03u,\"args\":",
                message->transfer.is_received ? "\"f\",\"bp\":\"e\"" : "\"s\"", arrow_id(message),
                pid, tid, ns / 1000, (unsigned)(ns % 1000));
        write_details(&message->transfer, out);
        fputc('}', out);
    }
}
