// build: clang++ -g
// fixed: clang++ -g -O2
// finding: unoptimised rank
// gain: unknown
#include <algorithm>
#include <vector>

__attribute__((noinline)) unsigned rank(std::vector<unsigned> &scores)
{
    for (unsigned &score : scores)
        score = score * 1664525 + 1013904223 + (unsigned)(&score - scores.data());
    std::sort(scores.begin(), scores.end());
    return scores[0];
}

int main()
{
    std::vector<unsigned> scores(50000);
    for (int round = 0; round < 80; round++)
        rank(scores);
}
