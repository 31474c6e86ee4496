// Calls a function that does next to nothing. usage: tiny CALLS-PER-THREAD THREADS
#include <pthread.h>
#include <stdlib.h>

long tiny(long value);

static long calls;

static void *work(void *unused)
{
    long sum = 0;
    for (long i = 0, count = calls; i < count; i++)
        sum = tiny(sum);
    return sum ? unused : &calls;
}

int main(int argc, char **argv)
{
    pthread_t second;
    if (argc != 3)
        return 2;
    calls = atol(argv[1]);
    int has_second = atoi(argv[2]) > 1 && pthread_create(&second, NULL, work, NULL) == 0;
    work(NULL);
    return has_second ? pthread_join(second, NULL) : 0;
}
