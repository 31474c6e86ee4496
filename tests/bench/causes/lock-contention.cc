// build: g++ -O2 -pthread
// finding: lock-contention Cache::refresh
#include "spin.h"
#include <mutex>
#include <thread>

struct Cache {
    std::mutex guard;
    APART void refresh()
    {
#ifdef FIXED
        SPIN(400)
        std::lock_guard<std::mutex> held(guard);
#else
        std::lock_guard<std::mutex> held(guard);
        SPIN(400)
#endif
    }
} cache;

APART void client()
{
    for (int i = 0; i < 1500; i++) {
        cache.refresh();
        SPIN(100)
    }
}

int main()
{
    std::thread one(client), other(client);
    one.join();
    other.join();
}
