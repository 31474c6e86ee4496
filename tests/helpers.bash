# Loaded by every suite: the built commands on PATH, and a scratch folder per test.

bats_require_minimum_version 1.5.0
bats_load_library bats-support
bats_load_library bats-assert

export TESTS=${BATS_TEST_DIRNAME%/*}
export FIXTURES=$TESTS/fixtures
PATH=${PROFWRAP_BUILD_DIR:?run the tests through tests/run}/bin:$PATH

# A suite with a setup of its own calls this first.
enter_scratch() {
    export XDG_CACHE_HOME=$BATS_FILE_TMPDIR/cache XDG_CONFIG_HOME=$BATS_TEST_TMPDIR/.config
    export XDG_STATE_HOME=$BATS_TEST_TMPDIR/.state CCACHE_DIR=$BATS_TEST_TMPDIR/.ccache
    mkdir "$BATS_TEST_TMPDIR/work" && cd "$BATS_TEST_TMPDIR/work" || return
}

setup() {
    enter_scratch
}

# assert_calls NAME=COUNT...: the newest run counted exactly these calls.
assert_calls() {
    local table want
    table=$(prof-report --format csv) || fail "prof-report failed"
    for want; do
        [[ $'\n'$table == *$'\n'"${want%=*},${want##*=},"* ]] ||
            fail "no row ${want%=*} with ${want##*=} calls in:"$'\n'"$table"
    done
}
