// Prints the nanoseconds per call of several kinds, each from the quickest of many short rounds.
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { ROUNDS = 200, REPEATS = 1000 };

static int out, in;
static FILE *stream;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

// Each returns how many calls it made.

static int barrier(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    return 1;
}

static int blocking(void)
{
    MPI_Sendrecv(&out, 1, MPI_INT, 0, 0, &in, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return 1;
}

static int nonblocking(void)
{
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Irecv(&in, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[0]);
    MPI_Isend(&out, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[1]);
    MPI_Waitall(2, requests, statuses);
    return 3;
}

static MPI_Request pending[4];

static int test(void)
{
    MPI_Test(pending, &in, MPI_STATUS_IGNORE);
    return 1;
}

static int test_all(void)
{
    MPI_Testall(4, pending, &in, MPI_STATUSES_IGNORE);
    return 1;
}

static int probe(void)
{
    MPI_Iprobe(0, 1, MPI_COMM_WORLD, &in, MPI_STATUS_IGNORE);
    return 1;
}

static int allreduce(void)
{
    MPI_Allreduce(&out, &in, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    return 1;
}

static int put_byte(void)
{
    return putc('x', stream) != EOF;
}

static int print(void)
{
    return fprintf(stream, "%d\n", out) > 0;
}

static int write_byte(void)
{
    return write(fileno(stream), "x", 1) == 1;
}

static int lock(void)
{
    return pthread_mutex_lock(&mutex) == 0 && pthread_mutex_unlock(&mutex) == 0;
}

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e9 + now.tv_nsec;
}

// Inlined with `step`, so that no hook of a function is measured with the calls.
__attribute__((always_inline)) static inline void measure(const char *name, int (*step)(void))
{
    double best = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        int calls = 0;
        double start = now_ns();
        for (int i = 0; i < REPEATS; i++)
            calls += step();
        double each = (now_ns() - start) / calls;
        best = each < best ? each : best;
    }
    fprintf(stderr, "ns %s %.2f\n", name, best);
}

__attribute__((flatten)) int main(int argc, char **argv)
{
    stream = fopen("/dev/null", "w");
    // Before MPI starts threads, which make streams and mutexes dearer.
    measure("putc", put_byte);
    measure("fprintf", print);
    measure("write", write_byte);
    measure("pthread_mutex_lock", lock);
    MPI_Init(&argc, &argv);
    measure("MPI_Barrier", barrier);
    measure("MPI_Allreduce", allreduce);
    measure("MPI_Sendrecv", blocking);
    measure("MPI_Irecv+Isend+Waitall", nonblocking);
    int unsent[4];
    for (int i = 0; i < 4; i++)
        MPI_Irecv(&unsent[i], 1, MPI_INT, 0, 2, MPI_COMM_WORLD, &pending[i]);
    measure("MPI_Test", test);
    measure("MPI_Testall", test_all);
    measure("MPI_Iprobe", probe);
    for (int i = 0; i < 4; i++)
        MPI_Send(&out, 1, MPI_INT, 0, 2, MPI_COMM_WORLD);
    MPI_Waitall(4, pending, MPI_STATUSES_IGNORE);
    measure("putc,threads", put_byte);
    measure("pthread_mutex_lock,threads", lock);
    MPI_Finalize();
}
