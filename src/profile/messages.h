// What the ranks of an MPI job sent to each other.
#pragma once

#include "format/job_format.h"
#include "profile/profile.h"

typedef void MessagesVisitor(const ProfileMessages *messages, void *data);

// Visits the transfers of each process without keeping them, since a job may have ranks * ranks.
// Both ranks are below profile.job_ranks. A pair may come more than once.
void profile_visit_messages(Profile *profile, MessagesVisitor *visit, void *data);
