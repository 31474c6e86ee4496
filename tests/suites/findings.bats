#!/usr/bin/env bats
# The findings: each rule on a described profile with exact times, and some on real programs.

load ../helpers
load ../report

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    echo 'void tiny(void) {}' >tiny.c
    cc -O2 -g1 -c tiny.c
    c++ -O2 -fno-inline -fno-ipa-icf -g1 "$FIXTURES/findings/model.cc" tiny.o -o app
}

setup() {
    enter_scratch
}

# assert_findings ROW... <DESCRIPTION: each row is "kind,function,gain_percent".
assert_findings() {
    rm -rf profwrap.out
    describe run
    run columns 1,2,5 --view findings
    assert_output "$(printf '%s\n' kind,function,gain_percent "$@")"
}

# assert_says TEXT: in the findings' text.
assert_says() {
    run prose --view findings
    assert_output --partial "$1"
}

@test "a healthy run has no findings, and its hottest place is named" {
    assert_findings <<'E'
process wall=1000
thread
main calls=1 self=230
 solve calls=1 self=700
  lib:malloc library=libc.so.6 self=70
E
    assert_says 'No findings. The hottest function is solve, with 77% of the time; its hottest line is model.cc:6.'
}

@test "a run that is too short or too disturbed says so" {
    assert_findings <<'E'
process wall=90
thread
main calls=1 self=10
 lib:malloc library=libc.so.6 self=80
E
    assert_says 'Too short to judge'
    assert_findings <<'E'
process wall=2000
thread #processors=2 #first_processor=1
main calls=1 self=1000 preempted=1000
E
    assert_says 'Too disturbed to judge fully: for 50% of its time the program waited for a processor.'
}

@test "allocation is charged to the user's function, past wrappers and the C++ library" {
    local grow
    grow=$(nm "$BATS_FILE_TMPDIR/app" | awk '/_M_realloc_insert/ { print $3; exit }')
    assert_findings allocation,assemble,40 <<E
process wall=1000
thread
main calls=1 self=400
 assemble calls=1 self=100
  xmalloc calls=9 self=10
   lib:malloc library=libc.so.6 self=200
  $grow calls=9 self=30
   lib:operator\\040new(unsigned\\040long) library=libstdc++.so.6 self=170
 solve calls=1 self=40
  xmalloc calls=9
   lib:malloc library=libc.so.6 self=50
E
    assert_says '1. 40% could be saved: allocating and freeing memory takes 45% of the time, 40% in assemble (model.cc:5) alone.'
    assert_findings allocation,assemble,50 <<'E'
process wall=1000
thread
main calls=1 self=500
 assemble calls=1
  lib:malloc library=libc.so.6 self=200
 solve calls=1
  lib:free library=libc.so.6 self=300
E
}

@test "building strings is allocation if it allocates often" {
    local run='process wall=1000
main calls=1 self=600
 assemble calls=1
heap count=COUNT bytes=900000000
  lib:std::__cxx11::basic_string<char>::_M_append library=libstdc++.so.6 self=400'
    assert_findings allocation,assemble,40 <<<"${run/COUNT/20000000}"
    assert_findings <<<"${run/COUNT/1000}"
}

@test "page faults are a finding only if pages are touched again" {
    local paths=$'thread\nmain calls=1 self=600\n solve calls=1 self=100 system=300 faults=100000'
    assert_findings page-faults,solve,27 <<<"process wall=1000 #page_faults=100000 #peak_resident=40960000
$paths"
    assert_says 'That is 10 for each page that the program holds'
    assert_findings <<<"process wall=1000 #page_faults=100000 #peak_resident=409600000
$paths"
}

@test "small I/O is a finding, but not large, buffered or waiting I/O" {
    assert_findings small-io,solve,30 <<'E'
process wall=1000
thread
main calls=1 self=100
 solve calls=1
  io:write calls=200000 out=1600000 cpu=300
 assemble calls=1
  io:write calls=2000 out=16000000 cpu=200
  io:fprintf calls=200000 out=16000000 cpu=200
  io:read calls=2000 in=2000 self=200
E
    assert_says '200000 calls such as write, with 8 bytes on average.'
}

