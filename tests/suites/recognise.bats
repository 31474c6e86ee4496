#!/usr/bin/env bats
# prof-check on binaries that were built for other profilers, without profwrap.

load ../helpers

setup() {
    enter_scratch
    cp "$FIXTURES"/binary/{main,first,second}.c .
    cat main.c first.c second.c >all.c
}

# assert_found FILE STATUS NAME=STATE...: exactly these profilers are found, in order of name.
assert_found() {
    local file=$1 want=$2 filter='[.files[0].profilers[] | "\(.name)=\(.state)"] | join(" ")'
    shift 2
    run "-$want" prof-check --json "$file"
    assert_equal "$(jq -r "$filter" <<<"$output")" "$*"
}

# The same, before and after strip.
assert_found_stripped() {
    assert_found "$@"
    strip "$1"
    assert_found "$@"
}

# stand_in SONAME FUNCTION...: an empty stand-in for a profiler's library.
stand_in() {
    printf 'int %s(int x) { return x * x + 12345 * x + 7; }\n' stand_in "${@:2}" |
        gcc -x c - -shared -fPIC -Wl,-soname,"$1" -o "$1"
}

# calling FUNCTION...: calls.c, a program that calls these.
calling() {
    {
        printf 'void %s(void);\n' "$@"
        echo "int main(void) { $(printf '%s(); ' "$@")}"
    } >calls.c
}

link() {
    gcc -Wl,--no-as-needed,-rpath,"$PWD" "$@"
}

