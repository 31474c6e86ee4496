// build: g++ -O2
// finding: allocation neighbours
#include "spin.h"
#include <vector>

APART long neighbours(int cell)
{
#ifdef FIXED
    static std::vector<int> found;
    found.clear();
#else
    std::vector<int> found;
#endif
    for (int i = 0; i < 9; i++)
        found.push_back(cell + i);
    return found[cell % 9];
}

APART void relax()
{
    SPIN(20)
}

int main()
{
    volatile long sum = 0;
    for (int step = 0; step < 20000; step++) {
        for (int cell = 0; cell < 500; cell++)
            sum = sum + neighbours(cell);
        relax();
    }
}
