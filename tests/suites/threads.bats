#!/usr/bin/env bats
# OpenMP's regions and the waits for locks: the analysis on described profiles with exact times, and
# the recording on real programs, whose sleeps set lower bounds however busy the machine is.

load ../helpers
load ../report

export OMP_WAIT_POLICY=passive

# assert_at_least SECONDS NAME COLUMNS OPTION...: in that row, the second of two columns is no less.
assert_at_least() {
    local table
    table=$(columns "${@:3}")
    awk -F, -v name="$2" -v least="$1" '$1 == name && $2 >= least { found = 1 } END { exit !found }' \
        <<<"$table" || fail "$2 has no $1 s in:"$'\n'"$table"
}

describe_team() {
    describe run <<'E'
process wall=1000
thread
main self=50
 _ZN6solver4stepEi self=150
 lib:GOMP_parallel library=libgomp.so.1 self=420
parallel body=work entries=10 wall=800 critical=700 work=380
  work self=380
thread
main calls=0
 lib:GOMP_parallel library=libgomp.so.1
parallel body=work work=700 tasks=4
  work self=400
   leaf self=300
E
}

@test "a region's time is work, imbalance and the rest, and serial code idles the others" {
    describe_team
    run columns 1,4-7,9-11 --view openmp
    assert_line --index 1 main,10,1.08,0.52,0.32,4,2,0.8
    run columns 1-3 --view openmp --table serial
    assert_output $'function,seconds,idle_seconds\nsolver::step(int),0.15,0.15\nmain,0.05,0.05'
}

@test "OpenMP's factors multiply to the share of useful time" {
    describe_team
    run columns 1,2 --view efficiency
    assert_line parallel,0.64
    assert_line openmp_serial,0.9
    assert_line --regexp '^openmp_scheduling,0.8(89|888)'
    assert_line openmp_load_balance,0.8
}

@test "a barrier waits for the function that the late thread has more of" {
    describe_team
    run columns 1-4 --view waits
    assert_line --index 1 'main,omp barrier,0.32,leaf'
}

@test "a routine of OpenMP's that the program calls is its caller's work, in a region or outside" {
    describe run <<'E'
process wall=1000
thread
main
 walk
  lib:omp_get_wtime library=libgomp.so.1 self=400
 lib:GOMP_parallel library=libgomp.so.1 self=500
parallel body=work entries=1 wall=600 critical=600 work=100
  work self=100
thread
main calls=0
 lib:GOMP_parallel library=libgomp.so.1
parallel body=work work=600
  work self=100
   leaf
    lib:omp_get_wtime library=libgomp.so.1 self=500
E
    run columns 1-4 --view waits
    assert_line 'main,omp barrier,0.5,leaf'
    run columns 1-3 --view openmp --table serial
    assert_line walk,0.4,0.4
}

@test "sleep at a barrier is no cause of the wait there" {
    describe run <<'E'
process wall=600
thread
main
 lib:GOMP_parallel library=libgomp.so.1
parallel body=work entries=1 wall=600 critical=600 work=250
  work self=250 blocked=350
thread
main calls=0
 lib:GOMP_parallel library=libgomp.so.1
parallel body=work work=600
  work self=250
   leaf self=300
   walk self=50
E
    run columns 1-4 --view waits
    assert_line 'main,omp barrier,0.35,leaf'
}

@test "a function that the body reaches by a tail call may be the cause" {
    describe run <<'E'
process wall=600
thread
main
 lib:GOMP_parallel library=libgomp.so.1 self=400
parallel body=work entries=1 wall=600 critical=600 work=200
  work self=100
  leaf self=100
thread
main calls=0
 lib:GOMP_parallel library=libgomp.so.1
parallel body=work work=600
  work self=100
  leaf self=500
E
    run columns 1-4 --view waits
    assert_line 'main,omp barrier,0.4,leaf'
}

@test "where threads take turns, it waits for what the last to arrive has more of" {
    describe run <<'E'
process wall=600
thread
main
 lib:GOMP_parallel library=libgomp.so.1 self=100
parallel body=work entries=1 wall=600 critical=600 work=500
  work self=400 #arrived_last=200 #arrived_first=199
   leaf self=100 #arrived_last=90 #arrived_first=10
thread
main calls=0
 lib:GOMP_parallel library=libgomp.so.1 self=100
parallel body=work work=500
  work self=400
   leaf self=100 #arrived_last=90 #arrived_first=10
E
    run columns 1-4 --view waits
    assert_line --index 1 'main,omp barrier,0.2,leaf'
}