@test "long records on a stream are small I/O if they keep the kernel busy" {
    local paths=$'main calls=1 self=600\n solve calls=1\n  io:fprintf calls=500000 out=25000000 cpu=400'
    assert_findings small-io,solve,40 <<<"process wall=1000 #system=300000000
$paths"
    assert_findings <<<"process wall=1000 #system=20000000
$paths"
    assert_findings <<<"process wall=1300 #system=320000000
$paths
 assemble calls=1 system=300"
}

@test "opening a file again and again is small I/O" {
    assert_findings small-io,solve,60 <<'E'
process wall=1000
thread
main calls=1 self=400
 solve calls=1
  io:fopen calls=50000 cpu=400
  io:fclose calls=50000 cpu=200
E
    assert_says 'the same files 50000 times'
    local run='process wall=1000
main calls=1 self=400
 solve calls=1
  io:open calls=50000 cpu=300
  io:close calls=50000 cpu=100
  io:write calls=CALLS out=500000 cpu=200'
    assert_findings small-io,solve,60 <<<"${run/CALLS/50000}"
    assert_findings small-io,solve,40 small-io,solve,20 <<<"${run/CALLS/500000}"
}

@test "threads that share a processor are oversubscribed, unless others took it from them" {
    local thread=$'thread #processors=1 #first_processor=1\nsolve calls=1 self=1000 preempted=1000'
    assert_findings oversubscribed,solve,50 <<<"process wall=2000 #machine_processors=8
$thread
$thread"
    assert_says "2 busy threads share 1 processor of the machine's 8"
    assert_findings oversubscribed,solve, <<<"process wall=2000 #machine_processors=1
$thread
$thread"
    local spinner=${thread/self=1000/self=600}$'\n wait:pthread_spin_lock cpu=400'
    assert_findings oversubscribed,solve,40 <<<"process wall=2000 #machine_processors=1
$spinner
$spinner"
    assert_findings <<<"process wall=2000 #machine_processors=8
$thread
${thread/first_processor=1/first_processor=2}"
    assert_says 'Too disturbed'
}

@test "more processors save the spinning of threads that share one, and none of their serial work" {
    local thread=$'thread #processors=1 #first_processor=1\nsolve calls=1 self=500 preempted=1000'
    local spinner=$thread$'\n wait:pthread_spin_lock cpu=500'
    assert_findings oversubscribed,solve,75 <<<"process wall=2000 #machine_processors=2
$spinner
$spinner"
    thread=${thread/preempted=1000/preempted=500}
    assert_findings oversubscribed,solve,25 <<<"process wall=2000 #machine_processors=2
${thread/self=500/self=1500}
$thread"
    # The other processor has a crowd of its own.
    local other=${thread/first_processor=1/first_processor=2}
    assert_findings oversubscribed,solve, <<<"process wall=1000 #machine_processors=2
$thread
$thread
$other
$other"
}

@test "a team that outnumbers its processors is oversubscribed, though it sleeps while it waits" {
    # team PROCESSORS
    team() {
        local thread="thread #processors=$1 #first_processor=1"
        printf '%s\n' 'process wall=1000 #machine_processors=4' "$thread" main \
            ' lib:GOMP_parallel library=libgomp.so.1' \
            'parallel body=solve threads=8 entries=10000 wall=1000 critical=150 work=1200' \
            '  solve self=150'
        for _ in {1..7}; do printf '%s\n' "$thread" 'solve self=150'; done
    }
    assert_findings oversubscribed,solve,70 < <(team 4)
    assert_says '8 busy threads share 4 processors, and their team loses 85% of its time'
    assert_findings short-regions,main,85 < <(team 8)
}

# rank NUMBER: the start of a rank's description.
rank() {
    printf '%s\n' "process rank=$1 ranks=2 wall=1000 start=1" 'mpi from=0 until=1000' main
}

