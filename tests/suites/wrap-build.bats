#!/usr/bin/env bats
# prof-wrap around a build: interception, stale files, the check afterwards, faults.
# shellcheck disable=SC2016
load ../helpers
load ../wrap

# Runs prof-wrap until the build has compiled app.o, and sends it a signal there.
interrupt() {
    makefile 'app: app.o work.o vendor.o' '>$(CC) -o $@ $^ -lm' \
        'work.o: work.c' '>test -z "$(STOP)" || { kill -$(STOP) $$PROFWRAP_WRAP_OWNER; exec sleep 300; }' \
        '>$(CC) -c $<'
    echo 'int vendor;' | cc -c -x c - -o vendor.o
    make
    vendor=$(snapshot vendor.o)
    run prof-wrap "${@:2}" make STOP="$1"
}

@test "every way to start a process is caught, in a cleared environment" {
    cc "$FIXTURES/wrap/launch.c" -w -o ../launch
    local way
    for way in exec{l,le,lp,v,ve,vp,vpe} posix_spawn{,p} system popen; do
        rm -f work.o
        prof-wrap ../launch "$way"
        prof-check -q work.o || fail "$way"
    done
}

@test "other preloads stay, and compilers run without ours" {
    mkdir bin
    printf '#!/bin/sh\necho "$LD_PRELOAD" >preload; exec gcc "$@"\n' >bin/cc
    chmod +x bin/cc
    makefile 'app: ; LD_PRELOAD=libm.so.6 bin/cc app.c work.c -o app -lm'
    prof-wrap make
    assert_equal "$(<preload)" libm.so.6
    assert_profiled
}

@test "versioned and triplet names are compilers; missing ones and look-alikes are not" {
    local triplet
    triplet=$(gcc -dumpmachine)-gcc-$(gcc -dumpversion)
    printf '#!/bin/sh\necho "$@" >arguments\n' >check-gcc
    chmod +x check-gcc
    makefile 'app:' ">$triplet -c app.c work.c" '>gcc-ar rc libwork.a work.o' '>./check-gcc -c app.c' \
        '>env PATH=/usr/bin gcc-99 -c app.c; test $$? = 127' '>cc app.o libwork.a -o app -lm'
    prof-wrap make
    assert_equal "$(<arguments)" "-c app.c"
    assert_profiled
}

@test "parallel make keeps its job server, and a sanitized generator runs" {
    # Some kernels let neither the leak check run, nor a sanitized program be placed at random.
    echo 'void _exit(int); int main(void) { _exit(0); }' >gen.c
    makefile 'all: ; $(MAKE) app' 'app: app.o work.o | run' 'LDLIBS = -lm' \
        'run: gen ; ./gen' 'gen: gen.c ; gcc -fsanitize=address -no-pie -o $@ $<'
    run -0 prof-wrap make -j2
    refute_output --partial jobserver
    assert_profiled
}

@test "only what is not as wanted is rebuilt" {
    usual_makefile
    prof-wrap make
    next_tick
    touch work.c
    make
    local kept
    kept=$(snapshot app.o)
    rm -rf "$XDG_CACHE_HOME/profwrap/builds"
    prof-wrap make
    assert_equal "$(snapshot app.o)" "$kept"
    assert_profiled
    prof-wrap --embed make
    assert_equal "$(snapshot app.o)" "$kept"
    run -0 ldd app
    refute_output --partial profwrap
}

@test "changing --exclude rebuilds what it concerns, and excluded files are not stale for ever" {
    usual_makefile
    run -0 prof-wrap --exclude work make
    assert_output --partial "missing: work.c (excluded)"
    run -0 prof-wrap --exclude work make
    assert_line --partial "up to date"
    run -0 prof-wrap make
    refute_output --partial app.c
    assert_profiled
    run -1 prof-wrap --include nothing make
    assert_output --partial "--include and --exclude"
    run -1 prof-wrap --include nothing make
}

@test "an object that no compiler makes is remade once" {
    makefile 'LDLIBS = -lm' 'app: app.o work.o data.o' 'data.o: app.c ; $(LD) -r -z noexecstack -b binary -o $@ $<'
    make
    prof-wrap make
    run -0 prof-wrap make
    assert_line --partial "up to date"
}

@test "a prebuilt object is named and left alone, and a new one is linked in" {
    makefile 'LDLIBS = -lm' 'app: app.o work.o vendor.o'
    echo 'int vendor(void) { return 1; }' >prebuilt.c
    cc -c prebuilt.c -o vendor.o
    local before
    before=$(snapshot vendor.o)
    run -0 prof-wrap make
    assert_output --partial "missing: prebuilt.c (not compiled by profwrap)"
    assert_equal "$(snapshot vendor.o)" "$before"
    next_tick
    echo 'int newer(void) { return 2; }' | cc -c -x c - -o vendor.o
    prof-wrap make
    nm app | grep -q newer
    next_tick
    echo 'int added(void) { return 3; }' | cc -c -x c - -o added.o
    echo 'app: added.o' >>Makefile
    prof-wrap make
    nm app | grep -q added
}

