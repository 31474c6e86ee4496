# For prof-wrap's suites: each test starts in a copy of the acceptance cases' two sources.

setup() {
    enter_scratch
    export XDG_DATA_HOME=$BATS_TEST_TMPDIR/.data TMPDIR=$BATS_TEST_TMPDIR
    cp "$TESTS"/cases/src/{app,work}.c .
    sed -i '1i #define OWN_FLAG' app.c work.c
}

# makefile LINE...: a leading > stands for a tab.
makefile() {
    printf '%s\n' "$@" | sed 's/^>/\t/' >Makefile
}

usual_makefile() {
    makefile 'CFLAGS = -O2' 'LDLIBS = -lm' 'app: app.o work.o'
}

# assert_profiled [PROGRAM]: it runs, and the functions of both sources are counted.
assert_profiled() {
    "${1:-./app}" >/dev/null
    assert_calls step=10 work=1000
}

assert_plain() {
    run prof-check -q "$@"
    assert_failure 1
}

# The names, sizes and times of files.
snapshot() {
    stat -c '%n %s %y' "$@"
}

# File times move in ticks of up to 10 ms. What is written after this is newer than all before it.
next_tick() {
    touch ../before
    until touch ../after && [ ../after -nt ../before ]; do :; done
}
