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

# calls OPTION: "name number" of each system call that prof-adapt makes. Unless EVERY_CALL is set,
# only those that write: a kill at any other leaves what a kill at the next of these leaves.
calls() {
    strace -o ../trace prof-adapt "$1" 2>/dev/null
    awk -F'(' -v every="${EVERY_CALL:-}" 'NF < 2 { next } { count[$1]++ }
        /O_CREAT.*/ && /profwrap-pending/ { writing = 1 }
        NR > 1 && (every || writing && /O_CREAT|^(write|fchmod|rename|unlink)/ && !/^write\(2|ENOENT/) {
            print $1, count[$1]
        }
        /^unlink.*profwrap-committed/ { writing = 0 }' ../trace
}

each_file_is_whole() {
    local file
    for file in Makefile lib/Makefile; do
        cmp -s "$file" "../plain/$file" || cmp -s "$file" "../adapted/$file" ||
            fail "$file is damaged by $1"
    done
}

is_all_or_none() {
    diff -r . ../plain >/dev/null || diff -r . ../adapted || fail "no recovery from $1"
}

# survives FROM OPTION FAULT [CALLS]: whichever call the fault hits, the next prof-adapt recovers.
survives() {
    local list name number
    start_from "$1"
    list=$(calls "$2" | grep -E "^(${4:-.*}) ")
    [ "$(wc -l <<<"$list")" -ge 5 ]
    while read -r name number; do
        start_from "$1"
        (strace -o /dev/null -e "inject=$name:$3:when=$number" prof-adapt "$2" || true) 2>/dev/null
        each_file_is_whole "$3 at $name $number"
        prof-adapt --intercept >/dev/null 2>&1
        is_all_or_none "$3 at $name $number"
    done <<<"$list"
}

@test "an apply survives a kill at any system call" {
    survives plain --apply signal=KILL
}

@test "a revert survives a kill at any system call" {
    survives adapted --revert signal=KILL
}

@test "an apply survives a full disk at any write" {
    survives plain --apply error=ENOSPC 'write|rename.*'
}

@test "a write that fails changes nothing and says so" {
    start_from plain
    printf '# %02000d\n' 0 | tee -a lib/Makefile >>../plain/lib/Makefile
    run bash -c 'ulimit -f 2; prof-adapt --apply'
    assert_failure 2
    assert_output --regexp 'nothing was changed: cannot write .*lib/Makefile.*: File too large'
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
    is_all_or_none "several at once"
}
