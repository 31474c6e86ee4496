// build: g++ -O2
// finding: small-io log_particles
#include "spin.h"
#include <fstream>

APART void log_particles(std::ofstream &log)
{
    for (int i = 0; i < 5000; i++)
#ifdef FIXED
        log << i << '\n';
#else
        log << i << std::endl;
#endif
}

int main()
{
    std::ofstream log("particles.txt");
    for (int step = 0; step < 200; step++) {
        SPIN(3000)
        log_particles(log);
    }
}
