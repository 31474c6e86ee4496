#!/usr/bin/env bats
# The built-in profiler's times agree with what programs measure for themselves, in each mode.
# Runs alone, since it compares times.

load ../helpers
load ../runtime

assert_split() {
    local name share leeway
    ./app >shares
    assert [ "$(wc -l <shares)" = 6 ]
    while read -r name share leeway; do
        assert_near "$name's share" "$(function_value "$name" total_percent)" "$share" "$leeway"
    done <shares
}

@test "long, tiny, blocked and changing calls each get their share" {
    build gcc split.c
    assert_split
}

@test "so they do with clang" {
    build clang split.c
    assert_split
}

@test "so they do with every path kept" {
    build gcc split.c
    PROFWRAP_MODE=paths assert_split
}

@test "counted functions keep their time under each caller, by either clock" {
    gcc "$FIXTURES/runtime/forbid.c" -o forbid
    for way in gcc "gcc -static" clang; do
        read -ra words <<<"$way"
        build "${words[0]}" hot.c -pthread "${words[@]:1}"
        ./app callers
        assert_near "$way: the share beneath first" "$(share_of '^main;first;.*outer' ';outer')" 25 5
    done
    ./forbid nothing ./app callers
    assert_near "at the kernel's tick" "$(share_of '^main;first;.*outer' ';outer')" 25 5
    run prof-report
    assert_output --partial "perf_event_open"
}

@test "threads that live for less than a sampling period divide their time as a long one does" {
    build gcc hot.c -pthread
    calls=$(./app brief-threads)
    assert_calls light="$calls" heavy="$calls"
    assert_near "the share of heavy" "$(share_of '^brief;heavy' '^brief')" 75 15
}

@test "threads that wake all the time keep their counts, and the time of what they call" {
    prof-wrap -q gcc -O2 -pthread "$TESTS/bench/workloads/requests.c" -o app
    ./app
    assert_calls work=60000 write=60000
    assert_near "the share of work" "$(share_of ';work$' '^(main|serve)(;work)?$')" 100 40
}

@test "a setting that makes no sense is named, and the run goes on" {
    build gcc endings.c
    PROFWRAP_MODE=lite run ./app
    assert_success
    assert_output --partial "PROFWRAP_MODE=lite is ignored"
    assert_calls work=1000
}

@test "the guide's commands lead from its findings to a program that has neither" {
    cp "$TESTS"/../share/examples/blur/* .
    sed -n 's/^    \$ //p' "$TESTS/../docs/guide.md" >guide
    run -0 bash -e guide
    assert_output --partial "code compiled with no -O option"
    assert_line --regexp '^1\. [0-9]+% could be saved: [0-9]+ page faults'
    assert [ -s report.html ]
    run prof-report --view findings --format csv
    refute_line --regexp '^(unoptimised|page-faults),'
}

@test "the example in profwrap(7) works" {
    cp "$TESTS"/../share/examples/heat/* .
    sed -n '/^\.Bd -literal/,/^\.Ed/{/^\.[BE]d/!p}' "$TESTS/../man/profwrap.7" >example
    run bash -e example
    assert_success
    assert_line --regexp ' [0-9]+ .* conductivity +plate.c'
}
