#include "profile/job.h"

#include "common/error.h"
#include "profile/chunks.h"
#include "profile/number_list.h"

struct visit {
    messages_visitor *visit;
    void *data;
    uint32_t ranks;
};

static bool visit_chunk(const struct chunk *chunk, void *data, GError **error)
{
    const struct visit *visit = data;
    const struct profile_messages *messages = chunk->data;
    size_t count = chunk->size / sizeof *messages;
    if (chunk->size % sizeof *messages)
        return error_set(error, "its list of messages is cut short");
    for (size_t i = 0; i < count; i++)
        if (messages[i].from >= visit->ranks || messages[i].to >= visit->ranks)
            return error_set(error, "a message names a rank outside the job");
    for (size_t i = 0; i < count; i++)
        visit->visit(&messages[i], visit->data);
    return true;
}

void profile_visit_messages(struct profile *profile, messages_visitor *visit, void *data)
{
    profile_visit_chunks(profile, CHUNK_BIT(CHUNK_MESSAGES), visit_chunk,
                         &(struct visit){visit, data, profile->job_ranks});
}

static void name_ranks(struct profile *profile, const struct number_list *ranks, const char *what)
{
    g_autofree char *who = number_list_text(ranks, "rank", "ranks");
    if (ranks->count)
        profile_notice(profile, "%s: %s.", what, who);
}

void job_add_notices(struct profile *profile)
{
    struct number_list aborted = {0}, unstarted = {0}, unfinished = {0}, paused = {0};
    int code = 0;
    for (unsigned i = 0; i < profile->processes->len; i++) {
        const struct process *process = profile->processes->pdata[i];
        int rank = process->header.rank;
        uint32_t stage = process->job.stage;
        // A snapshot says nothing of how its rank ended.
        bool has_ended = process->header.ending != ENDING_PARTIAL;
        if (rank < 0)
            continue;
        if (stage == JOB_ABORTED && !aborted.count)
            code = process->job.abort_code;
        if (stage == JOB_ABORTED)
            number_list_add(&aborted, rank, rank);
        else if (has_ended && stage == JOB_INITIALIZING)
            number_list_add(&unstarted, rank, rank);
        else if (has_ended && stage == JOB_RUNNING)
            number_list_add(&unfinished, rank, rank);
        if (process->job.flags & JOB_PAUSED)
            number_list_add(&paused, rank, rank);
    }
    profile->incomplete |= aborted.count > 0;
    g_autofree char *abort_text = g_strdup_printf("Called MPI_Abort (code %d)", code);
    name_ranks(profile, &aborted, abort_text);
    name_ranks(profile, &unstarted, "Ended within MPI_Init");
    name_ranks(profile, &unfinished, "Ended without MPI_Finalize");
    name_ranks(profile, &paused,
               "MPI calls after MPI_Pcontrol(0) count as their callers' own time");
}