@test "an imbalance between ranks is one finding, at the late rank's function" {
    assert_findings mpi-imbalance,assemble,20 <<E
$(rank 0)
 assemble self=200
 solve self=400
 mpi:MPI_Allreduce calls=10 self=400
sizes role=4 timed=10 time=400 shortest=40
$(rank 1)
 assemble self=600
 solve self=400
 mpi:MPI_Allreduce calls=10
sizes role=4 timed=10
E
    assert_says 'rank 0 waits for rank 1, which spends 3.0 times as long in assemble (model.cc:5).'
}

@test "a slight imbalance is a finding only if a function takes twice as long" {
    # uneven ASSEMBLE SOLVE: rank 0's times, against 400 and 600.
    uneven() {
        printf '%s\n' "$(rank 0)" " assemble self=$1" " solve self=$2" ' mpi:MPI_Barrier self=300' \
            "$(rank 1)" ' assemble self=400' ' solve self=600'
    }
    assert_findings < <(uneven 280 420)
    assert_findings mpi-imbalance,assemble,15 < <(uneven 100 600)
}

@test "ranks that first meet at the end of MPI can be uneven too" {
    assert_findings mpi-imbalance,solve,45 <<E
$(rank 0 | sed 's/from=0 until=1000/from=1 until=101/')
 solve self=100
 mpi:MPI_Finalize self=900
$(rank 1)
 solve self=1000
E
}

@test "turns between barriers are waiting, and no imbalance" {
    local rank
    for rank in 0 1; do
        cat <<E
$(rank $rank)
 solve self=500
 mpi:MPI_Barrier calls=2 self=500
sizes role=4 timed=2 time=500 shortest=0
lead-up class=0 calls=1 time=0
lead-up class=0 line=2 time=500
lead-up class=9 calls=1 time=500
step number=0 useful=$((rank ? 500 : 0))
step number=1 useful=$((rank ? 0 : 500))
E
    done >job
    assert_findings mpi-waiting,solve,50 <job
}

@test "ranks that work in turn wait for the function before the send" {
    assert_findings mpi-waiting,solve,50 <<E
$(rank 0)
 solve self=500
 mpi:MPI_Send calls=10
sizes role=1 class=3 timed=10 time=0.01 shortest=0.001 peer=1 tag=7
lead-up class=0 line=2 time=500
 mpi:MPI_Barrier calls=10 self=500
sizes role=4 timed=10 time=500 shortest=50
$(rank 1)
 mpi:MPI_Recv calls=10 self=500.01
sizes role=1 class=3 timed=10 time=500.01 shortest=49 peer=0 tag=7
lead-up class=9 calls=10 time=500
 solve self=499.99
 mpi:MPI_Barrier calls=10
sizes role=4 timed=10
E
}

@test "small messages are a finding, with the calls that complete them, and large ones are not" {
    local paths=' solve self=400
  mpi:MPI_Sendrecv calls=2000 out=80000000 self=300
 assemble
  mpi:MPI_Isend calls=100000 out=800000 self=100
  mpi:MPI_Wait calls=100000 self=200'
    assert_findings small-messages,assemble,30 <<<"$(rank 0)
$paths
$(rank 1)
$paths"
}

@test "OpenMP's imbalance, short regions and serial code each have their finding" {
    assert_findings omp-imbalance,main,30 <<'E'
process wall=1000
main
 lib:GOMP_parallel library=libgomp.so.1
parallel body=solve entries=100 wall=1000 critical=1000 work=1400
  solve self=1000
E
    assert_findings short-regions,main,60 <<'E'
process wall=1000
main
 lib:GOMP_parallel library=libgomp.so.1
parallel body=solve entries=500000 wall=1000 critical=500 work=800
  solve self=1000
E
    assert_findings omp-serial,assemble,30 <<'E'
process wall=1000
main
 lib:GOMP_parallel library=libgomp.so.1
parallel body=solve threads=4 entries=100 wall=600 critical=600 work=2300
  solve self=600
 assemble self=400
E
}

