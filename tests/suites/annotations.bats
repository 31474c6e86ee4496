#!/usr/bin/env bats
# <profwrap.h>, the Fortran module, and sources annotated for other profilers.

load ../helpers
load ../profilers
load ../runtime

setup_file() {
    install_stand_ins caliper dlio scorep tau
}

setup() {
    enter_scratch
    INCLUDE=$TESTS/../share/include
    cp "$FIXTURES"/profilers/{regions.c,regions.f90,dlio.c,dlio.cc} "$INCLUDE/profwrap.F90" .
}

# assert_path A;B;C: the newest profile has this call path.
assert_path() {
    run -0 call_paths
    assert_line --regexp "(^|;)$1 [0-9]+ [0-9.]+\$"
}

@test "regions are counted, and hold the calls made in them" {
    for compiler in "gcc -O2" "gcc -O0 -static" "clang -O2"; do
        # shellcheck disable=SC2086
        prof-wrap $compiler regions.c -o app
        ./app
        assert_calls outer=5 step_0=3 step_1=2 marked=5 inlined=5 leaf=9
        assert_path 'main;outer;step_0;marked;leaf'
        assert_path 'main;outer;step_1;inlined;leaf'
        assert_path 'main;leaf'
        assert_equal "$(prof-report --format csv | grep -c ^marked,)" 1
    done
}

@test "the header is clean in every language, with and without a profiler" {
    for with in NONE BUILTIN CALIPER DLIO SCOREP TAU; do
        for compiler in "gcc -std=c89" "clang -std=c11" "g++ -x c++ -std=c++98" "clang++ -x c++"; do
            $compiler -Wall -Wextra -Wshadow -pedantic -Werror -fsyntax-only -I"$INCLUDE" \
                "-DPROFWRAP_WITH_$with" regions.c
        done
    done
}

@test "with no profiler the marks compile to nothing" {
    sed '/PROFWRAP_/s/.*//' regions.c >unmarked.c
    gcc -O2 -I"$INCLUDE" -S -o marked.s -x c - <regions.c
    gcc -O2 -I"$INCLUDE" -S -o unmarked.s -x c - <unmarked.c
    cmp marked.s unmarked.s
}

@test "annotated objects still link plainly, and excluded or preprocessed sources find the header" {
    prof-wrap gcc -c regions.c
    gcc regions.o -o plain
    ./plain
    prof-wrap gcc -MM regions.c
    echo 'void other(void) {}' >other.c
    prof-wrap --exclude regions gcc -O2 regions.c other.c -o app
    ./app
    assert_calls outer=5 marked=5
}

@test "Fortran's regions show in the built-in profile, with LTO too, and build plainly" {
    gfortran -Wall -Wextra -Werror -std=f2008 profwrap.F90 regions.f90 -o plain
    ./plain
    for flags in -O0 -flto; do
        prof-wrap gfortran "$flags" profwrap.F90 regions.f90 -o app
        ./app
        assert_calls outer=1 inner=4
        assert_path 'outer;inner;physics::advance'
    done
    prof-wrap gfortran -c profwrap.F90 regions.f90
    gfortran profwrap.o regions.o -o plain
    ./plain
}

@test "the same marks reach each stand-in, from C and from Fortran" {
    for name in caliper dlio scorep tau; do
        mkdir "$name" && cd "$name"
        run prof-wrap -p "$name" --profiler-dir "$STAND_INS/$name" gcc ../regions.c -o app
        measure
        assert_events 'step_0' 3
        assert_events marked 5
        run prof-wrap -p "$name" --profiler-dir "$STAND_INS/$name" \
            gfortran ../profwrap.F90 ../regions.f90 -o app
        measure
        assert_events inner 4
        cd ..
    done
}

@test "sources annotated for DLIO Profiler build without it, and show their regions" {
    run -0 prof-wrap gcc -O2 -std=c99 -Wall -Wextra -Werror dlio.c -o app
    assert_line --regexp 'dlio.c includes <dlio_profiler/dlio_profiler.h>.* -p dlio$'
    ./app
    assert_calls load=5 decode=5
    prof-wrap g++ -Wall -Wextra -Werror dlio.cc -o app
    ./app
    assert_calls epoch=1 'load(int)=5' decode=5
    assert_path 'main;epoch;load\(int\);decode'
}

@test "annotated sources have a plain build, in which a real header still wins" {
    # shellcheck disable=SC2016
    printf 'all: dlio cxx\ncxx: dlio.cc\n\t$(CXX) $< -o $@\ndlio: dlio.c\n\t$(CC) $< -o $@\n' >Makefile
    prof-wrap make
    prof-wrap --off make
    run -1 prof-check -q dlio cxx
    ./dlio && ./cxx && [ ! -e profwrap.out ]
    mkdir -p system/dlio_profiler
    echo '#error the real one' >system/dlio_profiler/dlio_profiler.h
    run -1 prof-wrap --off gcc -idirafter system -c dlio.c
    assert_output --partial "the real one"
}

@test "a build that fails for want of a profiler's header suggests its -p" {
    printf '\xef\xbb\xbf # include "caliper/cali.h"\r\nint main(void) { return 0; }' >app.c
    run -2 prof-wrap make app
    assert_line --partial 'to measure with Caliper, add -p caliper'
    run -0 prof-wrap -p caliper --profiler-dir "$STAND_INS/caliper" make app.o
    refute_output --partial 'add -p'
}

@test "the manual's example works" {
    sed -n '/^#include/,/^}/p' "$TESTS/../man/profwrap.3" >sum.c
    prof-wrap make sum
    ./sum
    assert_calls pass=3
}
