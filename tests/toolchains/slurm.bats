#!/usr/bin/env bats
# A real Slurm with two hosts, whose clocks differ.
load ../helpers
load ../tables
load cluster

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export XDG_CACHE_HOME=$PWD/cache BUILT=$PWD
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1
    export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp
    # Over TCP, UCX hangs in MPI_Finalize now and then, in plain programs too. Debian's MPICH has
    # nothing else.
    export MPICH=$TOOLCHAINS/mpich5 MPICH_CXX=g++ MPIR_CVAR_CH4_NETMOD=ofi FI_PROVIDER=tcp
    local mpich_cxx=("$MPICH/bin/mpicxx" "-Wl,-rpath,$MPICH/lib")
    prof-wrap mpicxx.openmpi "$FIXTURES/mpi/endings.cc" -o endings.openmpi
    prof-wrap "${mpich_cxx[@]}" "$FIXTURES/mpi/endings.cc" -o endings.mpich
    "${mpich_cxx[@]}" "$FIXTURES/mpi/endings.cc" -o plain.mpich
    start_cluster "$PWD/cluster"
}

teardown_file() {
    stop_cluster
}

slurm() {
    on node1 timeout 120 "$1" --nodes 2 --ntasks 4 "${@:2}" </dev/null
}

assert_whole_job() {
    run rows ranks 1-3 --table ranks
    assert_output "$(printf '%s,exit\n' 0,node1 1,node1 2,node2 3,node2)"
}

@test "each step is one run, under srun with PMIx or PMI-2 and under either mpirun" {
    slurm srun --mpi=pmix "$BUILT/endings.openmpi" finish
    assert_whole_job
    slurm srun --mpi=pmi2 "$BUILT/endings.mpich" finish
    assert_whole_job
    slurm srun "$BUILT/endings.mpich" no-init
    assert_whole_job
    slurm salloc mpirun.openmpi "$BUILT/endings.openmpi" finish
    assert_whole_job
    slurm salloc "$MPICH/bin/mpiexec" "$BUILT/endings.mpich" finish
    assert_whole_job
    assert_equal "$(count_runs)" 5
}

@test "each program that is started in an interactive shell is a run of its own" {
    local program="$BUILT/endings.mpich no-init"
    on node1 timeout 120 script -qec \
        "srun -N 2 -n 4 --pty bash -c '[ \$SLURM_PROCID != 0 ] || { $program; $program; }'" /dev/null
    assert_equal "$(count_runs)" 2
    run prof-report
    refute_output --partial Missing
}

@test "a rank that is not instrumented hangs nobody" {
    printf '%s\n' "0-2 $BUILT/endings.mpich finish" "3 $BUILT/plain.mpich finish" >programs
    PALS_APID=1 PALS_RANKID=0 slurm srun --mpi=pmi2 --multi-prog programs
    run prof-report --width 0
    assert_output --partial 'Missing from this job of 4: rank 3,'
}

# The hosts' monotonic clocks are 1000 s apart. No namespace can shift the time of day, so that is
# changed in the files.
@test "the wall time and the timeline do not depend on the hosts' clocks" {
    PROFWRAP_TRACE=1 slurm srun --mpi=pmix "$BUILT/endings.openmpi" finish
    prof-report --format trace >before
    perl -e 'for (@ARGV) {
        open my $file, "+<", $_ or die; seek $file, 32, 0; read $file, my $start, 8;
        seek $file, 32, 0; print $file pack "Q", 2000000000 + unpack "Q", $start }' profwrap.out/*/rank-[23].prof
    prof-report --format trace | cmp - before
    run prof-report --format json
    assert jq -e '.run.wall_seconds < 120' <<<"$output"
}

@test "prof-run measures a plain program on both hosts" {
    on node1 timeout 120 prof-run -q srun -N 2 -n 4 --mpi=pmi2 "$BUILT/plain.mpich" finish </dev/null
    assert_whole_job
    assert_rows mpi 1,2 MPI_Barrier,8
}

# The script stands in for ssh, which passes no variable on.
@test "so it does where Open MPI starts the other host's ranks by a remote shell" {
    cat >remote-shell <<END
#!/bin/sh
shift
exec env -i SLURM_CONF=$SLURM_CONF /usr/bin/srun -Q -w node2 --export=NONE /usr/bin/env -i \\
    PATH=/usr/bin:/bin HOME="$HOME" XDG_CACHE_HOME="$XDG_CACHE_HOME" /bin/sh -c "\$*"
END
    chmod +x remote-shell
    export OMPI_CXX=g++ OMPI_MCA_plm_rsh_agent=$PWD/remote-shell
    export PRTE_MCA_plm_ssh_agent=$PWD/remote-shell
    # check MPICXX MPIRUN
    check() {
        "$1" "$FIXTURES/mpi/endings.cc" -o plain
        on node1 timeout 120 prof-run -q "$2" --leave-session-attached -x OMPI_CXX --bind-to none \
            -H node1:2,node2:2 ./plain finish </dev/null
        assert_whole_job
        assert_rows mpi 1,2 MPI_Barrier,8
    }
    check mpicxx.openmpi mpirun.openmpi
    check "$TOOLCHAINS"/openmpi5/bin/{mpicxx,mpirun}
}

@test "hosts that share no folder leave files that can be copied together" {
    PROFWRAP_OUTPUT=$CLUSTER/local/out slurm srun --mpi=pmix "$BUILT/endings.openmpi" finish
    mkdir profwrap.out
    on node1 cp -r "$CLUSTER/local/out/." profwrap.out
    run prof-report --width 0
    assert_output --partial 'Missing from this job of 4: ranks 2-3,'
    on node2 cp -r "$CLUSTER/local/out/." profwrap.out
    assert_whole_job
}
