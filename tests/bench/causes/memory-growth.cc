// The history is freed at the end, so it is no leak.
// build: g++ -O2
// finding: memory-growth record
// gain: unknown
#include "spin.h"
#include <list>
#include <vector>

APART void record(std::list<std::vector<double>> &history)
{
    history.emplace_back(10000, 1.0);
#ifdef FIXED
    if (history.size() > 10)
        history.pop_front();
#endif
}

int main()
{
    std::list<std::vector<double>> history;
    for (int step = 0; step < 3000; step++) {
        record(history);
        SPIN(400)
    }
}