@test "a team's waits add up, and a helper's caller is their cause" {
    describe run <<'E'
process wall=1000
thread
main
 lib:GOMP_parallel library=libgomp.so.1 self=500
parallel body=_ZN6solver4stepEi entries=1 wall=1000 critical=900 work=500
  _ZN6solver4stepEi
   walk
    leaf self=500
thread
main calls=0
 lib:GOMP_parallel library=libgomp.so.1 self=100
parallel body=_ZN6solver4stepEi work=900
  _ZN6solver4stepEi
   walk
    leaf self=500
   work
    leaf self=400
E
    run columns 1-4 --view waits
    assert_line --index 1 'main,omp barrier,0.4,work'
    assert_line --index 2 'main,omp scheduling,0.2,'
}

@test "a lock's holders share its waits, and locks on the heap are named by their first waiter" {
    describe run <<'E'
process wall=1000
thread
main self=10
 work self=100
waited lock=0x1000 time=300 count=3 flags=2
waited lock=0x2000 time=100 count=1 flags=2
thread
walk self=100
held lock=0x1000 time=100
held lock=0x2000 time=90
leaf self=100
held lock=0x1000 time=50
E
    run columns 1-4 --view waits
    assert_output - <<'E'
function,call,seconds,cause
work,pthread_mutex_lock,0.3,walk
work,pthread_mutex_lock,0.1,leaf
E
    run columns 1-5 --view waits --table locks
    assert_line --index 1 'mutex of work,4,0.4,work,walk'
}

@test "a function that returns with the lock taken is neither its holder nor its waiter, but its caller is" {
    describe run <<'E'
process wall=1000
thread
main self=10
 leaf self=1
waited lock=0x1000 time=300 flags=2
thread
walk self=300
 leaf self=1
 work self=1
held lock=0x1000 time=300 flags=4 taker=leaf
E
    run columns 1-4 --view waits
    assert_line main,pthread_mutex_lock,0.3,walk
}

assert_regions() {
    run columns 1,4,9,10,14 --view openmp
    assert_line uneven,3,0,2,false
    assert_line in_turns,1,0,2,false
    assert_line tasks,1,15,2,false
    assert_line nested,1,0,2,false
    assert_line --regexp ',2,0,2,true$'
    assert_equal "$(columns 1 --view openmp | grep -cx others)" 4
    assert_at_least 0.09 uneven 1,5 --view openmp
    assert_at_least 0.08 in_turns 1,11 --view openmp
    assert_at_least 0.05 in_order 1,6 --view openmp
    assert_at_least 0.05 tasks 1,5 --view openmp
    assert_at_least 0.01 alone 1,2 --view openmp --table serial
    # Only the other thread sleeps in this region.
    run prof-report --format folded
    assert_line --regexp '^main;uneven;.*;rest;usleep [0-9]{5,}$'
    refute_line --regexp '^[^m].*usleep'
}

@test "with GCC's and LLVM's libraries every construct works, and workers hang beneath the opener" {
    for compiler in gcc clang; do
        prof-wrap -q $compiler -O2 -fopenmp "$FIXTURES/threads/regions.c" -o app
        run --separate-stderr ./app
        assert_output 20665
        assert_regions
        assert_calls rest=29 uneven=3
    done
}

@test "so they do under prof-run, also if they are bound at the start" {
    for compiler in 'gcc -fno-plt' 'clang -Wl,-z,now'; do
        $compiler -O2 -g1 -fopenmp "$FIXTURES/threads/regions.c" -o app
        run --separate-stderr prof-run -q ./app
        assert_output 20665
        assert_regions
    done
}

@test "each kind of lock has its name, its waiter and its holder" {
    prof-wrap -q gcc -O2 -fopenmp "$FIXTURES/threads/locks.c" -o app
    clang -O2 -g1 -fopenmp "$FIXTURES/threads/locks.c" -o plain
    for command in ./app 'prof-run -q ./plain'; do
        $command
        run columns 1,2,4,5 --view waits --table locks
        for lock in table catalogue queue jobs device critical\({sum,turn}\) 'mutex of waiter'; do
            assert_line "$lock,1,waiter,holder"
        done
        refute_output --partial unshared
    done
}

@test "a plug-in keeps the OpenMP library that it brings" {
    gcc -O2 -fopenmp -fPIC -shared -Dmain=run "$FIXTURES/threads/regions.c" -o plugin.so
    cat >host.c <<'E'
#include <dlfcn.h>
int main(int argc, char **argv)
{
    int (*run)(int, char **) = dlsym(dlopen("./plugin.so", RTLD_LAZY), "run");
    return run(argc, argv) || dlsym(RTLD_DEFAULT, "GOMP_parallel");
}
E
    prof-wrap -q cc host.c -o app
    run --separate-stderr ./app
    assert_success
    assert_output 20665

    prof-wrap -q gcc -O2 -fopenmp -fPIC -shared -Dmain=run "$FIXTURES/threads/regions.c" -o plugin.so
    ./app
    run columns 1,4 --view openmp
    assert_line uneven,3
}
