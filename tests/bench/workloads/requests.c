// A client and a server thread that take turns, so that each sleeps after some 10 us of work.
#include <pthread.h>
#include <unistd.h>

enum { REQUESTS = 30000 };

static int requests[2], answers[2];

__attribute__((noinline)) static void work(void)
{
    for (volatile int i = 0; i < 30000; i++)
        ;
}

static void *serve(void *unused)
{
    for (char byte; read(requests[0], &byte, 1) == 1;) {
        work();
        if (write(answers[1], &byte, 1) != 1)
            break;
    }
    return unused;
}

int main(void)
{
    pthread_t server;
    if (pipe(requests) || pipe(answers) || pthread_create(&server, NULL, serve, NULL))
        return 1;
    for (int i = 0; i < REQUESTS; i++) {
        char byte = 0;
        work();
        if (write(requests[1], &byte, 1) != 1 || read(answers[0], &byte, 1) != 1)
            return 1;
    }
    return 0;
}
