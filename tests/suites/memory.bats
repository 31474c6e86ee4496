#!/usr/bin/env bats
# --view memory: exact counts, sampled live bytes, and other allocators left to work.

load ../helpers
load ../report

# row FUNCTION COLUMNS [OPTION...]: those columns of its row.
row() {
    columns "1,$2" --view memory "${@:3}" | sed -n "s/^$1,//p"
}

# assert_near ACTUAL EXPECTED: within a tenth.
assert_near() {
    ((10 * ($1 - $2) <= $2 && 10 * ($2 - $1) <= $2)) || fail "$1 is not near $2"
}

assert_kinds() {
    assert_equal "$(row churn 2-3,5)" 200000,8000000,0
    assert_equal "$(row hold 2-3,5)" 100000,10000000,0
    assert_equal "$(row leak 2-3)" 200000,10000000
    assert_equal "$(row grow 2-5)" 100,5050000,100000,100000
    assert_equal "$(row align 2-5)" 4,728,0,0
    assert_equal "$(row copy 2-5)" 1000,10000,0,0
    assert_equal "$(row by_tail_call 2-3)" 1,42
    assert_equal "$(row shared 2-5,8)" 2,4000000,1000000,1000000,false
    assert_equal "$(row 'shared < small_user < main' 2-5,8 --table paths)" 1,1000000,1000000,1000000,true
    assert_near "$(row hold 4)" 10000000
    assert_near "$(row leak 5)" 1000000
}

@test "each function has its allocations, and its bytes at the peak and at exit" {
    prof-wrap -q cc -O2 -pthread "$FIXTURES/memory/kinds.c" -o app
    ./app
    assert_kinds
    run row align 2,3,7 --table sites
    assert_output $'1,300,54\n1,200,53\n1,128,52\n1,100,50'
    run columns 1,2 --view memory --function large_user
    assert_output $'function,allocations\nshared,1'

    # A child counts from the fork on.
    ./app fork
    assert_equal "$(row in_child 2-5)" 1,777,777,777
    assert_equal "$(row churn 2)" 200000
}

@test "prof-run gives the same for a plain program, and does not count its own" {
    cc -O2 -g1 -pthread "$FIXTURES/memory/kinds.c" -o app
    prof-run -q ./app
    assert_kinds
    cc -x c - -o empty <<<'int main(void) { return 0; }'
    prof-run -q ./empty
    run columns 4 --view memory --table processes
    assert_output $'allocations\n0'
}

@test "new and the library's templates are charged to the user's function" {
    for level in -O0 -O2; do
        prof-wrap -q c++ $level "$FIXTURES/memory/containers.cc" -o app
        run ./app
        assert_output $'1024\nrefused'
        assert_equal "$(row with_new 2-3,5,8)" 5000,120000,0,false
        assert_equal "$(row with_vector 2-3,5)" 11,16376,0
    done
}

@test "Fortran's ALLOCATE, automatic arrays and temporaries" {
    prof-wrap -q gfortran -O0 "$FIXTURES/memory/arrays.f90" -o app
    ./app
    for procedure in allocating automatic temporary; do
        assert_equal "$(row $procedure 2-3,5,8)" 30,24000,0,false
    done
}

@test "other allocators and the sanitizers keep working, and the report says what it lacks" {
    echo 'void *__libc_malloc(unsigned long); void *malloc(unsigned long size) { return __libc_malloc(size); }' >own.c
    cc -c own.c
    for flags in -l:libjemalloc.so.2 -ltcmalloc_minimal own.o -static -fsanitize=address; do
        prof-wrap -q c++ -O1 "$FIXTURES/memory/containers.cc" -DREFUSED=0 $flags -o app
        run --separate-stderr ./app
        assert_output 1024
        assert_calls with_new=1
        run prose --view memory
        assert_output --partial 'No allocation was counted'
        assert_output --partial 'Allocations were not counted in 1 of 1 processes'
    done
    c++ -O1 "$FIXTURES/memory/containers.cc" -DREFUSED=0 -o app
    run --separate-stderr env LD_PRELOAD=libjemalloc.so.2 MALLOC_CONF=stats_print:true prof-run -q ./app
    assert_output 1024
    # shellcheck disable=SC2154
    assert_regex "$stderr" 'nmalloc'
}

@test "ranks are summed, and each has its peak resident memory" {
    describe run <<'E'
process rank=0 ranks=2 wall=10 #peak_resident=5000
main self=5
 work self=5
heap count=3 bytes=300 peak=200 exit=100
process rank=1 ranks=2 wall=10 #peak_resident=7000
main self=5
 walk self=4
  work self=1
heap count=4 bytes=40 peak=10
  lib:strdup
heap count=1 bytes=1
E
    run columns 1-5,8 --view memory
    assert_output - <<'E'
function,allocations,bytes_allocated,bytes_at_peak,bytes_at_exit,estimated
work,7,340,210,100,false
walk,1,1,0,0,true
E
    run columns 1,3-5 --view memory --table processes
    assert_output $'rank,peak_resident_bytes,allocations,bytes_allocated\n1,7000,5,41\n0,5000,3,300'
}