@test "a team waits for a function of its region, or for one thread; a slight imbalance is none" {
    local opening=$'process wall=1000\nmain\n lib:GOMP_parallel library=libgomp.so.1'
    assert_findings omp-imbalance,assemble,30 <<E
$opening
parallel body=solve entries=100 wall=1000 critical=1000 work=1400
  solve self=100
   assemble self=900
E
    assert_findings omp-serial,main,30 <<E
$opening
parallel body=alone entries=100 wall=1000 critical=1000 work=1400
  alone self=1000 samples=1000
E
    assert_findings <<E
$opening
parallel body=solve entries=100 wall=1000 critical=1000 work=1700
  solve self=1000
E
}

@test "a contended lock is charged to its holder, and promises no more than the processors give" {
    local threads='thread
main
 solve self=1000
held lock=0x1000 time=1000
thread
assemble self=0
waited lock=0x1000 time=1000
 wait:pthread_mutex_lock self=1000'
    assert_findings lock-contention,solve,50 <<<"process wall=1000 #machine_processors=4
$threads"
    assert_findings <<<"process wall=1000 #machine_processors=1
$threads"
    assert_findings lock-contention,solve,60 <<<"process wall=1500 #machine_processors=4
$threads
 lib:pthread_mutex_unlock library=libc.so.6 self=500"
}

@test "the wait for a critical section is at least what the samples show" {
    assert_findings lock-contention,solve,50 <<'E'
process wall=1000 #machine_processors=4
thread
main
 solve self=1000
held lock=0x1000 time=50
thread
assemble self=0
waited lock=0x1000 time=50
 lib:GOMP_critical_start library=libgomp.so.1
  wait:spinning cpu=1000
E
}

@test "steps that grow steadily are a finding, and a change of phase is none" {
    local steps=10,10,10,10,10,30,30,30,30,30,50,50,50,50,50,70,70,70,70,70
    assert_findings growing-cost,solve,75 <<E
process wall=800
main
 solve calls=20 self=800 from=0 to=800 steps=$steps
E
    assert_says 'it takes 7.0 times as long in the last quarter of the 20 steps as in the first'
    assert_findings <<E
process wall=800
main
 solve calls=20 self=800 from=0 to=800 steps=$(sed 's/30/10/g; s/50/70/g' <<<"$steps")
E
}

@test "without a main loop, growth shows beside a function that keeps its pace" {
    # quarters GROWING-TIME...: the other function has 100 ms in each.
    quarters() {
        local from=0 time
        echo "process wall=$((400 + $1 + $2 + $3 + $4))"$'\nmain'
        for time; do
            echo " plain:assemble self=100 from=$from to=$((from + 100 + time))"
            echo " plain:solve self=$time from=$from to=$((from += 100 + time))"
        done
    }
    quarters 50 150 250 350 | describe run
    run columns 1,2 --view findings
    assert_line growing-cost,solve
    assert_findings < <(quarters 10 20 30 900)
    # The first steps of a loop show that it took all that time from the start.
    assert_findings < <(quarters 50 150 250 350 &&
        echo " tiny calls=100000 from=0 to=1 steps=$(printf '0.012,%.0s' {1..99})0.012")
}

@test "a lone function's growth is foretold by its first steps" {
    # lone TIME FIRST RISE: of 100000 calls, the first 100 were followed. Those two are in ns.
    lone() {
        printf '%s\n' "process wall=$1" main " solve calls=100000 self=$1 from=0 to=$1 steps=$(
            seq -s, -f %.0fe-6 "$2" "$3" $(($2 + 99 * $3))
        )"
    }
    assert_findings growing-cost,solve,75 < <(lone 50000 100 10)
    assert_says 'step 100 spends 1.1 us in solve, and the mean of all 100000 is 500.0 us'
    # The growth levels off, or is far more than they foretell.
    assert_findings < <(lone 5000 100 10)
    assert_findings < <(lone 5000000 100 10)
    assert_findings < <(lone 50000 2000 -10)
}

