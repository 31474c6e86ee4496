// Each rank sends only after its own work, which needs the other's message first.
// build: mpicxx -O2
// run: mpirun -np 2
// finding: mpi-waiting factorise
#include "spin.h"
#include <mpi.h>

APART void factorise()
{
    SPIN(2000)
}

int main(int argc, char **argv)
{
    int rank, token = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int panel = 0; panel < 1000; panel++) {
#ifdef FIXED
        if (panel % 2 == 0)
            factorise();
#else
        if (panel % 2 == rank)
            factorise();
#endif
        MPI_Bcast(&token, 1, MPI_INT, panel % 2, MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
