#!/usr/bin/env bats
# The HTML report in a real headless Chromium.

load ../helpers
load ../browser
load ../fixtures/export/record

# described NAME [RANKS] <DESCRIPTION: makes NAME.html from a run with exactly these times.
described() {
    "$PROFWRAP_BUILD_DIR/tests/tools/make-profile" "$1/run" known "${@:2}"
    prof-report "$1/run" -o "$1.html"
}

setup_file() {
    export PAGES=$BATS_FILE_TMPDIR
    cd "$PAGES" && gcc -g "$FIXTURES/export/known.c" -o known
    described serial <<'RUN'
process wall=1100
thread overhead=100
main calls=1 self=50
 solve calls=1 self=50
  heavy calls=3 self=450
  tiny calls=2000 self=250 flags=2
 prepare calls=1
  heavy calls=1 self=100
  io:write calls=7 self=100
notice:Mind <b>this</b>.
RUN
    browser_start
}

teardown_file() {
    browser_stop
}

teardown() {
    assert_quiet_console
}

# assert_text SELECTOR LINE...: the visible elements have exactly these texts.
assert_text() {
    assert_equal "$(text_of "$1")" "$(printf '%s\n' "${@:2}")"
}

@test "the page opens on where the time went, and refers to nothing outside itself" {
    visit "$PAGES/serial.html"
    assert_text '#verdict' '55.0% of the time went to heavy. The top 2 functions took 80.0%.'
    assert_text '#figures > div' 'Wall time 1.10 s' 'Functions 6' 'Calls ≥ 2,014' \
        'In the profiler 9.1%'
    assert_text '#split-legend li' 'Compute 90.0% 900 ms' 'I/O 10.0% 100 ms'
    assert_text '#highlights .card:first-child tbody tr:nth-child(-n+2)' 'heavy 55.0% 550 ms 4' \
        'tiny 25.0% 250 ms ≥ 2,000'
    assert_text '#highlights .card:last-child tbody .function' main solve heavy
    assert_text '#notices li' 'Mind <b>this</b>.'
    assert_text 'nav a' Summary 'Flame graph' Functions
    refute grep -E 'https?:|<script src|stylesheet' "$PAGES/serial.html"
}

@test "a click zooms the flame graph, and Back zooms out" {
    visit "$PAGES/serial.html"
    click 'nav a[href="#flame"]'
    click_at '#flame-canvas' 1100 55
    assert_text '#flame-status' 'prepare known.c:35 total 200 ms (20.0%) · self 0 · calls 1'
    click_at '#flame-canvas' 700 77
    assert_text '#flame-status' 'heavy known.c:13 total 100 ms (10.0%) · self 100 ms · calls 1'
    webdriver /back '{}'
    webdriver /back '{}'
    click_at '#flame-canvas' 700 77
    assert_text '#flame-status' 'tiny known.c:8 total 250 ms (25.0%) · self 250 ms · calls ≥ 2,000'
}

@test "the flame graph is searched and steered by keyboard alone" {
    visit "$PAGES/serial.html"
    press Tab Tab Tab Enter
    press / HEAV
    assert_text '#flame-matches' '2 call paths, 55.0% of the time'
    press Enter Enter
    assert_text '#flame-status .figures' 'total 100 ms (10.0%) · self 100 ms · calls 1'
    press Tab Tab Tab Esc
    assert_text '#flame-status a' prepare
    press Left Down Right
    assert_text '#flame-status a' tiny
}

@test "a search does not count time twice when one match calls another" {
    visit "$PAGES/serial.html#flame"
    press / known.c
    assert_text '#flame-matches' '6 call paths, 100.0% of the time'
}

