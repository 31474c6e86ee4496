# Loaded by the suites that drive other profilers.

# Installs each stand-in once, under $STAND_INS. For setup_file.
install_stand_ins() {
    export STAND_INS=$BATS_FILE_TMPDIR/opt
    for name; do
        "$FIXTURES/profilers/stand-ins/install" "$name" "$STAND_INS/$name"
    done
}

# Runs the two commands that the build in $output ended with. $output becomes the second one's.
# shellcheck disable=SC2154
measure() {
    assert_success
    local start finish
    start=$(sed -n 's/.*next, run it:  //p' <<<"$output")
    finish=$(sed -n 's/.*then read the result:  //p' <<<"$output")
    [[ $start && $finish ]] || fail "no commands in: $output"
    run -0 sh -c "$start"
    run -0 sh -c "$finish"
}

# assert_events NAME COUNT: a stand-in's measurement, in $output, has that many such lines.
assert_events() {
    assert_equal "$(grep -cx "$1" <<<"$output")" "$2"
}
