#!/usr/bin/env bats
# The acceptance cases of tests/cases/builds, through prof-adapt.

load ../helpers

@test "every kind of Makefile adapts, rebuilds, runs and reverts" {
    TMPDIR=$BATS_TEST_TMPDIR run "$TESTS/cases/run" adapt
    assert_success
    assert_output --regexp '^adapt: [0-9]+ passed, 0 failed$'
}