@test "functions are sorted and filtered, and show their callers and callees" {
    visit "$PAGES/serial.html#functions"
    assert_text '#callers tbody tr' 'solve 45.0% 450 ms 3' 'prepare 10.0% 100 ms 1'
    click '#function-table th:nth-child(5) button'
    assert_text '#function-table tbody tr:nth-child(-n+3) .function' tiny write heavy
    click '#function-table th:first-child button'
    assert_text '#function-table .function' heavy main prepare solve tiny write
    press Enter
    assert_text '#function-table .function' write tiny solve prepare main heavy

    press / olv
    assert_text '#function-table tbody tr' 'solve 5.0% 50.0 ms 750 ms 1'
    click '#function-table .function'
    assert_text '#callees tbody tr' 'heavy 45.0% 450 ms 3' 'tiny 25.0% 250 ms ≥ 2,000'
}

@test "the colours follow the system's theme, and a button switches them" {
    local background='return getComputedStyle(document.body).backgroundColor;'
    visit "$PAGES/serial.html#flame"
    assert_equal "$(in_page "$background")" 'rgb(244, 245, 247)'
    webdriver /goog/cdp/execute '{"cmd": "Emulation.setEmulatedMedia",
        "params": {"features": [{"name": "prefers-color-scheme", "value": "dark"}]}}'
    visit "$PAGES/serial.html#flame"
    assert_equal "$(in_page "$background")" 'rgb(17, 20, 26)'
    click '#theme'
    assert_equal "$(in_page "$background")" 'rgb(244, 245, 247)'
}

@test "among 300 ranks, the slow one is named, and the heat map and matrix group the ranks" {
    cp "$PAGES/known" .
    for rank in {0..299}; do
        echo "process rank=$rank ranks=300"
        echo "messages to=$(((rank + 1) % 300)) count=2 bytes=100"
        echo "heavy calls=1 self=$((rank == 200 ? 400 : 100))"
    done | described ranks
    visit "$PWD/ranks.html"
    assert_text '#highlights .card:nth-child(2) tbody tr' 'heavy 101 ms 400 ms +299 ms rank 200'
    click 'nav a[href="#parallel"]'
    click '.grid td:nth-of-type(66)'
    press Right
    click '#parallel-view .card:last-child tr:last-child td:first-of-type'
    assert_text '.grid .status' \
        'heavy, ranks 198–200: 400 ms (mean 101 ms, max 400 ms on rank 200)' \
        'From ranks 295–299 to ranks 0–4: 100 B in 2 messages'
}

@test "threads get a heat map, and one that waits does not hide the hottest code" {
    cp "$PAGES/known" .
    printf '%s\n' process thread 'main' ' wait:pthread_join self=150' ' heavy self=30' \
        thread solve ' heavy self=70' | described threads
    visit "$PWD/threads.html"
    assert_text '#verdict' '55.6% of the time went to heavy. The top 2 functions took 100.0%.'
    assert_text '#highlights .card:last-child tbody .function' solve heavy
    click 'nav a[href="#parallel"]'
    assert_text '#parallel-view h2' 'Self time by thread'
    assert_text '.grid tbody tr' 'heavy 30.0 ms 70.0 ms' 'pthread_join 150 ms'
}

@test "callers add up to a function's time, and what was never called has no count" {
    cp "$PAGES/known" .
    printf '%s\n' process thread main ' wait:spin calls=0 self=10' \
        thread 'wait:spin calls=0 self=30' | described spinning
    visit "$PWD/spinning.html#functions"
    assert_text '#callers tbody tr' '(outside functions) 75.0% 30.0 ms' 'main 25.0% 10.0 ms'
    assert_text '#function-details dt' Self Total
}

@test "an inlined C++ function's name is shortened like any other" {
    cat >inlined.cc <<'SOURCE'
template <class Number> static Number sum(Number count) {
    volatile Number total = 0;
    for (Number i = 0; i < count; i++)
        total = total + i;
    return total;
}
int main(int argc, char **) { return sum(argc) + sum(2L * argc) < 0; }
SOURCE
    prof-wrap --counts g++ -O2 inlined.cc
    ./a.out
    prof-report -o page.html
    visit "$PWD/page.html#loops"
    run text_of '#loops-view .function'
    assert_line sum
}

