// Two ranks with planted delays, in the pattern that the argument names. Rank 0 prints what their
// own clocks say: "PARALLEL LOAD-BALANCE WAITING ALL", the last two in seconds. The cause is
// always `assemble`.
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { STEPS = 150, LARGE = 1 << 19 };

static double out[LARGE], in[LARGE];
static int rank, peer, sleeps;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

__attribute__((noinline)) static void delay(double seconds)
{
    double until = now() + seconds;
    if (sleeps)
        nanosleep(&(struct timespec){0, seconds * 1e9}, NULL);
    while (now() < until)
        for (volatile int i = 0; i < 1000; i++)
            ;
}

__attribute__((noinline)) void assemble(double seconds)
{
    delay(seconds);
    __asm__ volatile("");
}

__attribute__((noinline)) void solve(void)
{
    delay(4e-3);
    __asm__ volatile("");
}

// Returns whether this rank has to wait for the other.
static int communicate(const char *pattern)
{
    MPI_Request requests[2];
    MPI_Comm world = MPI_COMM_WORLD;
    int count = strstr(pattern, "large") ? LARGE : 1;
    if (strstr(pattern, "halo") || strstr(pattern, "poll")) {
        MPI_Irecv(in, count, MPI_DOUBLE, peer, 0, world, &requests[0]);
        MPI_Isend(out, count, MPI_DOUBLE, peer, 0, world, &requests[1]);
        for (int done = !strstr(pattern, "poll"); !done;)
            MPI_Testall(2, requests, &done, MPI_STATUSES_IGNORE);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    } else if (strstr(pattern, "sender") && rank) {
        MPI_Ssend(out, count, MPI_DOUBLE, peer, 0, world);
    } else if (strstr(pattern, "sender") || (strstr(pattern, "receiver") && rank)) {
        MPI_Recv(in, count, MPI_DOUBLE, peer, 0, world, MPI_STATUS_IGNORE);
    } else if (strstr(pattern, "receiver")) {
        MPI_Ssend(out, count, MPI_DOUBLE, peer, 0, world);
    } else if (strstr(pattern, "broadcast")) {
        MPI_Bcast(out, count, MPI_DOUBLE, 1, world);
        return !rank;
    } else if (strstr(pattern, "nonblocking")) {
        MPI_Iallreduce(out, in, count, MPI_DOUBLE, MPI_SUM, world, requests);
        MPI_Wait(requests, MPI_STATUS_IGNORE);
    } else {
        MPI_Allreduce(out, in, count, MPI_DOUBLE, MPI_SUM, world);
    }
    return 1;
}

static double larger(double one, double other)
{
    return one > other ? one : other;
}

int main(int argc, char **argv)
{
    static struct {
        double start, arrival, waits;
    } steps[2][STEPS + 1];
    memset(out, 1, sizeof out);
    memset(in, 1, sizeof in);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    peer = 1 - rank;
    sleeps = strstr(argv[1], "sleep") != NULL;
    for (int step = 0; step < STEPS; step++) {
        steps[rank][step].start = now();
        assemble((strstr(argv[1], "moving") ? (rank + step) % 2 : rank) ? 4e-3 : 1e-3);
        solve();
        steps[rank][step].arrival = now();
        steps[rank][step].waits = communicate(argv[1]);
    }
    steps[rank][STEPS].start = now();
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, steps, sizeof *steps, MPI_BYTE, MPI_COMM_WORLD);

    double useful[2] = {0}, greatest = 0, waiting = 0, span = now() - steps[0][0].start;
    for (int step = 0; step < STEPS; step++) {
        double own[2];
        for (int i = 0; i < 2; i++) {
            useful[i] += own[i] = steps[i][step].arrival - steps[i][step].start;
            waiting += steps[i][step].waits *
                       larger(0, steps[1 - i][step].arrival - steps[i][step].arrival);
        }
        greatest += larger(own[0], own[1]);
    }
    double mean = (useful[0] + useful[1]) / 2;
    if (rank == 0)
        printf("%.3f %.3f %.3f %.3f\n", mean / span, mean / greatest, waiting, 2 * span);
    return MPI_Finalize();
}
