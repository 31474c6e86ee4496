#!/usr/bin/env bats
# Faults during prof-adapt's apply and revert lose nothing.

load ../helpers
load ../fixtures/adapt/projects

# A project with two Makefiles, kept in ../plain and ../adapted.
setup() {
    enter_scratch
    project recursive-static-library
    cp -a . ../plain
    prof-adapt --apply
    cp -a . ../adapted
    grep -q profwrap lib/Makefile
    # LeakSanitizer cannot work under strace.
    export ASAN_OPTIONS=detect_leaks=0
}

start_from() {
    find . -mindepth 1 -delete
    cp -a "../$1/." .
}

# survives LEAST ARGUMENTS...: at least so many faults are injected, and none does harm.
survives() {
    TMPDIR=$BATS_TEST_TMPDIR run "$FIXTURES/adapt/inject" "${@:2}"
    assert_success
    assert [ "$output" -ge "$1" ]
}

@test "an apply survives a kill at every system call" {
    survives 200 plain --apply signal=KILL
}

@test "a revert survives a kill at every system call" {
    survives 100 adapted --revert signal=KILL
}

@test "an apply survives a full disk at every write" {
    survives 10 plain --apply error=ENOSPC write /^rename fsync
}

@test "a write that fails changes nothing and says so" {
    start_from plain
    printf '# %02000d\n' 0 | tee -a Makefile >>../plain/Makefile
    run -2 bash -c 'ulimit -f 2; prof-adapt --apply'
    assert_output --partial 'File too large'
    # The hook needs no trial copy, so this gets as far as the edit.
    run -2 bash -c 'ulimit -f 2; prof-adapt --apply --intercept'
    assert_output --regexp 'nothing was changed: cannot write .*Makefile.*: File too large'
    diff -r . ../plain
}

@test "recovery keeps an edit made after the kill" {
    start_from plain
    run strace -o /dev/null -e 'inject=/^rename:signal=KILL:when=2' prof-adapt --apply
    assert [ -f .profwrap-committed ]
    echo '# mine' >>Makefile
    run prof-adapt --apply
    assert_output --partial 'edited meanwhile'
    grep -q '# mine' Makefile
    grep -q 'profwrap block' Makefile
}

@test "one read-only Makefile stops the whole change" {
    start_from plain
    chmod a-w lib/Makefile
    local without_privilege=()
    [ "$EUID" != 0 ] || without_privilege=(setpriv --bounding-set=-dac_override)
    run "${without_privilege[@]}" prof-adapt --apply
    assert_failure 2
    assert_output --partial 'lib/Makefile is read-only'
    diff -r . ../plain
    # Root may write any file, and its mode stays.
    if [ "$EUID" = 0 ]; then
        prof-adapt --apply
        assert_equal "$(stat -c %a lib/Makefile)" 444
        prof-adapt --revert
        diff -r . ../plain
    fi
}

@test "several at once take turns" {
    local option pids=() pid
    start_from plain
    for option in --apply --apply --revert --apply --revert --apply; do
        prof-adapt "$option" 2>/dev/null &
        pids+=($!)
    done
    for pid in "${pids[@]}"; do wait "$pid"; done
    diff -r . ../plain >/dev/null || diff -r . ../adapted
}