@test "memory that rises throughout is a finding, unless it is one array that fills slowly" {
    local run
    run=$(echo 'process wall=1000' && for at in {0..10}; do echo "resident at=${at}00 bytes=${at}0000001"; done)
    assert_findings memory-growth,assemble, <<<"$run
main self=900 from=0 to=1000
 assemble calls=1000 self=100
heap count=1000 bytes=100000000 peak=100000000 exit=100000000"
    assert_says 'and assemble (model.cc:5) holds 95 MiB at the peak, and never frees it.'
    # For a moment, a growing vector has two copies.
    local spike=$'at=405 bytes=80000000\nresident at=425 bytes=40000000\nresident at=500'
    assert_findings memory-growth,assemble, <<<"${run/at=500/$spike}
main self=900 from=0 to=1000
 assemble calls=1000 self=100
heap count=1000 bytes=100000000 peak=100000000 exit=100000000"
    assert_findings <<<"$run
main self=1000 from=0 to=1000
heap count=1 bytes=100000000 peak=100000000 exit=100000000"
}

@test "a large job is judged by its busiest rank, and by all for its balance" {
    local rank
    for rank in {0..99}; do
        printf '%s\n' "process rank=$rank ranks=100 wall=1000 start=1" 'mpi from=0 until=1000' main
        ((rank == 7)) && echo $' assemble self=100\n  lib:malloc self=400'
        echo " solve self=500"$'\n'" mpi:MPI_Barrier self=$((rank == 7 ? 0 : 500))"
    done >job
    assert_findings mpi-imbalance,assemble,49.5 allocation,assemble,40 <job
    assert_says 'the other ranks wait for rank 7, which does nearly all the work of assemble'
    assert_says 'on rank 7, the busiest, allocating'
}

@test "a tiny function of another file should be inlined" {
    assert_findings not-inlined,tiny,20 <<'E'
process wall=1000
thread
main calls=1 self=300
 tiny calls=200000000 self=400
 solve calls=200000000 self=300
E
    # A template of the C++ library is in a header already.
    assert_findings <<E
process wall=1000
thread
main calls=1 self=600
 $(nm "$BATS_FILE_TMPDIR/app" | awk '/_M_check_len/ { print $3; exit }') calls=200000000 self=400
E
}

@test "hardware counters show cache misses and stalls" {
    assert_findings cache-misses,solve, low-ipc,assemble, <<'E'
process wall=1000
thread
main calls=1 self=250 #PAPI_TOT_INS=3000 #PAPI_TOT_CYC=1000 #PAPI_L3_TCM=90
 solve calls=1 self=450 #PAPI_TOT_INS=1000 #PAPI_TOT_CYC=4000 #PAPI_L3_TCM=50
 assemble calls=1 self=300 #PAPI_TOT_INS=1000 #PAPI_TOT_CYC=2000 #PAPI_L3_TCM=1
E
    assert_says 'misses the cache 50 times in 1000 instructions'
    assert_says '1. 0-18% could be saved'
}

@test "the default report opens with the three greatest findings" {
    assert_findings allocation,main,40 small-io,solve,25 not-inlined,tiny,15 page-faults,assemble,9 <<'E'
process wall=1000 #page_faults=100000 #peak_resident=40960000
thread
main calls=1 self=90
 lib:free library=libc.so.6 self=400
 solve calls=1
  io:write calls=200000 out=1600000 cpu=250
 tiny calls=200000000 self=150
 assemble calls=1 self=10 system=100 faults=100000
E
    run prose
    assert_line --regexp '^1\. 40% could be saved: '
    assert_line '   See: prof-report --view io'
    assert_line '... and 1 more: prof-report --view findings'
    refute_line --regexp '^4\.'
    run prose --function main
    refute_output --partial 'could be saved'
    # A suggested command shows the same run, which need not be the newest.
    prof-report -o 'old run.profwrap'
    run prose --thread 0 'old run.profwrap'
    assert_line "   See: prof-report --view io --thread 0 'old run.profwrap'"
    assert_line "... and 1 more: prof-report --view findings --thread 0 'old run.profwrap'"
}

