#!/usr/bin/env bats
# Hot, short functions lose their hooks and keep their counts.

load ../helpers
load ../runtime

@test "a hot function gets a bare counter, however it was built" {
    for way in gcc "gcc -O0" "gcc -Os -pipe -no-pie" "gcc -flto -fcf-protection" "gcc -static" \
        "gcc -fPIC" "gcc -fno-asynchronous-unwind-tables -fuse-ld=gold" clang \
        "clang -flto -fuse-ld=lld" "clang -fcf-protection -ffunction-sections -Wl,--gc-sections -s"; do
        read -ra words <<<"$way"
        build "${words[0]}" rewritten.c "${words[@]:1}"
        assert_equal "$way: $(./app)" "$way: changed"
        assert_calls tiny=100000
    done
    assert_equal "$(PROFWRAP_MODE=light ./app)" changed
    assert_equal "$(PROFWRAP_MODE=paths ./app)" same
    assert_calls tiny=100000
}

@test "a function's counter has that function's first line" {
    build gcc rewritten.c -O0
    run addr2line -e app "$(nm app | awk '$3 == "main" { print $1 }')"
    assert_output --partial "rewritten.c:$(($(grep -n '^int main' "$FIXTURES/runtime/rewritten.c" | cut -d: -f1) + 1))"
}

@test "code that the program made writable stays so" {
    build gcc rewritten.c
    run -0 ./app writable
    assert_output changed
}

@test "counts are exact across the switch: for each thread, in handlers, after fork" {
    for compiler in gcc clang; do
        build $compiler hot.c -pthread
        ./app threads
        assert_calls outer=500000 inner=500000
        for thread in 0 1 2 3; do
            run prof-report --thread $thread --format csv
            assert_line --regexp "^inner,$((thread ? 100000 : 200000)),"
        done
        calls=$(./app handler)
        assert_calls outer=300000 inner="$calls"
        ./app fork
        assert_calls outer=73000 inner=73000
    done
}

@test "so they are in a shared library that is unloaded and loaded again" {
    echo 'volatile int n; __attribute__((noinline)) void tiny(void) { n++; }
        void entry(void) { for (int i = 0; i < 500; i++) tiny(); }' >lib.c
    build gcc host.c
    for compiler in gcc clang; do
        prof-wrap -q $compiler -O2 -fPIC -shared lib.c -o lib.so
        ./app ./lib.so ./lib.so ./lib.so
        assert_calls tiny=150000
    done
}

@test "paths that samples divide are marked, and add up to the exact total" {
    build gcc random_calls.c
    ./app 1 >want
    for name in f3 f7; do
        total=$(awk -v name=$name '$1 ~ name "$" { sum += $2 } END { print sum }' want)
        assert_calls $name="$total"
        assert_equal "$(call_paths | awk -v name=$name 'NF == 3 && $1 ~ name "$" { sum += $2 } END { print sum }')" \
            "$total"
    done
    prof-report --view tree --format json | jq -e 'any(.. | objects; .calls_estimated == true)'
}

@test "where code may not change, the hooks go on counting and the report says so" {
    gcc "$FIXTURES/runtime/forbid.c" -o forbid
    for compiler in gcc clang; do
        build $compiler hot.c -pthread
        ./forbid writable-code ./app threads
        assert_paths "repeat;outer;inner 300000"
        assert_calls inner=500000
        run prof-report
        assert_output --partial "forbids changing"
    done
}

@test "with the project's own -finstrument-functions, each call counts once" {
    build gcc hot.c -pthread -finstrument-functions
    ./app threads
    assert_calls repeat=4 inner=500000
}

@test "the program cases behave and count the same with every path kept" {
    PROFWRAP_MODE=paths "$TESTS/cases/run" programs
}
