#!/usr/bin/env bats
# Building, running and reading with other profilers: for real where Debian has them, and otherwise
# with the stand-ins of fixtures/profilers.
# Each check is called through both_ways.
# shellcheck disable=SC2317

load ../helpers
load ../mpi
load ../profilers

setup_file() {
    install_stand_ins caliper dftracer dlio mpip scorep tau
}

setup() {
    enter_scratch
    cp "$FIXTURES"/profilers/app/* .
}

# both_ways CHECK NAME [MAKE-ARGUMENT...]: CHECK accepts what each command's build measures.
both_ways() {
    local options=(-p "$2") command
    [ ! -d "$STAND_INS/$2" ] || options+=(--profiler-dir "$STAND_INS/$2")
    for command in wrap adapt; do
        mkdir "$command" && cp Makefile ./*.c "$command" && cd "$command" || return
        if [ "$command" = wrap ]; then
            run prof-wrap "${options[@]}" make "${@:3}"
        else
            run prof-adapt "${options[@]}" --apply --rebuild -- "${@:3}"
        fi
        measure
        "$1"
        prof-check -q -p "$2" app
        cd ..
    done
}

@test "gprof counts the calls, also where the build omits frame pointers" {
    sed -i 's/-O2/& -fomit-frame-pointer/' Makefile
    check() { assert_line --regexp ' 21 .* work$'; }
    both_ways check gprof
}

@test "gcov counts the lines, with gcc and with clang" {
    check() { grep -E '^ *21000: +[0-9]+: +state = ' work.c.gcov; }
    both_ways check gcov
    rm -r wrap adapt
    both_ways check gcov CC=clang
}

@test "uftrace traces the calls" {
    check() { assert_line --regexp ' 21 +work$'; }
    both_ways check uftrace
}

@test "XRay traces the calls" {
    check() { assert_line --regexp '^ +[0-9]+ +21 .* work$'; }
    both_ways check xray CC=clang
}

@test "gperftools samples the hot function" {
    check() { assert_line --regexp '% work$'; }
    both_ways check gperftools CPPFLAGS=-DSAMPLED
}

@test "Score-P's stand-in gets functions and regions" {
    check() { assert_events function 22 && assert_events pass 3; }
    both_ways check scorep
}

@test "TAU's stand-in gets functions and regions, with LTO too" {
    check() { assert_events function 22 && assert_events pass 3; }
    both_ways check tau
    sed -i /PROFWRAP_/d app.c
    run prof-wrap -p tau --profiler-dir "$STAND_INS/tau" make CFLAGS=-flto LDFLAGS=-flto
    measure
    assert_events function 22
}

@test "the stand-ins for Caliper, DFTracer and DLIO Profiler get the regions" {
    check() { assert_events pass 3; }
    for name in caliper dftracer dlio; do
        both_ways check "$name"
        rm -r wrap adapt
    done
}

@test "mpiP's stand-in comes before an MPI library that the Makefile names" {
    check() { assert_events Barrier 2; }
    echo 'LDLIBS = -lmpi' >>Makefile
    both_ways check mpip CC=mpicc.openmpi CPPFLAGS=-DWITH_MPI
}

@test "mpiP's stand-in records nothing of a program without MPI calls, unless its library has them" {
    local wrap=(prof-wrap -p mpip --profiler-dir "$STAND_INS/mpip" mpicc.openmpi)
    run -1 "${wrap[@]}" app.c work.c -o app
    assert_output --partial "it calls no MPI function"
    "${wrap[@]}" -DWITH_MPI -Dmain=start -shared -fPIC app.c work.c -o libapp.so
    echo 'int start(int, char **); int main(int n, char **words) { return start(n, words); }' >main.c
    "${wrap[@]}" main.c ./libapp.so -o app
}

@test "mpirun is suggested where a program needs only a profiler's library for MPI" {
    gcc -shared -x c /dev/null -o libadapter_mpi_event.so
    run -0 prof-wrap -p gprof gcc app.c work.c -o app -Wl,--no-as-needed -L. -ladapter_mpi_event
    assert_output --partial "next, run it:  mpirun "
}

@test "a profiler built for another MPI is refused before anything is touched" {
    local mpich=(CC=mpicc.mpich CPPFLAGS="-DWITH_MPI -I$TESTS/../share/include") before
    cp -r "$STAND_INS/scorep" ../scorep
    cp "$STAND_INS/mpip/lib/libmpiP.so" ../scorep/lib/libscorep_adapter_mpi_mgmt.so
    make "${mpich[@]}"
    before=$(ls -l --full-time)
    for install in "$STAND_INS/mpip" ../scorep; do
        local options=(-p "${install##*/}" --profiler-dir "$install")
        prof-wrap "${options[@]}" --show mpicc.openmpi -c app.c
        run -2 prof-wrap "${options[@]}" make "${mpich[@]}"
        assert_line --regexp 'mpicc.mpich uses the MPI of libmpich.so.* built for that of libmpi.so'
        run -2 prof-adapt "${options[@]}" --apply --rebuild -- "${mpich[@]}"
        assert_output --partial 'mpicc.mpich uses the MPI of libmpich.so'
        run -2 prof-wrap "${options[@]}" gcc app.o work.o -lmpich -o app
        assert_output --partial 'gcc uses the MPI of libmpich.so'
    done
    assert_equal "$(ls -l --full-time)" "$before"
}

