// The list that each step searches is never pruned.
// build: g++ -O2
// finding: growing-cost is_new
// gain: unknown
#include <algorithm>
#include <vector>

std::vector<long> seen;

__attribute__((noinline)) bool is_new(long key)
{
    return std::find(seen.begin(), seen.end(), key) == seen.end();
}

__attribute__((noinline)) void step(long first)
{
    for (long key = first; key < first + 200; key++)
        if (is_new(key))
            seen.push_back(key);
#ifdef FIXED
    seen.resize(20000, -1);
#endif
}

int main()
{
    for (long i = 0; i < 600; i++)
        step(200 * i);
}