@test "every view opens for a run that measured nothing, whatever the address" {
    cp "$PAGES/known" .
    printf '%s\n' process thread 'main calls=1' | described empty
    for address in flame/99 functions/-1 source/3/4 constructor; do
        visit "$PWD/empty.html#$address"
    done
    assert_text '#verdict' 'No time was measured in any instrumented function.'
}

@test "a loop leads to its source, with the counts beside it" {
    build_in counted --counts gcc -O0 "$FIXTURES/export/known.c"
    local steps
    steps=$(./program | sed -E ':more; s/([0-9])([0-9]{3})\b/\1,\2/; t more')
    prof-report -o page.html
    visit "$PWD/page.html"
    run text_of '#highlights .card:nth-child(2) tbody tr'
    assert_line --regexp '^known.c:17 heavy '
    click 'nav a[href="#loops"]'
    run text_of '#loops-view tbody tr'
    assert_line --regexp "^known.c:17 heavy 4 $steps "
    click '#loops-view a[href$="/17"]'
    run text_of '.listing .chosen + tr'
    assert_output --regexp "^$steps .*18 steps\+\+; // the hot line$"

    prof-report --no-source -o page.html
    refute grep 'the hot line' page.html
    visit "$PWD/page.html#loops"
    click '#loops-view a[href$="/17"]'
    run text_of '.listing .chosen + tr'
    assert_output --regexp "^$steps .*18$"
}

@test "an MPI job shows its calls, its slowest rank and who sent what to whom" {
    record_ring
    prof-report -o page.html
    visit "$PWD/page.html"
    run text_of '#highlights tbody tr'
    assert_line --regexp '^compute .* rank 1$'
    click 'nav a[href="#parallel"]'
    assert_text '#parallel-view .card:last-child tbody tr' '0 10.0 KiB' '1 20.0 KiB' '2 30.0 KiB'
    click '#parallel-view .card:last-child tr:last-child td:first-of-type'
    assert_text '#parallel-view .card:last-child .status' \
        'From rank 2 to rank 0: 30.0 KiB in 10 messages'
    click 'nav a[href="#mpi"]'
    run text_of '#mpi-view tbody tr'
    assert_line --regexp '^MPI_Sendrecv 30 .* 60.0 KiB 60.0 KiB '
}

@test "PAPI counts and files have their tables" {
    build_in events gcc -O2 -pthread "$FIXTURES/papi/events.c" -lsde
    PROFWRAP_EVENTS=sde:::orchard::apples ./program
    prof-report -o page.html
    visit "$PWD/page.html#metrics"
    run text_of '#metrics-view tbody tr'
    assert_line --regexp '^pick .* 1,270 '

    build_in files gcc -O0 "$FIXTURES/export/known.c"
    ./program >out
    prof-report -o page.html
    visit "$PWD/page.html#io"
    run text_of '#io-view tbody tr'
    assert_line --regexp " $(wc -c <out) B "
}

@test "names, paths and source stay text" {
    record_hostile
    prof-report -o page.html
    visit "$PWD/page.html#functions"
    run in_page 'return [...document.querySelectorAll("#function-table .function")]
        .map((link) => link.title).join("\n");'
    while read -r name; do
        assert_line "$name"
    done < <(hostile_names)
    for view in summary flame source; do
        click "nav a[href='#$view']"
    done
    run text_of '#source-listing p, .listing .code'
    assert_line --partial 'a;"</script>.c'
    assert_line --partial '// </script><img src=x onerror='
    assert_equal "$(in_page 'return [document.title, document.images.length].join();')" \
        '<i>program – profwrap,0'
}

@test "100,000 call paths are all there to search and zoom" {
    build_in paths gcc -O0 "$FIXTURES/export/paths.c"
    ./program
    prof-report -o page.html
    visit "$PWD/page.html#flame"
    press / paths.c
    run text_of '#flame-matches'
    assert_output --regexp '^111,111 call paths'
    visit "$PWD/page.html#flame"
    press / a7 Enter
    assert_text '#flame-status a' a7
    click '#flame-status a'
    run text_of '#callers td:last-child'
    assert_output "$(yes 1,000 | head -10)"
}
