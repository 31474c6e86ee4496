#!/usr/bin/env bats
# prof-check: the built-in profiler, kinds of file, options and bad input.

load ../helpers

setup() {
    enter_scratch
    cp "$FIXTURES"/binary/{main,first,second}.c .
}

# assert_json FILTER VALUE: about the output of the last run.
assert_json() {
    assert_equal "$(jq -ac "$1" <<<"$output")" "$2"
}

@test "a complete program, dynamic or static, from gcc or clang" {
    for command in gcc clang "gcc -static" "gcc -static-pie" "gcc -fuse-ld=gold" \
        "gcc -ffunction-sections -Wl,--gc-sections" "gcc -O2 -flto" "clang -O2 -flto"; do
        # shellcheck disable=SC2086
        prof-wrap $command main.c first.c second.c -o app
        run -0 prof-check app
        assert_line --index 0 "app: instrumented for profwrap's built-in profiler"
        assert_line --index 1 "  3 of 3 source files"
        assert_equal "${#lines[@]}" 3
    done
}

@test "the static libraries of C++ and Fortran are not missing" {
    prof-wrap g++ -static "$FIXTURES"/binary/*.cc -o cxx
    run -0 prof-check cxx
    assert_line "  2 of 2 source files"
    prof-wrap gfortran -static -Ofast "$FIXTURES/binary/demo.f90" -o fortran
    run -0 prof-check fortran
    assert_line "  1 of 1 source file"
}

@test "nor are the MPI wrappers" {
    echo '#include <mpi.h>
        int main(void) { return MPI_Init(0, 0); }' >mpi.c
    prof-wrap mpicc mpi.c -o app
    run -0 prof-check app
    assert_line "  1 of 1 source file"
}

@test "nor is a compiler's library that kept its debug information" {
    # A stand-in for the libgcc.a of a GCC that was built from source.
    mkdir -p gcc/libgcc && mv second.c gcc/libgcc
    gcc -g -c gcc/libgcc/second.c
    prof-wrap gcc main.c first.c second.o -o app
    run -0 prof-check app
    assert_line "  2 of 2 source files"
}

@test "missing sources are named with the reason, and counted after strip" {
    prof-wrap gcc -c main.c
    run prof-wrap --exclude first gcc -c first.c
    gcc -c second.c
    prof-wrap gcc main.o first.o second.o -o app
    run -0 prof-check app
    assert_line "  1 of 3 source files; missing: first.c (excluded), second.c (not compiled by profwrap)"
    run -0 prof-check --json app
    assert_json '.files[0].coverage[0] | [.instrumented, .missing[].source, .exact]' \
        '[1,"first.c","second.c",true]'
    for how in --strip-debug --strip-all; do
        strip $how app
        run -0 prof-check app
        assert_line "  1 of 2 known source files; missing: 1 file (excluded)"
    done
}

@test "objects, LTO objects, partial links and both kinds of archive" {
    gcc -c second.c -o a-plain-member-with-a-long-name.o
    for command in "gcc -flto" "clang -flto" clang gcc; do
        # shellcheck disable=SC2086
        prof-wrap $command -c first.c
        run -0 prof-check first.o
        assert_line "  1 of 1 source file"
    done
    mkdir lib
    ar rc lib/plain.a ./*.o
    ar rcT lib/thin.a ./*.o
    ld -r ./*.o -o lib/partial.o
    for file in lib/*; do
        run -0 prof-check "$file"
        assert_line "  1 of 2 source files; missing: second.c (not compiled by profwrap)"
    done
    rm first.o
    run -2 prof-check lib/thin.a
    assert_output --regexp "thin archive lib/thin.a: cannot read .*first.o"
}

@test "shared libraries are counted, also under a plain program" {
    prof-wrap gcc -shared -fPIC first.c -o libfirst.so
    gcc -shared -fPIC second.c -o libsecond.so
    prof-wrap gcc main.c -L. -lfirst -lsecond -lm -Wl,-rpath,"$PWD" -o app
    run -0 prof-check app
    assert_line --index 1 "  1 of 1 source file"
    assert_line --index 2 "  $PWD/libfirst.so: 1 of 1 source file"
    assert_line --index 3 --partial "  $PWD/libsecond.so: 0 of 1 source file; missing: second.c"
    gcc main.c -L. -lfirst -lsecond -Wl,-rpath,"$PWD" -o app
    run -0 prof-check app
    assert_line --index 1 --partial "0 of 1 source file; missing: main.c"
}

@test "hooks with no recorder, and a recorder with no hooks, record nothing" {
    for compiler in gcc clang; do
        prof-wrap $compiler -c main.c first.c second.c
        $compiler ./*.o -o app
        run -1 prof-check app
        assert_line --index 0 --partial "but will record nothing"
        assert_line "  reason: it has hooks, but was linked without the recorder"
        refute_output --partial finstrument
    done
    gcc -c main.c first.c second.c
    run prof-wrap gcc ./*.o -o app
    run -1 prof-check app
    assert_output --partial "no source file is instrumented"
}

@test "a libtool script is followed" {
    libtool=(libtool --quiet --tag=CC)
    prof-wrap "${libtool[@]}" --mode=compile gcc -c first.c
    "${libtool[@]}" --mode=compile gcc -c second.c
    prof-wrap "${libtool[@]}" --mode=link gcc first.lo second.lo -rpath /nowhere -o libboth.la
    prof-wrap "${libtool[@]}" --mode=link gcc main.c libboth.la -o app
    run -0 prof-check app
    assert_line "  a libtool script for ./.libs/app"
    assert_line --partial "libboth.so.0: 1 of 2 source files; missing: second.c"
    rm .libs/app
    run -2 prof-check app
    assert_output --partial "the libtool script app: cannot read ./.libs/app"
}

@test "each kind of wrong file has its own message" {
    mkdir folder
    mkfifo pipe
    touch empty
    echo '#!/bin/sh' >script
    gcc -c main.c
    ar rc whole.a main.o
    head -c 500 main.o >cut.o
    head -c 500 whole.a >cut.a
    head -c 10 main.o >header.o
    while read -r file message; do
        run -2 prof-check -q "$file"
        assert_output --regexp "^prof-check: .*$file.*$message"
    done <<'END'
absent No such file
folder is a directory with no program
script is a script
main.c is not a program
empty is not a program
pipe is not a program
cut.o cut short or damaged
cut.a cut short or damaged
header.o damaged
END
}

@test "several files give the worst status, and an error hides no other file" {
    gcc -pg -c first.c
    gcc -c second.c
    run -1 prof-check -q first.o second.o
    assert_output ""
    run -2 --separate-stderr prof-check --json absent first.o
    assert_json '[.version, (.files[] | .path, has("error"), .instrumented)]' \
        '[1,"absent",true,null,"first.o",false,true]'
}

@test "-p counts one profiler, and refuses an unknown name" {
    gcc -pg -c first.c
    run -0 prof-check -p gprof first.o
    run -1 prof-check -p builtin first.o
    assert_line --index 0 "first.o: not instrumented for builtin"
    run -2 prof-check -p grpof first.o
    assert_output --regexp 'no profiler is named "grpof".* gprof'
    run -2 prof-check
}

@test "a directory is searched, without its links or the symbols that a run keeps" {
    mkdir -p deep/.hidden
    gcc -c second.c
    run -1 prof-check .
    prof-wrap gcc main.c first.c second.c -o deep/.hidden/app
    deep/.hidden/app
    ln -s .. deep/loop
    run -0 prof-check .
    assert_line --partial "./deep/.hidden/app: instrumented"
    assert_line "./second.o: not instrumented"
    assert_line "1 of 2 files are instrumented"
}

@test "odd names stay text" {
    name=$'a\e[31m\n\xff.o'
    gcc -c first.c -o "$name"
    run -1 prof-check "$name"
    assert_output $'a?[31m?\xff.o: not instrumented'
    run -1 prof-check --json "$name"
    assert_json '.files[0].path' '"a\u001b[31m\n\ufffd.o"'
}

@test "the manual's examples work" {
    cat first.c second.c >>main.c
    run -0 bash -ec "$(sed -n 's/^\$ //p' "$TESTS/../man/prof-check.1")"
    assert_line "app: instrumented for gprof"
    assert_line "./app"
    prof-check -q -p builtin app
}

@test "clang's hooks for the built-in profiler are not taken for gprof's or XRay's" {
    echo 'int main(void) { return 0; }' >bare.c
    prof-wrap clang -c bare.c
    prof-wrap clang bare.o -o bare
    run -0 prof-check bare.o bare
    refute_output --regexp 'gprof|XRay'
}
