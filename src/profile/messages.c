#include "profile/messages.h"

#include "common/error.h"
#include "profile/chunks.h"

typedef struct {
    MessagesVisitor *visit;
    void *data;
    uint32_t ranks;
} Visit;

static bool visit_chunk(const Chunk *chunk, void *data, GError **error)
{
    const Visit *visit = data;
    size_t count;
    const ProfileMessages *messages = chunk_records(chunk, sizeof *messages, &count);
    if (!messages)
        return error_set(error, "its list of messages is cut short");
    for (size_t i = 0; i < count; i++)
        if (messages[i].from >= visit->ranks || messages[i].to >= visit->ranks)
            return error_set(error, "a message names a rank outside the job");
    for (size_t i = 0; i < count; i++)
        visit->visit(&messages[i], visit->data);
    return true;
}

void profile_visit_messages(Profile *profile, MessagesVisitor *visit, void *data)
{
    profile_visit_chunks(profile, CHUNK_BIT(CHUNK_MESSAGES), visit_chunk,
                         &(Visit){visit, data, profile->job_ranks});
}