@test "plain programs are not instrumented: dynamic, static, stripped, C++ and Fortran" {
    gcc all.c -o dynamic
    gcc -static all.c -o static
    gcc -static-pie all.c -o static-pie
    g++ -static "$FIXTURES"/binary/*.cc -o cxx
    gfortran -static "$FIXTURES/binary/demo.f90" -o fortran
    for program in dynamic static static-pie cxx fortran; do
        assert_found_stripped $program 1
    done
    run -1 prof-check dynamic
    assert_output "dynamic: not instrumented"
}

@test "no false alarm in /usr/bin, in the C library or in prof-check itself" {
    prof-check --json /usr/bin "$(gcc -print-file-name=libc.so.6)" "$(command -v prof-check)" \
        >all.json || true
    assert [ "$(jq '.files | length' all.json)" -gt 100 ]
    # These tools do use PAPI and LIKWID.
    run jq -r '.files[] | select(any(.profilers[]?; .state != "mentioned")).path
        | select(test("/(papi_|likwid-)") | not)' all.json
    assert_output ""
}

@test "gprof: in programs, objects and archives" {
    gcc -pg all.c -o app
    run -0 prof-check app
    assert_line --index 0 "app: instrumented for gprof"
    assert_line "  evidence: calls mcount; calls __monstartup"
    assert_found_stripped app 0 gprof=instrumented uftrace=usable
    gcc -pg -static all.c -o static
    assert_found_stripped static 0 gprof=instrumented
    gcc -pg -c first.c
    gcc -c second.c
    ar rc lib.a second.o first.o
    run -0 prof-check -p gprof lib.a
    assert_line "  evidence: first.o calls mcount"
    gcc -pg -flto -c first.c
    assert_found first.o 0 gprof=instrumented uftrace=usable
}

@test "gprof: -pg on only the compile or only the link" {
    gcc -pg -c all.c
    for linking in -pie -static; do
        gcc $linking all.o -o app
        run -1 prof-check app
        assert_line "app: instrumented for gprof, but will record nothing"
        assert_line "  cure: add -pg to the link of the program"
    done
    gcc -c all.c
    gcc -pg all.o -o app
    run -1 prof-check app
    assert_line "  cure: compile with -pg too"
}

@test "gcov, from gcc and clang" {
    for compiler in gcc clang "gcc -static"; do
        $compiler --coverage -c all.c
        assert_found all.o 0 gcov=instrumented
        $compiler --coverage all.o -o app
        assert_found_stripped app 0 gcov=instrumented
    done
}

@test "LLVM coverage and PGO, with and without their runtime" {
    clang -fprofile-instr-generate -fcoverage-mapping -c all.c
    clang -fprofile-instr-generate all.o -o app
    assert_found_stripped app 0 llvm-cov=instrumented
    clang all.o -o app
    assert_found_stripped app 1 llvm-cov=records-nothing
    clang -fprofile-generate all.c -o app
    assert_found_stripped app 0 llvm-pgo=instrumented
}

@test "XRay needs both its sleds and its runtime" {
    clang -fxray-instrument -fxray-instruction-threshold=1 -c all.c
    clang -fxray-instrument all.o -o app
    assert_found_stripped app 0 uftrace=usable xray=instrumented
    clang all.o -o app
    assert_found_stripped app 1 uftrace=usable xray=records-nothing
    clang -fxray-instrument all.c -o app
    run -1 prof-check app
    assert_output --partial "no instrumented function"
}

@test "bare hooks count only if they reach a runtime, or for uftrace" {
    gcc -finstrument-functions -c all.c
    assert_found all.o 0 instrument-functions=instrumented uftrace=usable
    gcc all.o -o app
    assert_found_stripped app 1 instrument-functions=records-nothing uftrace=usable
    run -0 prof-check -p uftrace app
    assert_line "app: usable with uftrace"
    gcc -static all.o -o app
    assert_found app 1 instrument-functions=records-nothing
    stand_in libown.so __cyg_profile_func_enter __cyg_profile_func_exit
    link all.o libown.so -o app
    assert_found_stripped app 0 instrument-functions=instrumented uftrace=usable
}

@test "hooks are seen in LTO objects" {
    for compiler in gcc clang; do
        $compiler -flto -finstrument-functions -c all.c
        assert_found all.o 0 instrument-functions=instrumented uftrace=usable
        $compiler -flto -c all.c
        assert_found all.o 1
    done
}

@test "gperftools, PAPI and LIKWID, with their real libraries" {
    link all.c -lprofiler -o app
    assert_found_stripped app 0 gperftools=instrumented
    link all.c -ltcmalloc -o app
    assert_found app 1
    calling PAPI_library_init PAPI_start
    link calls.c -lpapi -o app
    assert_found_stripped app 0 papi=instrumented
    calling PAPI_library_init
    link calls.c -lpapi -o app
    assert_found app 1 papi=records-nothing
    calling likwid_markerStartRegion
    link calls.c -llikwid -o app
    assert_found_stripped app 0 likwid=instrumented
    link all.c -llikwid -o app
    assert_found app 1 likwid=records-nothing
}

@test "profilers that are a library, with stand-ins" {
    while read -ra row; do
        stand_in "${row[@]:1}"
        calling stand_in "${row[@]:2}"
        link calls.c "${row[1]}" -o app
        assert_found_stripped app 0 "${row[0]}=instrumented"
    done <<'END'
caliper libcaliper.so.2 cali_begin_region
darshan libdarshan.so.0
dftracer libdftracer.so.3.1.0 initialize_region finalize_region
dftracer libdftracer_core.so _ZN8DFTracerC1EPKcS1_i
dftracer libdftracer_preload.so
dlio libdlio_profiler.so.2.0.1 initialize_region finalize_region
dlio libdlio_profiler.so.2.0.1 _ZN12DLIOProfilerC1EPKcS1_
dlio libdlio_profiler_preload.so
extrae libmpitrace-4.0.6.so
eztrace libeztpomp.so
mpip libmpiP.so
scorep libscorep_measurement.so.0
tau libTAU.so
END
}

@test "similar names are no evidence" {
    stand_in libbacktrace.so.0 initialize_region finalize my_mcount
    calling initialize_region finalize my_mcount
    gcc -c calls.c
    assert_found calls.o 1
    link calls.o libbacktrace.so.0 -o app
    assert_found app 1
}

@test "a stand-in library that nothing annotates, or that follows MPI, records nothing" {
    stand_in libdlio_profiler.so
    link all.c libdlio_profiler.so -o app
    assert_found app 1 dlio=records-nothing
    stand_in libmpiP.so
    stand_in libmpi.so.40
    link all.c libmpiP.so libmpi.so.40 -o app
    assert_found app 0 mpip=instrumented
    link all.c libmpi.so.40 libmpiP.so -o app
    run -1 prof-check app
    assert_line "  cure: put -lmpiP before the MPI library in the link"
}

@test "a stand-in for mpiP that was built for another MPI records nothing" {
    stand_in libmpi.so.40
    stand_in libmpich.so.12
    link -shared -fPIC first.c libmpi.so.40 -Wl,-soname,libmpiP.so -o libmpiP.so
    link all.c libmpiP.so libmpich.so.12 -o app
    run -1 prof-check app
    assert_line "  cure: build both with the same MPI"
}

@test "a stand-in for Score-P explains the hooks, which must reach it and keep their names" {
    stand_in libscorep_measurement.so.0
    stand_in libscorep_adapter_compiler_event.so.0 __cyg_profile_func_enter __cyg_profile_func_exit
    gcc -finstrument-functions -c all.c
    link all.o libscorep_* -o app
    assert_found app 0 scorep=instrumented
    strip app
    assert_found app 1 scorep=records-nothing
    link all.o -lc libscorep_* -o app
    run -1 prof-check app
    assert_output --partial "bound to the C library"
}

@test "the libraries that a program needs are read, through ORIGIN and LD_LIBRARY_PATH" {
    mkdir lib
    gcc --coverage -shared -fPIC second.c -o lib/libsecond.so
    gcc -shared -fPIC first.c -Wl,--no-as-needed,-rpath,\$ORIGIN -Llib -lsecond -o lib/libfirst.so
    calling first
    gcc calls.c -Llib -lfirst -o app
    run -1 prof-check app
    assert_line "  needs libfirst.so, which is not found; set LD_LIBRARY_PATH"
    LD_LIBRARY_PATH=/nowhere:lib run -0 prof-check app
    assert_line --partial "evidence: libsecond.so defines __gcov0.second"
}

@test "sanitizers are mentioned but do not count" {
    gcc -fsanitize=address,undefined all.c -o app
    run -1 prof-check app
    assert_line "app: not instrumented"
    assert_line --regexp "AddressSanitizer.*UndefinedBehaviorSanitizer"
    clang -fsanitize=thread all.c -o app
    run -1 prof-check app
    assert_line "  built with a sanitizer: defines __tsan_init (ThreadSanitizer)"
}

@test "a user's definition is recognised, and a mistake in it is located" {
    mkdir own
    export PROFWRAP_PROFILER_PATH=own
    printf 'title: Mine\nrecognise:\n  signs:\n    - defines: "*econd"\n' >own/mine.yaml
    gcc all.c -o app
    assert_found app 0 mine=instrumented
    echo '    - in: program' >>own/mine.yaml
    run -2 prof-check app
    assert_output --partial "mine.yaml:5:7: a sign needs one of"
}

@test "an edit of a shipped definition counts, even if it keeps the size and the date" {
    mkdir -p copy/bin copy/source
    cp "$PROFWRAP_BUILD_DIR/bin/prof-check" copy/bin
    cp -Rp "$TESTS/../share" copy/source
    ln -s "$PWD/copy/source" copy/bin/.source
    local edited=copy/source/share/profilers/gprof.yaml
    chmod -R u+w copy
    gcc -pg all.c -o app
    sed -i 's/^title: gprof/title: GPROF/' $edited
    touch -r "$TESTS/../share/profilers/gprof.yaml" $edited
    run -0 copy/bin/prof-check app
    assert_output --partial GPROF
    sed -i 's/^measure:/mensure:/' $edited
    run -2 copy/bin/prof-check app
    assert_output --regexp 'gprof.yaml:[0-9]+:1: unknown key "mensure"'
}

@test "profwrap's own commands raise no alarm when stripped, though they hold every signature" {
    mkdir stripped
    for command in "$PROFWRAP_BUILD_DIR"/bin/prof-*; do
        strip -o "stripped/${command##*/}" "$command"
    done
    run -1 prof-check stripped
    assert_line "0 of 5 files are instrumented"
}
