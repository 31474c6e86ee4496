#!/usr/bin/env bats
# MPICH 5 with both of its ABIs, and Open MPI 5.
# shellcheck disable=SC2030,SC2031 # Each test has its own environment, as intended.
load ../helpers
load ../mpi
load ../tables

export MPICH_CC=gcc OMPI_CC=gcc OMPI_MCA_btl=self,sm OMPI_MCA_osc=sm,rdma
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe

use() {
    export PATH=$TOOLCHAINS/$1/bin:$PATH LD_LIBRARY_PATH=$TOOLCHAINS/$1/lib
}

# check_traffic COMPILER...
check_traffic() {
    prof-wrap "$@" -O2 -w "$FIXTURES/mpi/traffic.c" -o traffic
    mpiexec -n 3 ./traffic
    assert_rows mpi 1,2,4,5 MPI_Send,13,1000,0 MPI_Recv,12,0,1044 MPI_Irecv,153,0,1800 \
        MPI_Startall,12,240,240 MPI_Get,1,0,28 MPI_Alltoallv,3,72,72 MPI_File_read_at,6,0,60
    assert_rows ranks:messages 1-4 0,1,65,1688 2,1,1,40
}

check_sessions() {
    prof-wrap mpicc -O2 "$FIXTURES/mpi/sessions.c" -o sessions
    mpiexec -n 2 ./sessions
    run rows ranks 1-4 --table messages
    assert_output 0,1,2,160
}

@test "MPICH 5: its own ABI, and sessions" {
    use mpich5
    check_traffic mpicc
    check_sessions
}

@test "MPICH 5: the standard ABI, however it is asked for" {
    use mpich5
    check_traffic mpicc_abi
    check_traffic mpicc -mpi-abi
    run readelf --dynamic traffic
    refute_output --partial libmpi.so
    prof-wrap gcc -DMPI_ABI -I"$TOOLCHAINS/mpich5/include" -c "$FIXTURES/mpi/callback.c"
    prof-wrap gcc callback.o -L"$TOOLCHAINS/mpich5/lib" -lmpi_abi -o callback
    mpiexec -n 2 ./callback
    assert_rows mpi 1,2,4,5 MPI_Allreduce,2,24,24
}

@test "Open MPI 5: calls, bytes and sessions" {
    use openmpi5
    check_traffic mpicc
    check_sessions
}

@test "Open MPI 5: jobs whose mpirun has the same host name and pid stay apart" {
    use openmpi5
    prof-wrap mpicc "$FIXTURES/mpi/callback.c" -o callback
    for _ in 1 2; do
        unshare --pid --fork --mount-proc mpiexec -n 2 ./callback
        assert_rows mpi 1,2 MPI_Allreduce,2
    done
    assert_equal "$(count_runs)" 2
}
