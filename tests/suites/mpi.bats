#!/usr/bin/env bats
# MPI jobs, under Open MPI and MPICH with their own mpirun.
# shellcheck disable=SC2030,SC2031 # Each test has its own environment, as intended.

load ../helpers
load ../mpi
load ../tables

# The programs that several tests run are built once for each MPI, all at once, into an empty cache.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export XDG_CACHE_HOME=$BATS_FILE_TMPDIR/cache BUILT=$BATS_FILE_TMPDIR
    cp "$FIXTURES"/mpi/*.* .
    cat >Makefile <<'END'
all: $(foreach mpi,openmpi mpich,$(addsuffix .$(mpi),traffic threads bindings endings))
traffic.%: traffic.c ; mpicc.$* -O2 -w $< -o $@
threads.%: threads.c ; mpicc.$* -O2 -w -pthread $< -o $@
bindings.%: bindings.f90 ; mpifort.$* -O2 -w -fopenmp $< -o $@
endings.%: endings.cc ; mpicxx.$* -O2 $< -o $@
END
    prof-wrap make -s -j4
}

# assert_mpi ROW...: the MPI view has these rows of function,calls,bytes_sent,bytes_received.
assert_mpi() {
    assert_rows mpi 1,2,4,5 "$@"
}

check_traffic() {
    "mpirun.$1" -np 3 "$BUILT/traffic.$1"
    assert_mpi MPI_Init,3,0,0 MPI_Finalize,3,0,0 MPI_Comm_rank,3,0,0 MPI_Wtime,6,0,0 \
        MPI_T_init_thread,3,0,0 MPI_T_cvar_get_num,3,0,0 MPI_Pcontrol,6,0,0 MPI_Barrier,6,0,0 \
        MPI_Send,13,1000,0 MPI_Ssend,2,44,0 MPI_Recv,12,0,1044 MPI_Sendrecv,3,24,24 \
        MPI_Isend,150,1800,0 MPI_Irecv,153,0,1800 MPI_Wait,6,0,0 MPI_Waitall,24,0,0 \
        MPI_Send_init,3,0,0 MPI_Startall,12,240,240 MPI_Put,1,24,0 MPI_Get,1,0,28 \
        MPI_Bcast,3,40,80 MPI_Reduce,3,48,16 MPI_Allreduce,3,48,48 MPI_Gather,3,12,12 \
        MPI_Gatherv,3,24,24 MPI_Scatter,3,24,24 MPI_Allgather,3,12,36 MPI_Alltoallv,3,72,72 \
        MPI_Ialltoall,3,72,72 MPI_Neighbor_alltoall,3,24,24 \
        MPI_Neighbor_allgather,3,12,16 MPI_Neighbor_alltoallv,3,24,24 \
        MPI_File_write_at_all,3,120,0 MPI_File_read_at,6,0,60
    # The wrappers' own calls are not the program's.
    refute_output --regexp 'MPI_Type_size|MPI_Get_count|MPI_Comm_size|MPI_Group'

    run rows ranks 1-4 --table messages
    assert_output "$(printf '%s\n' 0,1,65,1688 0,2,2,28 1,0,1,28 1,2,55,688 2,0,55,688 2,1,1,40)"

    # Neither the MPI's own files, nor its threads, nor what it does while paused.
    run rows io 1,2,4,5,7,9
    assert_output "$PWD/shared.dat,18,60,120,6,3"
    run rows threads 1,3
    assert_output $'0,0\n1,0\n2,0'
    prof-report --format json >report.json
    run jq -r '.tables.functions[] | select(.kind == "io" or .kind == "wait").function' report.json
    refute_output --regexp '(^|'$'\n'')[a-z]'
    # Nor are the wrappers functions of the program.
    run jq -r '.tables.functions[] | select(.kind == "function").function' report.json
    refute_output --partial MPI_
    assert grep -qF 'MPI_Pcontrol(0)' report.json

    run prof-report --view callers --function MPI_Irecv --format csv
    assert_line --regexp '^(nonblocking|post),'
    assert_equal "$(count_runs)" 1
}

@test "Open MPI: exact calls and bytes in C" {
    check_traffic openmpi
}

@test "MPICH: exact calls and bytes in C" {
    check_traffic mpich
}

@test "MPICH: large counts, persistent collectives, partitions and sessions" {
    prof-wrap mpicc.mpich -O2 "$FIXTURES/mpi/newer.c" -o newer
    mpirun.mpich -np 2 ./newer
    assert_mpi MPI_Session_init,2,0,0 MPI_Allgatherv_c,2,12,24 MPI_Isendrecv,2,16,16 \
        MPI_Start,6,60,60 MPI_Startall,2,200,200 MPI_Isend_c,2,56,0 MPI_Mrecv_c,2,0,56
    assert_rows ranks:messages 1-4 0,1,3,236 1,0,2,36
}

@test "a program that uses only sessions has its rank, its peers and its ending" {
    prof-wrap mpicc.mpich -O2 "$FIXTURES/mpi/sessions.c" -o sessions
    mpirun.mpich -np 2 ./sessions
    run rows ranks 1-4 --table messages
    assert_output 0,1,2,160
    run prof-report --width 0
    refute_output --partial MPI_Finalize
}

@test "MPI calls within a callback leave the call around them whole" {
    prof-wrap mpicc.mpich -O2 "$FIXTURES/mpi/callback.c" -o callback
    mpirun.mpich -np 2 ./callback
    assert_mpi MPI_Allreduce,2,24,24
}

@test "mpif.h, use mpi and use mpi_f08 count each call once, with threads too" {
    for mpi in openmpi mpich; do
        "mpirun.$mpi" -np 2 "$BUILT/bindings.$mpi"
        run rows mpi 1,2,4,5
        assert_output "$(printf '%s\n' MPI_Allreduce,6,48,48 MPI_Alltoallv,6,48,48 \
            MPI_Bcast,2,16,16 MPI_Comm_get_attr,6,0,0 MPI_Comm_get_name,6,0,0 MPI_Comm_rank,2,0,0 \
            MPI_Finalize,2,0,0 MPI_Init_thread,2,0,0 MPI_Irecv,6,0,72 MPI_Isend,6,72,0 \
            MPI_Pcontrol,4,0,0 MPI_Recv,3,0,120 MPI_Send,3,120,0 MPI_Sendrecv_replace,4,16,16 \
            MPI_Waitall,6,0,0 MPI_Wtime,12,0,0 | LC_ALL=C sort)"
        assert_rows callers:MPI_Send 1,2 with_header,1 with_module,1 with_f08,1
        run rows io 1
        assert_output ''
    done
}

@test "threads that communicate at once are counted exactly" {
    for mpi in openmpi mpich; do
        "mpirun.$mpi" -np 2 "$BUILT/threads.$mpi"
        assert_mpi MPI_Isend,240,480,0 MPI_Send,6,60,0 MPI_Irecv,246,0,540 MPI_Waitall,242,0,0
        run rows ranks 1-4 --table messages
        assert_output $'0,1,123,270\n1,0,123,270'
    done
}

# exported PATTERN FILE...
exported() {
    nm -D --defined-only "${@:2}" | awk '$2 ~ /[TWi]/ { print $3 }' | grep -E "$1" | LC_ALL=C sort -u
}

@test "every function that the library exports is wrapped" {
    for mpi in openmpi mpich; do
        local program=$BUILT/bindings.$mpi libraries
        mapfile -t libraries < <(ldd "$program" | awk '/libmpi/ { print $3 }')
        exported '^MPIX?_(T_)?[A-Za-z][a-z_0-9]*[a-z0-9]$' "${libraries[@]}" |
            grep -Ev '_f(08)?$' >in-c
        assert [ "$(wc -l <in-c)" -gt 400 ]
        assert grep -q MPI_T_pvar_read in-c
        # In Fortran: each procedure that has a C function, in whichever interface.
        exported '^mpix?_.*[^_]_$' "${libraries[@]}" |
            awk 'NR == FNR { c[tolower($0)]; next }
                { name = $0; sub(/(_f08|_f08ts|_cptr)?(_large)?_$/, "", name) } name in c' in-c - \
            >in-fortran
        assert [ "$(wc -l <in-fortran)" -gt 600 ]
        run comm -23 <(LC_ALL=C sort in-c in-fortran) <(exported . "$program") --nocheck-order
        assert_output ''
    done
}

@test "a rank that aborts, is killed or does not finalize is named, and the rest is reported" {
    for mpi in openmpi mpich; do
        run ! "mpirun.$mpi" -np 2 "$BUILT/endings.$mpi" abort
        assert_rows ranks:ranks 1 0 1
        assert_rows mpi 1,2 MPI_Init,2 MPI_Abort,1
        run prof-report --width 0
        assert_line 'Called MPI_Abort (code 3): rank 1.'

        run ! "mpirun.$mpi" -np 2 "$BUILT/endings.$mpi" kill
        assert_rows ranks:ranks 1,3 1,partial
        assert_rows mpi 1,2 MPI_Init,2

        run "mpirun.$mpi" -np 2 "$BUILT/endings.$mpi" no-finalize
        run prof-report --width 0
        assert_line --regexp '^Ended without MPI_Finalize: ranks? (0-)?1\.$'
    done
    assert_equal "$(count_runs)" 6
}

@test "processes that never call MPI_Init still form their job's run" {
    for mpi in openmpi mpich openmpi mpich; do
        "mpirun.$mpi" -np 2 "$BUILT/endings.$mpi" no-init
        assert_rows ranks:ranks 1 0 1
    done
    assert_equal "$(count_runs)" 4
}

# Two names for this machine give each rank a proxy of its own, as on two nodes.
@test "a Hydra job on several nodes is one run, even if its port is used again" {
    local two_nodes=(mpirun.mpich -launcher fork -hosts 'localhost,127.0.0.1' -np 2)
    "${two_nodes[@]}" "$BUILT/endings.mpich" no-init
    assert_rows ranks:ranks 1 0 1
    local port=$((20000 + $$ % 10000))
    for _ in 1 2; do
        MPIEXEC_PORT_RANGE=$port:$((port + 9)) "${two_nodes[@]}" "$BUILT/endings.mpich" finish
        assert_mpi MPI_Barrier,4,0,0
    done
    assert_equal "$(count_runs)" 3
}

@test "a launcher that is known only by its PMI or PMIx, and none at all, give one run per job" {
    for _ in 1 2; do
        mpirun.mpich -np 2 env -u MPI_LOCALNRANKS "$BUILT/endings.mpich" finish
        assert_mpi MPI_Barrier,4,0,0
        mpirun.openmpi -np 2 env -u OMPI_COMM_WORLD_RANK "$BUILT/endings.openmpi" finish
        assert_mpi MPI_Barrier,4,0,0
        "$BUILT/endings.mpich" finish
        assert_mpi MPI_Barrier,2,0,0
    done
    assert_equal "$(count_runs)" 6
}

@test "a rank that is not instrumented hangs nobody, whatever the launcher says" {
    mpicxx.mpich "$FIXTURES/mpi/endings.cc" -o plain
    local hidden=(env -u MPI_LOCALNRANKS PALS_APID=7 PALS_RANKID=0)
    timeout 60 mpirun.mpich -np 1 "${hidden[@]}" "$BUILT/endings.mpich" finish : \
        -np 1 "${hidden[@]}" ./plain finish
    assert_mpi MPI_Barrier,2,0,0
}

# These variables stand in for Slurm.
@test "each srun step and array task is its own run, and one task is no job" {
    task() {
        SLURM_JOB_ID=$1 SLURM_STEP_ID=$2 SLURM_STEP_NUM_TASKS=$3 SLURM_PROCID=$4 \
            "$BUILT/endings.mpich" no-init
    }
    task 70 0 2 0 && task 70 0 2 1
    task 70 1 2 0 && task 70 1 2 1
    task 72 0 1 0 && task 72 0 1 0
    task 71 0 3 0 && task 71 0 3 2
    assert_equal "$(count_runs)" 5
    run prof-report --width 0
    assert_output --partial 'Missing from this job of 3: rank 1,'
}

@test "a bare -lmpi gets the right header, and the program needs no cache" {
    cp -a "$XDG_CACHE_HOME" cache
    export XDG_CACHE_HOME=$PWD/cache
    # shellcheck disable=SC2046
    prof-wrap gcc -O2 -w $(pkg-config --cflags mpich) -c "$FIXTURES/mpi/threads.c"
    prof-wrap gcc threads.o -lmpich -o threads
    assert_equal "$(stat -c %a cache/profwrap/mpi/* | sort -u)" 700
    rm -r cache
    mpirun.mpich -np 2 ./threads
    assert_mpi MPI_Send,6,60,0
}

@test "MPI calls of shared libraries count once, instrumented or not" {
    for name in plain profiled; do
        echo "#include <mpi.h>
            void $name(void) { char c = 0; MPI_Bcast(&c, 1, MPI_CHAR, 0, MPI_COMM_WORLD); }" >$name.c
    done
    echo '#include <mpi.h>
        void plain(void), profiled(void);
        int main(void) { MPI_Init(0, 0); plain(); profiled(); return MPI_Finalize(); }' >main.c
    mpicc.mpich -shared -fPIC plain.c -o libplain.so
    prof-wrap mpicc.mpich -shared -fPIC profiled.c -o libprofiled.so
    prof-wrap mpicc.mpich main.c ./libplain.so ./libprofiled.so -o main
    mpirun.mpich -np 2 ./main
    assert_mpi MPI_Bcast,4,2,2
    assert_rows callers:MPI_Bcast 1,2 plain,2 profiled,2
}

@test "prof-run gives plain programs the wrappers of the MPI that they load" {
    mpicc.openmpi -O2 -w -Wl,-z,now "$FIXTURES/mpi/traffic.c" -o traffic
    prof-run -q mpirun.openmpi -np 3 ./traffic
    assert_mpi MPI_Init,3,0,0 MPI_Send,13,1000,0 MPI_Irecv,153,0,1800 MPI_Alltoallv,3,72,72
    assert_rows ranks:messages 1-4 0,1,65,1688
    run rows threads 1
    assert_line 2

    mpifort.mpich -O2 -w -fopenmp "$FIXTURES/mpi/bindings.f90" -o bindings
    mpirun.mpich -np 2 prof-run ./bindings
    assert_mpi MPI_Allreduce,6,48,48 MPI_Irecv,6,0,72 MPI_Send,3,120,0

    prof-run -q mpirun.mpich -np 2 "$BUILT/threads.mpich"
    assert_mpi MPI_Send,6,60,0 MPI_Irecv,246,0,540
    assert_equal "$(count_runs)" 3
}

@test "with --embed, the ranks need nothing of the install" {
    prof-wrap --embed mpicxx.openmpi -O2 "$FIXTURES/mpi/endings.cc" -o endings
    run readelf --dynamic endings
    refute_output --partial profwrap
    mpirun.openmpi -np 2 ./endings finish
    assert_mpi MPI_Barrier,4,0,0
}

@test "an adapted Makefile profiles MPI too" {
    cp "$FIXTURES/mpi/threads.c" .
    # shellcheck disable=SC2016
    printf '%s\n' 'CC = mpicc.mpich' 'CFLAGS = -O2 -w' 'threads: threads.o' \
        $'\t$(CC) $(LDFLAGS) -o $@ threads.o' >Makefile
    prof-adapt --apply
    run ! grep -F "$XDG_CACHE_HOME" Makefile
    make
    mpirun.mpich -np 2 ./threads
    assert_mpi MPI_Send,6,60,0
}

# stand_in shared|static [FLAG...]: builds fixtures/mpi/stand-in as an install in ./mpi.
stand_in() {
    rm -rf mpi && mkdir -p mpi/lib mpi/include
    cp "$FIXTURES/mpi/stand-in/mpi.h" mpi/include
    gcc -fPIC "${@:2}" -c "$FIXTURES/mpi/stand-in/library.c" -o mpi/library.o
    if [ "$1" = shared ]; then
        gcc -shared mpi/library.o -o mpi/lib/libmpi.so
    else
        ar rc mpi/lib/libmpi.a mpi/library.o
    fi
}

link_with_stand_in() {
    prof-wrap gcc -Impi/include "$FIXTURES/mpi/stand-in/program.c" -Lmpi/lib -lmpi \
        -Wl,-rpath,"$PWD/mpi/lib" -o program "$@"
}

@test "a stand-in MPI without PMPI_, or without PMPI_T_, is measured; shared or static" {
    for layer in -DNO_PMPI -DWITH_PMPI; do
        for form in shared: static: static:-static; do
            stand_in "${form%:*}" "$layer"
            # shellcheck disable=SC2086
            run link_with_stand_in ${form#*:}
            assert_success
            refute_output --partial warning
            ./program
            run rows mpi 1,2,4,5
            assert_output "$(printf '%s\n' MPI_Finalize,1,0,0 MPI_Init,1,0,0 MPI_Recv,5,0,60 \
                MPI_Send,5,60,0 MPI_T_init_thread,1,0,0)"
        done
    done
}

# as_ranks RANKS [VARIABLE=VALUE...]: runs ./program once as each rank. RANK in a value is replaced.
as_ranks() {
    local rank settings=("${@:2}")
    for ((rank = 0; rank < $1; rank++)); do
        env STAND_IN_RANK=$rank STAND_IN_SIZE="$1" "${settings[@]/=RANK/=$rank}" ./program
    done
}

# The variables stand in for launchers that no package has.
@test "a job is one run if anything names it, and else each rank says why it is alone" {
    stand_in shared
    link_with_stand_in
    local slurm=(SLURM_JOB_ID=70 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=RANK)
    local pals=(PALS_APID=70.0 PALS_RANKID=RANK) runs=0
    one_more_run() {
        as_ranks 2 "$@"
        assert_mpi MPI_Send,10,120,0
        assert_equal "$(count_runs)" $((++runs))
    }
    one_more_run "${pals[@]}" "${slurm[@]}"
    one_more_run "${pals[@]}" "${slurm[@]}" PMI_SIZE=2
    one_more_run "${pals[@]}" "${slurm[@]}" PMI_SIZE=2 SLURM_RESTART_COUNT=1
    one_more_run PALS_APID=71
    one_more_run PROFWRAP_JOB=mine
    # Identities that repeat, as Open MPI 5's do in containers.
    for _ in 1 2 3; do
        one_more_run OMPI_COMM_WORLD_RANK=RANK OMPI_COMM_WORLD_SIZE=2 PMIX_NAMESPACE=prterun-box-1@1
    done

    as_ranks 2
    assert_equal "$(count_runs)" $((runs + 2))
    run prof-report --width 0
    assert_output --partial 'The launcher gave this job no identity, so each rank is a run of its own.'
}

@test "a rank's calls to the file system do not grow with the job" {
    stand_in shared
    link_with_stand_in
    # calls_as RANK RANKS
    calls_as() {
        rm -rf profwrap.out
        STAND_IN_RANK=$1 STAND_IN_SIZE=$2 PROFWRAP_JOB=big \
            strace -e trace=%file,getdents64,fsync,flock -e signal=none -o calls ./program
        # On a busy machine, /proc is asked about the delay, and a snapshot may come between, which
        # looks for a request and writes the one file again.
        sed -E '/"\/proc\/|\/dev\/shm\//d; s/rank-[0-9]+/rank-N/g; s/0x[0-9a-f]+|[0-9]+-[0-9a-f]{10}//g' calls |
            cut -d, -f1-3 | sort -u | wc -l
    }
    local few
    few=$(calls_as 1 2)
    assert_equal "$(calls_as 99999 100000)" "$few"
    run ! grep getdents calls
}

@test "prof-run sees an MPI that comes with a plug-in, and shows none to other programs" {
    stand_in shared -DWITH_PMPI
    gcc -shared -fPIC -Dmain=run -Impi/include "$FIXTURES/mpi/stand-in/program.c" -Lmpi/lib -lmpi \
        -Wl,-rpath,"$PWD/mpi/lib" -o plug-in.so
    gcc "$FIXTURES/mpi/host.c" -o host -ldl
    run -0 prof-run -q ./host ./plug-in.so
    assert_output 'no MPI_Init, no child'
    assert_mpi MPI_Send,5,60,0 MPI_Recv,5,0,60

    rm -r mpi/include
    touch mpi/lib/libmpi.so
    run -0 prof-run -q ./host ./plug-in.so
    run prof-report --width 0
    assert_output --partial "MPI calls are not recorded, since its wrappers could not be built"
}

@test "a program that holds the MPI wrappers of release 0.1 runs unharmed" {
    stand_in shared
    link_with_stand_in "$FIXTURES/mpi/release-0.1.c"
    run -0 ./program
    assert_output 'none of them records'
}

@test "with no cache folder to write to, the wrappers go to a private temporary one" {
    stand_in shared
    export XDG_CACHE_HOME=/dev/null/cache TMPDIR=$PWD
    link_with_stand_in
    ./program
    assert_mpi MPI_Send,5,60,0
    assert_equal "$(stat -c %a "profwrap-mpi.$UID")" 700
    chmod 777 "profwrap-mpi.$UID"
    run ! link_with_stand_in
    assert_output --partial 'set XDG_CACHE_HOME'
}

@test "a program's own MPI function wins, and a library of stubs is no MPI" {
    stand_in shared -DWITH_PMPI
    echo 'int MPI_Finalize(void) { return __builtin_puts("mine") < 0; }' >own.c
    link_with_stand_in own.c
    run ./program
    assert_output mine
    assert_mpi MPI_Send,5,60,0

    ar rc libmpi_stubs.a mpi/library.o
    prof-wrap gcc -Impi/include "$FIXTURES/mpi/stand-in/program.c" -L. -lmpi_stubs -o serial
    ./serial
    run rows mpi 1
    assert_output ''
}

@test "a project's library that is only named like an MPI's is linked as usual" {
    echo 'int mpi_helper(void) { return 0; }' >helper.c
    echo 'int mpi_helper(void); int main(void) { return mpi_helper(); }' >main.c
    gcc -c helper.c && ar rc libmpi_utils.a helper.o
    prof-wrap gcc main.c -L. -lmpi_utils -o serial
    ./serial
    assert_calls main=1
    # Nor does each change of it make the wrappers be compiled again.
    local before
    before=$(ls "$XDG_CACHE_HOME/profwrap/mpi")
    prof-wrap mpicc.mpich main.c -L. -lmpi_utils -o parallel
    assert_equal "$(ls "$XDG_CACHE_HOME/profwrap/mpi")" "$before"
}

@test "an MPI whose header cannot be found fails the link, and says what to do" {
    stand_in shared
    prof-wrap gcc -Impi/include -c "$FIXTURES/mpi/stand-in/program.c"
    mv mpi/include elsewhere
    run ! prof-wrap gcc program.o -Lmpi/lib -lmpi -o program
    assert_output --partial 'cannot read the mpi.h of mpi/lib/libmpi.so (put its mpicc on PATH'
    CPATH=elsewhere prof-wrap gcc program.o -Lmpi/lib -lmpi -o program
    touch mpi/lib/libmpi.so
    prof-wrap gcc program.o -I elsewhere -L mpi/lib -l mpi -o program
}

@test "the header of another MPI or ABI than the library's fails the link" {
    stand_in shared
    cp mpi/lib/libmpi.so mpi/lib/libmpi_abi.so
    run ! prof-wrap gcc -Impi/include "$FIXTURES/mpi/stand-in/program.c" -Lmpi/lib -lmpi_abi
    assert_output --partial 'for another MPI or ABI than the library'
}

@test "the manual's examples run" {
    cp "$FIXTURES/mpi/traffic.c" app.c
    printf '%s\n' 'CC = mpicc' 'CFLAGS = -w' 'app:' >Makefile
    sed -n '/^\.Sh EXAMPLES/,/^\.Sh SEE/p' "$TESTS/../man/profwrap-calls.7" |
        sed -n '/^\.Bd/,/^\.Ed/{/^\./!p}' >examples
    run -0 sh -e examples
    assert_output --partial MPI_Irecv
    assert_output --partial 'Who sends how much to whom'
    assert_output --partial shared.dat
}
