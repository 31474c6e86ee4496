#!/usr/bin/env bats
# Programs with unusual habits, under limits and under other tools, behave like the plain ones.

load ../helpers
load ../runtime

@test "a program may use the runtime's own names, and dlerror's text survives being printed" {
    for way in gcc "--embed gcc" "gcc -static" "gcc -static -fuse-ld=lld"; do
        # shellcheck disable=SC2086
        run prof-wrap $way -std=c11 -D_POSIX_C_SOURCE=200809 "$FIXTURES/runtime/names.c" -o app
        assert_output --partial "1 of 1 source file"
        run -0 ./app
        assert_output --regexp $'^/nonexistent.so: cannot open.*: 0\ndone$'
        assert_calls run=1 syscall=1 on_exit=1
    done
}

@test "threads, forks, tiny stacks, sandboxes and tight limits change nothing, in any mode" {
    gcc -O2 -pthread "$FIXTURES/runtime/habits.c" -o plain
    build gcc habits.c -pthread
    for habit in fork-among-threads exit-from-thread main-ends-first tiny-stack tiny-signal-stack \
        no-descriptors little-memory seccomp-filter seccomp-strict raw-clones raw-clone3 \
        errno-when-confined process-title closed-umask no-queued-signals; do
        run ./plain $habit
        want="$habit $status $output"
        for setting in MODE=default MODE=paths TRACE=1; do
            rm -rf profwrap.out
            run env PROFWRAP_$setting ./app $habit
            assert_equal "$habit $status $output" "$want"
            assert_calls work=1000
        done
    done
}

@test "a program may set its title when its environment is empty" {
    build gcc habits.c -pthread
    run -0 env -i ./app process-title
    assert_calls work=1000
}

@test "a static program's children are recorded once, however they are made" {
    build gcc habits.c -pthread -static
    for habit in fork-among-threads raw-clones raw-clone3; do
        ./app $habit
        assert_calls work=1000
        assert_equal "$(prof-report --format json | jq .run.complete)" true
    done
}

@test "the sanitizers and valgrind find nothing to say" {
    for sanitizer in address thread; do
        build gcc habits.c -pthread -fsanitize=$sanitizer
        run -0 setarch -R ./app threads
        assert_output ""
        assert_calls work=1000
    done
    build gcc habits.c -pthread
    run -0 valgrind -q ./app threads
    assert_output ""
    assert_calls work=1000
}

@test "a contained procedure gets its own time, with hooks or without" {
    for flags in -O0 "-O2 -fno-inline" "-Os -fno-inline -fcf-protection -fPIC"; do
        # shellcheck disable=SC2086
        build gfortran contained.f90 -fno-backtrace $flags
        PROFWRAP_MODE=paths run -3 ./app
        assert_paths "main;host;inner 100000" "main;host;inner;leaf 100000"
        run -3 ./app
        assert_calls inner=100000 leaf=100000
        assert_near "$flags: the share of inner" "$(share_of ';inner' '^main;host')" 100 15
    done
}

@test "as PID 1 it ignores what the plain program ignores, and a crash still leaves a profile" {
    build gcc endings.c
    run -0 unshare -rpf ./app interrupt
    assert_equal "$(prof-report --format json | jq .run.complete)" true
    run unshare -rpf ./app overflow
    assert_failure
    assert_calls work=1000
}

@test "a plain host sees no handler of ours, and its ways to end keep the library's calls" {
    # The library has the work, and the host has the endings.
    echo 'void counted(void) {} void hook(void) { for (int i = 0; i < 1000; i++) counted(); }' >lib.c
    prof-wrap -q gcc -shared -fPIC lib.c -o libwork.so
    echo '#include <dlfcn.h>
        __attribute__((constructor)) static void load(void) {
            ((void (*)(void))dlsym(dlopen("./libwork.so", RTLD_NOW), "hook"))();
        }' >load.c
    gcc -O2 "$FIXTURES/runtime/endings.c" -o plain
    gcc -O2 "$FIXTURES/runtime/endings.c" load.c -o lazy
    gcc -O2 "$FIXTURES/runtime/endings.c" load.c -fno-plt -Wl,-z,now -o bound
    ulimit -c 0
    for ending in handlers interrupt raised-again _exit exec; do
        run ./plain $ending
        want="$ending $status $output"
        for host in lazy bound; do
            rm -rf profwrap.out
            run ./$host $ending
            assert_equal "$ending $status $output" "$want"
            assert_calls counted=1000
            run prof-report
            refute_output --partial partial
        done
    done
}

@test "below a seccomp filter, an instrumented program makes no call of ours" {
    build gcc endings.c
    prof-wrap -q gcc -O2 "$FIXTURES/runtime/sandbox.c" -o sandbox
    run -4 ./sandbox ./app _exit
    assert_output ""
    run prof-report
    assert_output --partial "confined itself with seccomp"
}

@test "the runtime takes 2 MB of address space at most, and 256 KB for each thread" {
    gcc -O2 -pthread "$FIXTURES/runtime/habits.c" -o plain
    build gcc habits.c -pthread
    read -r plain_alone plain_with_100 <<<"$(./plain address-space)"
    read -r alone with_100 <<<"$(./app address-space)"
    assert [ $((alone - plain_alone)) -le 2048 ]
    assert [ $((with_100 - alone - (plain_with_100 - plain_alone))) -le 25600 ]
}
