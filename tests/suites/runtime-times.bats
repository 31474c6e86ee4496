#!/usr/bin/env bats
# The built-in profiler's times agree with what programs measure for themselves, in both modes.
# Runs alone, since it compares times.

load ../helpers
load ../runtime

assert_split() {
    local name share
    ./app >shares
    assert [ "$(wc -l <shares)" = 6 ]
    while read -r name share; do
        assert_near "$name's share" "$(function_value "$name" total_percent)" "$share" 5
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

@test "so they do in light mode" {
    build gcc split.c
    PROFWRAP_MODE=light assert_split
    assert_equal "$(function_value tiny calls_at_least)" true
    assert_equal "$(function_value sometimes_blocks calls_at_least)" true
}

@test "light mode switches off hot, short functions only, and keeps their time under each caller" {
    for way in gcc "gcc -static" clang; do
        read -ra words <<<"$way"
        build "${words[0]}" light.c -pthread "${words[@]:1}"
        read -r first second < <(PROFWRAP_MODE=light ./app)
        assert_calls rare=2 first=1 second=1
        assert_equal "$(function_value inner calls_at_least)" true
        assert_equal "$(function_value rare calls_at_least)" false
        call_paths >paths
        five_points=$(awk "BEGIN { print ($first + $second) * 0.05 }")
        assert_near "$way: the time beneath first" \
            "$(awk '/^first;outer/ { sum += $3 } END { print sum }' paths)" "$first" "$five_points"
        assert_near "$way: the time beneath second" \
            "$(awk '/^main;second;outer/ { sum += $3 } END { print sum }' paths)" "$second" "$five_points"
    done
}

@test "where code may not change, light mode gives way to the default and the report says so" {
    build gcc light.c -pthread
    PROFWRAP_MODE=light ./app forbid
    assert_equal "$(function_value inner calls_at_least)" false
    assert_equal "$(function_value inner calls)" "$(function_value outer calls)"
    run prof-report
    assert_output --partial "forbids changing"
}

@test "the program cases behave the same in light mode" {
    ulimit -c 0
    for source in "$TESTS"/cases/programs/*; do
        read -ra flags < <(sed -n 's|^// flags: ||p' "$source") || flags=()
        compiler=$([[ $source = *.cc ]] && echo g++ || echo gcc)
        prof-wrap -q "$compiler" -O2 "${flags[@]}" "$source" -o app
        run ./app
        want="$status $output"
        PROFWRAP_MODE=light run ./app
        assert_equal "$status $output" "$want"
        read -ra calls < <(sed -n 's|^// calls: ||p' "$source")
        for call in "${calls[@]}"; do
            if [ "$(function_value "${call%=*}" calls_at_least)" = true ]; then
                assert [ "$(function_value "${call%=*}" calls)" -le "${call##*=}" ]
            else
                assert_calls "$call"
            fi
        done
    done
}

@test "a setting that makes no sense is named, and the run goes on" {
    build gcc endings.c
    PROFWRAP_MODE=lite run ./app
    assert_success
    assert_output --partial "PROFWRAP_MODE=lite is ignored"
    assert_calls work=1000
}

@test "the example in profwrap(7) works" {
    cp "$TESTS"/../share/examples/heat/* .
    sed -n '/^\.Bd -literal/,/^\.Ed/{/^\.[BE]d/!p}' "$TESTS/../man/profwrap.7" >example
    run bash -e example
    assert_success
    assert_line --regexp '>=[0-9]+ .* conductivity +plate.c'
}