@test "a sub-make outside the folder is rebuilt too" {
    mkdir lib main
    mv work.c lib
    mv app.c main
    echo 'libwork.a: work.o ; $(AR) rc $@ $^' >lib/Makefile
    cd main
    makefile 'all: ; $(MAKE) -C ../lib && $(MAKE) app' 'app: app.o ../lib/libwork.a' 'LDLIBS = -lm'
    make
    prof-wrap make
    assert_profiled
}

@test "archive members that are targets are rebuilt" {
    makefile 'ARFLAGS = rcU' 'app: app.o libwork.a ; $(CC) -o $@ $^ -lm' 'libwork.a: libwork.a(work.o)'
    touch -d '1 minute ago' work.c
    make
    prof-wrap make
    assert_profiled
    run -0 prof-wrap make
    assert_line --partial "up to date"
    prof-wrap --off make
    assert_plain libwork.a app
}

@test "a build that compiles to assembler first is rebuilt" {
    makefile 'app: app.o work.o ; $(CC) -o $@ $^ -lm' 'app.o work.o: %.o: %.s ; $(CC) -c $<' \
        'app.s work.s: %.s: %.c ; $(CC) -S $<'
    make
    prof-wrap make
    assert_profiled
    prof-wrap --off make
    run -1 grep profwrap app.s
}

@test "a script that compares times itself is rebuilt" {
    echo '[ app -nt app.c ] || cc app.c work.c -o app -lm' >build.sh
    sh build.sh
    prof-wrap sh build.sh
    assert_profiled
}

@test "strip, objcopy and install -s spare instrumented files only" {
    echo 'int main(void) { return 0; }' | cc -x c - -o plain
    makefile 'app:' '>$(CC) app.c work.c -o a -lm' '>strip -R .comment a plain' '>strip -o b a' \
        '>strip --remove-section .comment b' '>objcopy --strip-all b c' '>install -s c app'
    prof-wrap make
    assert_profiled
    run -0 nm plain
    assert_output --partial "no symbols"
}

@test "Ninja and CMake: configuring records nothing of ours, and a built tree is rebuilt" {
    printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(app C)' 'add_library(work SHARED work.c)' \
        'target_link_libraries(work m)' 'add_executable(app app.c)' 'target_link_libraries(app work)' \
        'target_precompile_headers(app PRIVATE <stdio.h>)' 'set(CMAKE_C_FLAGS -Werror)' >CMakeLists.txt
    prof-wrap cmake -G Ninja -B build
    run -1 grep -rl profwrap build
    ninja -C build
    prof-wrap cmake --build build
    assert_profiled build/app
    run -0 prof-wrap ninja -C build
    assert_line --partial "no work to do"
    prof-wrap --off ninja -C build
    assert_plain build/app
}

@test "libtool: a built tree with a C++ library is rebuilt" {
    echo 'int other() { try { throw 1; } catch (int n) { return n; } }' >other.cc
    makefile 'LT = libtool --quiet' 'app: app.o libwork.la ; $(LT) --tag=CC --mode=link gcc -o $@ $^' \
        'libwork.la: work.lo other.lo ; $(LT) --tag=CXX --mode=link g++ -o $@ $^ -rpath /nowhere -lm' \
        'work.lo: work.c ; $(LT) --tag=CC --mode=compile gcc -c $<' \
        'other.lo: other.cc ; $(LT) --tag=CXX --mode=compile g++ -c $<'
    make
    run -0 prof-wrap make
    assert_line --partial "./app is instrumented: 1 of 1 source file; and 2 in its libraries"
    assert_profiled
    run -0 prof-wrap make
    assert_line --partial "up to date"
    prof-wrap --off make
    assert_plain app
}

@test "a static build tool is caught too, with a compiler that is a script" {
    cc -static "$FIXTURES/wrap/static-make.c" -o ../static-make
    local build=(../static-make app app.c mpicc.mpich app.c work.c -o app -lm)
    "${build[@]}"
    prof-wrap "${build[@]}"
    assert_profiled
}

@test "--shims preloads nothing, and its links work outside a build, also before ccache" {
    usual_makefile
    echo 'app.o: export SHIM := $(shell command -v cc >shim; echo "$$LD_PRELOAD" >preload)' >>Makefile
    make
    PATH=/usr/lib/ccache:$PATH prof-wrap --shims make
    assert_equal "$(<preload)" ""
    assert_profiled
    PATH=$(dirname "$(<shim)"):/usr/lib/ccache:$PATH timeout 300 cc -c work.c
    assert_plain work.o
}

@test "cleaning and asking pass through" {
    usual_makefile
    echo 'clean cleanexe: ; rm app' >>Makefile
    echo 'PROBE := $(shell $(CC) -c work.c -o probe.o && rm probe.o)' >>Makefile
    make
    run -0 prof-wrap make -q
    assert_output ""
    run -0 prof-wrap make -j 2 clean
    assert_output "rm app"
    make
    run -0 prof-wrap make cleanexe
    assert_output "rm app"
}

