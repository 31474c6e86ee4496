#!/usr/bin/env bats
# Programs with unusual habits, under limits and under other tools, behave like the plain ones.

load ../helpers
load ../runtime

@test "a program may use the runtime's own names, and dlerror's text survives being printed" {
    for way in gcc "--embed gcc" "gcc -static"; do
        # shellcheck disable=SC2086
        run prof-wrap $way -std=c11 -D_POSIX_C_SOURCE=200809 "$FIXTURES/runtime/names.c" -o app
        assert_output --partial "1 of 1 source file"
        run -0 ./app
        assert_output --regexp $'^/nonexistent.so: cannot open.*: 0\ndone$'
        assert_calls run=1 syscall=1 on_exit=1
    done
}
