// The life of the job: its start and end, by MPI_Init or by sessions. All of this is local.
#pragma once

static void world_opened(void)
{
    int rank = 0, ranks = 1;
    bool is_concurrent = false;
#if defined OWN_MPI_Comm_rank && defined OWN_MPI_Comm_size
    OWN_MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    OWN_MPI_Comm_size(MPI_COMM_WORLD, &ranks);
#endif
#ifdef OWN_MPI_Query_thread
    int level = MPI_THREAD_MULTIPLE;
    OWN_MPI_Query_thread(&level);
    is_concurrent = level == MPI_THREAD_MULTIPLE;
#endif
    profwrap_mpi_opened(OPEN_WORLD, rank, ranks, is_concurrent);
}

#define RULE_MPI_Init(run, ...)                                                                    \
    profwrap_mpi_opening();                                                                        \
    result = run;                                                                                  \
    if (result == MPI_SUCCESS)                                                                     \
    world_opened()
#define RULE_MPI_Init_thread RULE_MPI_Init

#define RULE_MPI_Finalize(run, ...)                                                                \
    profwrap_mpi_closing(OPEN_WORLD);                                                              \
    result = run;                                                                                  \
    profwrap_mpi_closed()

#define RULE_MPI_Abort(run, comm, code)                                                            \
    profwrap_mpi_aborting(code);                                                                   \
    result = run

#define RULE_MPI_Pcontrol(run, level)                                                              \
    result = run;                                                                                  \
    profwrap_mpi_pcontrol(level)

#if defined OWN_MPI_Session_init && defined OWN_MPI_Group_from_session_pset

// Any open session can tell who all the ranks are, so it does no harm to miss some.
enum { SESSIONS_KEPT = 16 };
static uint64_t sessions[SESSIONS_KEPT];

static void replace_session(uint64_t old, uint64_t new)
{
    for (int i = 0; i < SESSIONS_KEPT; i++)
        if (__sync_bool_compare_and_swap(&sessions[i], old, new))
            return;
}

static bool open_sessions_group(MPI_Group *world)
{
    for (int i = 0; i < SESSIONS_KEPT; i++) {
        uintptr_t session = __atomic_load_n(&sessions[i], __ATOMIC_ACQUIRE);
        if (session)
            return OWN_MPI_Group_from_session_pset((MPI_Session)session, "mpi://WORLD", world) ==
                   MPI_SUCCESS;
    }
    return false;
}

static void session_opened(MPI_Session session)
{
    replace_session(0, KEY(session));
    int rank = 0, ranks = 1;
    MPI_Group world;
    if (open_sessions_group(&world)) {
        OWN_MPI_Group_rank(world, &rank);
        OWN_MPI_Group_size(world, &ranks);
        OWN_MPI_Group_free(&world);
    }
    profwrap_mpi_opened(OPEN_SESSION, rank, ranks, true);
}

#define RULE_MPI_Session_init(run, info, handler, session)                                         \
    profwrap_mpi_opening();                                                                        \
    result = run;                                                                                  \
    if (result == MPI_SUCCESS)                                                                     \
    session_opened(*session)

#define RULE_MPI_Session_finalize(run, session)                                                    \
    if (session)                                                                                   \
        replace_session(KEY(*session), 0);                                                         \
    profwrap_mpi_closing(OPEN_SESSION);                                                            \
    result = run;                                                                                  \
    profwrap_mpi_closed()

#endif
