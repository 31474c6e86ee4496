// Prints the nanoseconds that one allocation, lock and OpenMP region take: the best of many tries.
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { TRIES = 100, LIVE_BLOCKS = 2000 };

static void *volatile last;
static void *blocks[LIVE_BLOCKS];
static const char *volatile text = "some text";
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static omp_lock_t lock;

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

#define MEASURE(name, count, ...)                                                                  \
    do {                                                                                           \
        double best = 1e18;                                                                        \
        for (int try = 0; try < TRIES; try++) {                                                    \
            double start = now_ns();                                                               \
            for (int i = 0; i < (count); i++) {                                                    \
                __VA_ARGS__;                                                                       \
            }                                                                                      \
            double ns = (now_ns() - start) / (count);                                              \
            best = ns < best ? ns : best;                                                          \
        }                                                                                          \
        printf("%s %.2f\n", name, best);                                                           \
    } while (0)

int main(void)
{
    MEASURE("malloc+free", 50000, free(last = malloc(64)));
    MEASURE("malloc+free,kept", 50000, free(blocks[i % LIVE_BLOCKS]);
            blocks[i % LIVE_BLOCKS] = malloc(200 - i % 7 * 24));
    MEASURE("strdup+free", 50000, free(last = strdup(text)));
    MEASURE("region", 1000, _Pragma("omp parallel num_threads(2)") __asm__ volatile(""));
    omp_init_lock(&lock);
    MEASURE("mutex", 50000, pthread_mutex_lock(&mutex); pthread_mutex_unlock(&mutex));
    MEASURE("omp_lock", 50000, omp_set_lock(&lock); omp_unset_lock(&lock));
    MEASURE("critical", 50000, _Pragma("omp critical") last = NULL);
    return 0;
}
