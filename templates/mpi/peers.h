// From a rank in a communicator or window to the rank in MPI_COMM_WORLD. Translating takes long, so
// the answers are kept in an attribute, which MPI frees with its object. All of this is local.
#pragma once

#include "life.h"

#if defined OWN_MPI_Group_translate_ranks && defined OWN_MPI_Comm_create_keyval
#include <pthread.h>

typedef struct {
    MPI_Group group;
    int size;
    uint32_t peers[]; // as in ProfwrapTraffic, and 0 until asked for
} Translation;

static pthread_mutex_t translations_lock = PTHREAD_MUTEX_INITIALIZER;

// Counts the translations freed, after which a handle may stand for another object.
static unsigned long translations_freed;

static Translation *new_translation(MPI_Group group)
{
    int size = 0;
    OWN_MPI_Group_size(group, &size);
    Translation *translation = calloc(1, sizeof *translation + size * sizeof(uint32_t));
    if (translation)
        *translation = (Translation){group, size};
    return translation;
}

// The group of all ranks, which the caller frees.
static bool open_world_group(MPI_Group *world)
{
    if (profwrap_mpi.has_world)
        return OWN_MPI_Comm_group(MPI_COMM_WORLD, world) == MPI_SUCCESS;
#ifdef RULE_MPI_Session_init
    return open_sessions_group(world);
#else
    return false;
#endif
}

static uint32_t translate(Translation *translation, int rank)
{
    if (!translation || rank >= translation->size)
        return PEER_UNKNOWN;
    MPI_Group world;
    if (!translation->peers[rank]) {
        if (!open_world_group(&world))
            return PEER_UNKNOWN;
        int peer = MPI_UNDEFINED;
        OWN_MPI_Group_translate_ranks(translation->group, 1, &rank, world, &peer);
        OWN_MPI_Group_free(&world);
        translation->peers[rank] = peer == MPI_UNDEFINED ? PEER_UNKNOWN : peer + 1;
    }
    return translation->peers[rank];
}

// MPI will call back into this file, which may be part of a library that the program unloads.
static void stay_loaded(void)
{
#ifdef HAS_SHARED
    Dl_info self;
    if (dladdr(&translations_lock, &self))
        dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
#endif
}

// Defines peer_in_Comm or peer_in_Win.
#define DEFINE_PEER_IN(Kind, get_group)                                                            \
    static int Kind##_keyval = MPI_KEYVAL_INVALID;                                                 \
    static int not_copied_##Kind(MPI_##Kind object, int key, void *extra, void *in, void *out,     \
                                 int *copied)                                                      \
    {                                                                                              \
        *copied = 0;                                                                               \
        return MPI_SUCCESS;                                                                        \
    }                                                                                              \
    static int free_##Kind(MPI_##Kind object, int key, void *translation, void *extra)             \
    {                                                                                              \
        OWN_MPI_Group_free(&((Translation *)translation)->group);                                  \
        free(translation);                                                                         \
        __atomic_fetch_add(&translations_freed, 1, __ATOMIC_RELAXED);                              \
        return MPI_SUCCESS;                                                                        \
    }                                                                                              \
    static Translation *attached_to_##Kind(MPI_##Kind object)                                      \
    {                                                                                              \
        static __thread struct {                                                                   \
            MPI_##Kind object;                                                                     \
            Translation *translation;                                                              \
            unsigned long freed;                                                                   \
        } last;                                                                                    \
        if (last.translation && last.object == object && last.freed == translations_freed)         \
            return last.translation;                                                               \
        int found = 0;                                                                             \
        last.object = object;                                                                      \
        last.freed = translations_freed;                                                           \
        if (Kind##_keyval != MPI_KEYVAL_INVALID)                                                   \
            OWN_MPI_##Kind##_get_attr(object, Kind##_keyval, &last.translation, &found);           \
        return last.translation = found ? last.translation : NULL;                                 \
    }                                                                                              \
    static uint32_t peer_in_##Kind(MPI_##Kind object, int rank)                                    \
    {                                                                                              \
        Translation *translation = attached_to_##Kind(object);                                     \
        if (translation)                                                                           \
            return translate(translation, rank);                                                   \
        pthread_mutex_lock(&translations_lock);                                                    \
        if (Kind##_keyval == MPI_KEYVAL_INVALID) {                                                 \
            stay_loaded();                                                                         \
            OWN_MPI_##Kind##_create_keyval(not_copied_##Kind, free_##Kind, &Kind##_keyval, NULL);  \
        }                                                                                          \
        MPI_Group group;                                                                           \
        translation = attached_to_##Kind(object);                                                  \
        if (!translation && get_group(object, &group) == MPI_SUCCESS &&                            \
            (translation = new_translation(group)))                                                \
            OWN_MPI_##Kind##_set_attr(object, Kind##_keyval, translation);                         \
        pthread_mutex_unlock(&translations_lock);                                                  \
        return translate(translation, rank);                                                       \
    }

static int group_addressed(MPI_Comm comm, MPI_Group *group)
{
    int is_inter = 0;
    OWN_MPI_Comm_test_inter(comm, &is_inter);
    return is_inter ? OWN_MPI_Comm_remote_group(comm, group) : OWN_MPI_Comm_group(comm, group);
}

DEFINE_PEER_IN(Comm, group_addressed)
#ifdef OWN_MPI_Win_create_keyval
DEFINE_PEER_IN(Win, OWN_MPI_Win_get_group)
#endif

#define SOURCE_IN(status) ((status)->MPI_SOURCE)
#define TAG_IN(status) ((status)->MPI_TAG)

#else
#define peer_in_Comm(comm, rank) PEER_UNKNOWN
#define SOURCE_IN(status) 0
#define TAG_IN(status) 0
#endif

// As in ProfwrapTraffic. `rank` is not negative.
ALWAYS_INLINE uint32_t peer_of(MPI_Comm comm, int rank)
{
    return comm == MPI_COMM_WORLD ? rank + 1 : peer_in_Comm(comm, rank);
}
