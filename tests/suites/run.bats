#!/usr/bin/env bats
# prof-run measures any command, and otherwise stays out of its way.

load ../helpers
load ../runtime

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export XDG_CACHE_HOME=$BATS_FILE_TMPDIR/cache
    gcc -O2 -g "$FIXTURES/runtime/endings.c" -o plain
    gcc -O2 -static "$FIXTURES/runtime/endings.c" -o static
    build gcc endings.c
}

setup() {
    enter_scratch
    cp "$BATS_FILE_TMPDIR"/{plain,static,app} .
    ulimit -c 0
}

@test "it ends as the command does, and leaves its input and output alone" {
    run -3 --separate-stderr prof-run sh -c 'cat; exit 3' <<<text
    assert_output text
    # shellcheck disable=SC2154 # run sets it
    assert_regex "$stderr" 'wall time'
    for ending in abort handlers one-shot exec; do
        run ./plain $ending
        want="$status $output"
        run prof-run -q ./plain $ending
        assert_equal "$status $output" "$want"
    done
    run -127 prof-run no-such-command
    assert_equal "${#lines[@]}" 1
    run -2 prof-run --repeat 0 true
    run -2 prof-run
}

@test "all processes form one run, also with a cleared environment; instrumented ones add counts" {
    prof-wrap -q --embed gcc -O2 "$FIXTURES/runtime/endings.c" -o embedded
    # shellcheck disable=SC2016
    prof-run -q sh -c './app; cd /; env -i sleep 0.01; "$OLDPWD/embedded"'
    assert_calls work=2000
    run prof-report --format csv
    assert_line --regexp '^(clock_)?nanosleep,1,'
    assert_equal "$(prof-report --list --format csv | wc -l)" 2
    assert_equal "$(prof-report --format json | jq .run.complete)" true
}

@test "it names the programs that it could not enter" {
    run -0 prof-run -q ./static
    assert_output --partial "$PWD/static was not measured: it is linked statically"
    build gcc endings.c -static
    run -0 prof-run sh -c './static; ./app'
    assert_output --partial "/static was not measured"
    refute_output --partial "/app was not measured"
    assert_calls work=1000
}

@test "repeats make one labelled run, read the same input, and stop at a failure" {
    echo line >input
    run -0 prof-run -q --label $'n=10 \xe9' --repeat 3 sh -c './app; cat' <input
    assert_output $'line\nline\nline'
    assert_equal "$(grep -c '^wall_ns' profwrap.out/*/run.ini)" 3
    run -0 prof-report --list
    assert_output --partial "n=10"
    run -4 prof-run -q --repeat 3 ./app _exit
    assert_output --partial "stopped after 1 of 3 repeats"
    prof-report --prune 0
    assert_equal "$(ls profwrap.out)" symbols
}

@test "a signal to prof-run reaches the command, and the run is kept" {
    prof-run -q ./app pause 3>&- &
    eventually compgen -G 'profwrap.out/*/run.ini' || true
    eventually assert_calls work=1000 || true
    kill -TERM $!
    wait $! || status=$?
    assert_equal "$status" 143
    assert_calls work=1000
}

@test "a signal that is ignored, as under nohup, does not stop the repeats" {
    # The signal comes from a subshell, since the command's own are taken for its whole group's.
    # shellcheck disable=SC2016
    run -0 env --ignore-signal=HUP prof-run -q --repeat 3 sh -c '(kill -HUP $PPID); echo done'
    assert_output $'done\ndone\ndone'
}

@test "a program may write its title over its arguments and environment" {
    gcc -O2 -pthread "$FIXTURES/runtime/habits.c" -o habits
    run -0 prof-run -q ./habits process-title
    assert_output ""
}

@test "a library's variable may have the name of a function that is interposed" {
    echo 'int daemon = 3; int raised(void) { return ++daemon; }' >own.c
    echo 'int raised(void); int main(void) { return raised(); }' >main.c
    gcc -shared -fPIC own.c -o libown.so
    gcc main.c ./libown.so -o own
    run -4 prof-run -q ./own
    gcc -fsanitize=address main.c ./libown.so -o own
    run -4 setarch -R prof-run -q ./own
    assert_output ""
}

@test "a program with AddressSanitizer runs whatever becomes of ASAN_OPTIONS" {
    gcc -fsanitize=address "$FIXTURES/runtime/endings.c" -o sanitized
    for change in -i ASAN_OPTIONS=detect_leaks=0; do
        run -4 setarch -R prof-run -q env $change ./sanitized _exit
        assert_output ""
    done
}

@test "a plain program's time goes to its own functions, on every thread" {
    gcc -O2 -pthread "$FIXTURES/runtime/plain.c" -o plain
    prof-run -q ./plain
    run -0 prof-report --view tree --format csv
    assert_line --regexp '^in_main,'
    assert_line --regexp '^in_thread,'
    assert_line --regexp '^usleep,1,'
}