@test "under MPI each rank keeps its own measurement" {
    run prof-wrap -p gprof make CC=mpicc.openmpi CPPFLAGS=-DWITH_MPI
    measure
    assert_line --regexp ' 42 .* work$'
    run prof-wrap -p uftrace make CC=mpicc.mpich CPPFLAGS=-DWITH_MPI
    measure
    assert_equal "$(grep -cE ' 21 +work$' <<<"$output")" 2
}

@test "a build that cannot record fails, and says why" {
    run -1 prof-wrap -p xray make CC=gcc
    assert_output --partial 'XRay needs clang'
    run -1 prof-wrap -p mpip --profiler-dir "$STAND_INS/mpip" make
    assert_output --partial 'this link has no MPI'
    run -1 prof-wrap -p uftrace make LDFLAGS=-static
    assert_output --partial 'needs a dynamically linked program'
}

@test "switching profilers rebuilds, also between those with the same flags, and only then" {
    for name in gprof uftrace gperftools builtin gcov; do
        run -0 prof-wrap -p "$name" make
        assert_equal "$(grep -c ' -c ' <<<"$output")" 2
        run -0 prof-wrap -p "$name" make
        refute_output --partial ' -c '
        prof-check -q -p "$name" app
    done
    run -1 prof-check -q -p gprof app
    run -1 prof-check -q -p builtin app
}

@test "prof-adapt -p dlio appends to CFLAGS and LDFLAGS, and DLIO's macros write a trace" {
    cat >work.c <<'EOF'
#include <dlio_profiler/dlio_profiler.h>
long work(long rounds)
{
    DLIO_PROFILER_C_FUNCTION_START();
    DLIO_PROFILER_C_FUNCTION_END();
    return rounds;
}
EOF
    run prof-adapt -p dlio --profiler-dir "$STAND_INS/dlio" --apply --rebuild
    measure
    assert_events work 21
    run make -nB
    assert_line --regexp " -I$STAND_INS/dlio/include .* -c "
    assert_line --regexp "-ldlio_profiler.*-rpath,$STAND_INS/dlio/lib64"
}

@test "a profiler's own dependencies load, and prof-check says when they will not" {
    local lib=$STAND_INS/dlio/lib64
    echo 'int system(const char *); int main(void) { return system("true") != 0; }' >parent.c
    run -0 prof-wrap -p dlio --profiler-dir "$STAND_INS/dlio" gcc parent.c -o app
    sh -c "$(sed -n 's/.*next, run it:  //p' <<<"$output")"
    ./app
    gcc parent.c -o app "-L$lib" "-Wl,-rpath,$lib,--no-as-needed" -ldlio_profiler
    run -127 ./app
    run -1 prof-check app
    assert_output --regexp 'cannot start, as libcpp-logger.so.1 is not found'
}

scorep_wrap() {
    prof-wrap -p scorep --profiler-dir "$STAND_INS/scorep" "$@"
}

@test "Score-P is told of -pthread, MPI and LTO, and runs in place of ccache" {
    run -0 scorep_wrap --show ccache gcc -pthread app.o
    assert_output --regexp '^[^ ]*/scorep --user --thread=pthread gcc .* -no-pie'
    local option
    for option in -fopenmp -fiopenmp -qopenmp -mp -mp=gpu -homp; do
        run -0 scorep_wrap --show gcc -pthread $option app.o
        assert_output --partial "--user --thread=omp gcc "
    done
    run -0 scorep_wrap --show gcc -fopenmp-simd app.o
    refute_output --partial --thread
    run -0 scorep_wrap --show gcc -flto app.o -lmpi
    assert_output --partial ' --mpp=mpi --no-as-needed gcc '
    run -0 scorep_wrap --show gcc -shared app.o
    refute_output --partial -no-pie
}

@test "commands that Score-P gets wrong go around it, and are still instrumented" {
    echo '-c work.c' >arguments
    scorep_wrap gcc @arguments
    grep -- '-c work.c' scorep.log
    rm scorep.log
    scorep_wrap gcc -E app.c | grep 'long work'
    scorep_wrap gcc -S work.c
    scorep_wrap gcc -x c -c - -o piped.o <work.c
    scorep_wrap gcc "-DTEXT=\"a\$b\"" -c app.c
    [ ! -e scorep.log ]
    grep __cyg_profile_func_enter work.s
    nm piped.o | grep __cyg_profile_func_enter
    nm app.o | grep __cyg_profile_func_enter
    run scorep_wrap gcc -x c - -x none app.c -o app <work.c
    measure
    assert_events function 22
}

@test "with OpenMP the plain compiler writes the dependency file, not Score-P" {
    scorep_wrap gcc -fopenmp -MMD -MP -MF deps -c work.c
    assert_equal "$(cat deps)" 'work.o: work.c'
    run -0 cat scorep.log
    assert_output --partial 'gcc -fopenmp -c work.c'
    nm work.o | grep __cyg_profile_func_enter
}