# findings_of BUILD...: builds and runs a program of fixtures/findings, and lists the kinds and
# functions of its findings. Each runs for a fixed CPU time, nearly all of it in one loop.
findings_of() {
    prof-wrap -q "$@" -o program && ./program >/dev/null && columns 1,2 --view findings | tail -n +2
}

@test "the build's options and the compiler's remarks become findings" {
    local source=$FIXTURES/findings/sum.c
    assert_equal "$(findings_of gcc "$source")" unoptimised,sum
    assert_equal "$(findings_of clang -Og "$source")" unoptimised,sum
    assert_equal "$(findings_of gcc -O2 "$source")" ''
    assert_equal "$(findings_of --loops gcc -O3 "$source")" not-vectorised,sum
    assert_says 'can change the results'
    assert_equal "$(findings_of --loops clang -O3 -ffast-math -march=native "$source")" ''
}

@test "clang's remarks are found for a source beside the build folder" {
    mkdir src build
    cp "$FIXTURES/findings/sum.c" src
    local source=$PWD/src/sum.c
    cd build
    assert_equal "$(findings_of --loops clang -O3 "$source")" not-vectorised,sum
}

@test "std::sqrt keeps a loop from being vectorised, unless it has a branch as well" {
    local source=$FIXTURES/findings/roots.cc
    assert_equal "$(findings_of --loops g++ -O3 "$source")" 'not-vectorised,roots()'
    assert_says 'may set errno'
    sed 's|// may leave|if (x[i] < 0) break;|' "$source" >leaves.cc
    assert_equal "$(findings_of --loops g++ -O3 leaves.cc)" ''
}

@test "Fortran's hidden copies and checks become findings" {
    local source=$FIXTURES/findings/rows.f90
    assert_equal "$(findings_of --loops gfortran -O2 -fno-inline "$source")" array-temporary,sweep
    assert_says 'sweep (rows.f90:9)'
    assert_equal "$(findings_of gfortran -O2 -fno-inline "$source")" array-temporary,sweep
    run findings_of gfortran -O2 -fno-inline -fcheck=bounds "$source"
    assert_line run-time-checks,sweep
}

@test "the source view shows time that has no line as such, and gives no line idle time" {
    describe run <<'E'
process wall=1000
thread
main calls=1 self=0
 wait:pthread_join calls=1 self=1000
thread
solve calls=1 self=600 samples=600
lib:inflate library=libz.so.1 self=400
E
    run prose --view source
    assert_line 'Time that cannot be placed on a line'
    assert_line --regexp '^40.0% +400 ms +inflate$'
    assert_line --regexp '^60.0% +6 +void solve'
    refute_output --partial 100.0%
}

@test "a reference BLAS, vectors of SSE2 and threads bound to one processor become findings" {
    local folder=$FIXTURES/findings
    cc -O2 -fPIC -shared -Dsum=dgemm_ -Dmain=unused "$folder/sum.c" -o libblas.so.3
    printf '%s\n' '#include <time.h>' 'void dgemm_(void);' \
        'int main(void) { while (clock() < CLOCKS_PER_SEC / 4) for (int i = 0; i < 999; i++) dgemm_(); }' >blas.c
    assert_equal "$(findings_of gcc -O2 blas.c "$PWD/libblas.so.3")" reference-blas,main

    local narrow=
    ! grep -qw avx2 /proc/cpuinfo || narrow='narrow-vectors,sum'
    assert_equal "$(findings_of --loops gcc -O3 -ffast-math "$folder/sum.c")" "$narrow"

    prof-wrap -q gcc -O2 "$folder/sum.c" -o program
    prof-run -q taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" sh -c './program & ./program; wait'
    assert_says '2 busy threads share 1 processor'
}