@test "a build of objects alone succeeds, twice" {
    makefile 'all: app.o work.o'
    prof-wrap make
    run -0 prof-wrap make
    assert_output --partial "no program"
}

@test "a build that goes by content and compiles nothing fails" {
    makefile 'all: ; cksum *.c | cmp -s - sums || { $(CC) *.c -o app -lm && cksum *.c >sums; }'
    make
    run -1 prof-wrap make
    assert_output --partial "./app is not instrumented"
    assert_output --partial "clean the tree first if the build goes by content"
}

@test "SCons goes by content, and the user is told to clean first" {
    echo "Program('app', ['app.c', 'work.c'], LIBS=['m'])" >SConstruct
    local advice="scons goes by content, not by time, and did not remake [^;]*app.o[^;]*; clean the tree first"
    scons -Q
    run -1 prof-wrap scons -Q
    assert_output --regexp "$advice"
    echo 'int edited;' >>work.c
    run -0 prof-wrap scons -Q
    assert_output --regexp "1 of 2 source files.*$advice"
    run -0 prof-wrap scons -Q -c
    refute_output --partial prof-wrap
    run -0 prof-wrap scons -Q
    refute_output --partial clean
    assert_profiled
    run -1 prof-wrap --off scons -Q
    assert_output --regexp "$advice"
}

@test "Meson: setting up and cleaning pass through, and a built tree is rebuilt" {
    printf '%s\n' "project('app', 'c')" "executable('app', 'app.c', 'work.c', link_args: '-lm')" >meson.build
    run -0 prof-wrap meson setup build
    refute_output --partial prof-wrap
    ninja -C build
    prof-wrap meson compile -C build
    assert_profiled build/app
    run -0 prof-wrap meson compile -C build --clean
    refute_output --partial prof-wrap
}

@test "a tree built for another processor fails, and is not rebuilt" {
    echo 'void _start(void) {}' >bare.c
    makefile 'bare: bare.c ; clang --target=riscv32-none-elf -mno-relax -nostdlib -fuse-ld=lld -o $@ $<'
    make
    run -1 prof-wrap make
    assert_line --partial "up to date"
    assert_output --partial "another processor"
}

@test "a build that hides a failed compile fails" {
    makefile 'all: ; -$(MAKE) app' 'LDLIBS = -lm' 'app: app.o work.o'
    make
    echo broken >>work.c
    run -1 prof-wrap make
    assert_output --partial "the build hid that"
}

@test "a failed link leaves the old program, and the build's status" {
    usual_makefile
    make
    local old
    old=$(snapshot app && cksum app)
    run -2 prof-wrap make LDLIBS=-lnothing
    assert_equal "$(snapshot app && cksum app)" "$old"
    ./app
    run -7 prof-wrap sh -c 'exit 7'
}

@test "a signal reaches the build, and prof-wrap dies of it" {
    interrupt TERM
    assert_failure 143
    make
    ./app
    prof-wrap make
    assert_profiled
}

@test "after a kill, no file is left changed" {
    interrupt KILL
    assert_equal "$(snapshot vendor.o)" "$vendor"
    make
    ./app
    prof-wrap make
    assert_profiled
}

@test "after a kill with --shims, the next call gives back the times" {
    interrupt KILL --shims
    assert_not_equal "$(snapshot vendor.o)" "$vendor"
    make
    ./app
    prof-wrap make
    assert_equal "$(snapshot vendor.o)" "$vendor"
    assert_profiled
}

@test "it works with no cache or a damaged one, and leaves no temporary file" {
    usual_makefile
    mkdir tmp
    TMPDIR=$PWD/tmp XDG_CACHE_HOME=/dev/null/cache prof-wrap make
    rmdir tmp
    export XDG_CACHE_HOME=$PWD/cache
    prof-wrap make -B
    run -0 find cache/profwrap -perm /077
    assert_output ""
    truncate -s 37 cache/profwrap/*/*
    next_tick
    touch work.c
    prof-wrap make
    assert_profiled
}

@test "the manual's examples run" {
    mkdir src vendor
    mv app.c src
    mv work.c vendor
    makefile 'app: src/app.o vendor/work.o ; $(CC) -o $@ $^ -lm'
    echo 'int main(void) { return 0; }' >hello.c
    sed -n '/^\.Sh EXAMPLES/,/^\.Sh [^E]/s/^\$ //p' "$TESTS/../man/prof-wrap.1" >examples.sh
    run -0 sh -ex examples.sh
    assert_output --partial "work.c (excluded)"
}

@test "a program that is renamed after its link, or linked out of sight, is judged too" {
    makefile 'all: app.o work.o ; $(CC) $^ -o new -lm && mv new app'
    run -0 prof-wrap make
    assert_output --partial "./app is instrumented: 2 of 2"
    rm app
    makefile 'all: app.o work.o ; PROFWRAP_INSIDE_COMPILER=1 $(CC) $^ -o app -lm'
    run -1 prof-wrap make
    assert_output --partial "./app is not instrumented"
}
