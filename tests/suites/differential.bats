#!/usr/bin/env bats
# A few of the random programs of tests/differential, which can run any number.

load ../helpers

# assert_same SEED...
assert_same() {
    TMPDIR=$PWD run "$TESTS/differential/run" "$PROFWRAP_BUILD_DIR/tests/differential/make-program" "$@"
    assert_equal "$(grep -v ': same$' <<<"$output")" ''
    assert_equal "${#lines[@]}" $#
}

@test "random C programs print and count the same in every mode" {
    assert_same 4 9 15 19 24 25
}

@test "random C++ programs print and count the same in every mode" {
    assert_same 1 6 16
}

@test "random Fortran programs print and count the same in every mode" {
    assert_same 2 7 12
}

@test "csmith's programs print and count the same in every mode" {
    assert_same 3 8 13 18
}
