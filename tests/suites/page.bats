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
    described slow <<'RUN'
process wall=1000
thread
main calls=1
 prepare calls=1 self=200 from=0 to=200
  descend calls=1
   descend calls=4
 solve calls=1
  heavy calls=3 self=100 from=200 to=1000
   lib:malloc library=libc.so.6 self=700 from=200 to=1000
RUN
    browser_start
}

teardown_file() {
    browser_stop
}

teardown() {
    [[ -z ${EMULATES:-} ]] || emulate clearDeviceMetricsOverride '{}'
    [[ -z ${EMULATES:-} ]] || emulate setEmulatedMedia '{}'
    assert_quiet_console
}

# assert_text SELECTOR LINE...: the visible elements have exactly these texts.
assert_text() {
    assert_equal "$(text_of "$1")" "$(printf '%s\n' "${@:2}")"
}

# assert_true EXPRESSION
assert_true() {
    assert_equal "$1: $(in_page "return $1;")" "$1: true"
}

# assert_in_sight SELECTOR: the element lies within the window, and nothing hides its ends.
assert_in_sight() {
    assert_true "[document.querySelector('$1')].every((element) => {
        const {left, right, top, bottom, width} = element.getBoundingClientRect();
        return width > 20 && [left + 2, right - 2].every((x) =>
            element.contains(document.elementFromPoint(x, (top + bottom) / 2)));
    })"
}

narrow_window() {
    EMULATES=1
    emulate setDeviceMetricsOverride \
        '{"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": false}'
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
    reopen
    assert_text '#flame-status a, #flame-matches' '2 call paths, 55.0% of the time' tiny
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
    EMULATES=1
    emulate setEmulatedMedia '{"features": [{"name": "prefers-color-scheme", "value": "dark"}]}'
    visit "$PAGES/serial.html#flame"
    assert_equal "$(in_page "$background")" 'rgb(17, 20, 26)'
    click '#theme'
    reopen
    assert_equal "$(in_page "$background")" 'rgb(244, 245, 247)'
}

@test "a finding leads to its function, and library rows and recursive calls say what they are" {
    visit "$PAGES/slow.html"
    run text_of '#findings li'
    assert_output --regexp '^70% could be saved: allocating .* in heavy '
    assert_text '#highlights .card:last-child tbody .name' main solve heavy 'malloc library'
    click '#findings a[href^="#functions"]'
    assert_text '#function-details h2, #callees tbody tr' heavy 'malloc library 70.0% 700 ms'
    press / descend Tab Tab Tab Tab Tab Tab Enter
    assert_text '#callees tbody tr, #callees ~ .help' 'descend 0.0% recursive 4' \
        "A recursive call shows no time, because the outer call's time includes it."
}

@test "a finding leads to its evidence: steps that grow slower, in the timeline" {
    cp "$PAGES/known" .
    printf '%s\n' 'process wall=2100' main \
        " solve calls=20 self=2100 from=0 to=2100 steps=$(seq -s, 10 10 200)" | described growing
    visit "$PWD/growing.html"
    click '#findings a[href="#timeline"]'
    run text_of '#timeline-view .card:last-child tbody tr'
    assert_output --regexp '^main solve 20 10.0 ms .* 200 ms 20$'
}

@test "the headline and the hottest path name work, and not waiting or the widest branch" {
    cp "$PAGES/known" .
    described branches <<'RUN'
process wall=2000 rank=0 ranks=1
thread
main calls=1
 mpi:MPI_Recv calls=1 cpu=1000
 prepare calls=1
  heavy calls=1 self=280
  tiny calls=1 self=240
 solve calls=1
  descend calls=1 self=480
RUN
    visit "$PWD/branches.html"
    assert_text '#verdict' '24.0% of the time went to descend. Another 50.0% passed in MPI_Recv.'
    assert_text '#highlights .card:last-child .function' main solve descend
}

@test "a drag over the timeline names the period's hot functions, and the command for it" {
    visit "$PAGES/slow.html#timeline"
    local width
    width=$(in_page 'return document.querySelector(".chart").clientWidth;')
    drag .chart $((width * 395 / 1000)) 10 $((width * 105 / 1000))
    reopen
    assert_text '#period :is(h2, .function, code)' 'From 100 ms to 400 ms' malloc prepare heavy \
        'prof-report --from 0.1 --to 0.4'
    assert_text '#period tbody tr:nth-child(2)' 'prepare 33.3% 100 ms'

    prof-report "$PAGES/slow/run" --from 0.1 --to 0.4 -o period.html
    visit "$PWD/period.html"
    run text_of '#scope, #highlights tbody tr'
    assert_line --partial 'from 0.1 to 0.4 s'
    assert_line --regexp '^prepare 33\.[0-9]% '
}

@test "Back and a copied link restore the search, the order, the rows and the scroll position" {
    cp "$PAGES/known" .
    { printf '%s\n' process thread main && seq -f ' region:part%g calls=1 self=1' 100 349; } |
        described many
    visit "$PWD/many.html#functions"
    press / ' part '
    click '#function-table th:first-child button'
    click '#function-table .more'
    press Tab Enter
    assert_true 'document.activeElement.matches("#function-details[aria-label=part200]")'
    press Esc
    assert_text :focus part200
    local state='return [scrollY, document.querySelector("input").value,
        document.querySelector("#function-table tbody").innerText].join();' before
    before=$(in_page "$state")
    assert_regex "$before" '^[1-9][0-9]+,part,part100.*part299'
    in_page 'document.querySelector("nav a").click();'
    webdriver /back '{}'
    assert_equal "$(in_page "$state")" "$before"
    reopen
    assert_equal "$(in_page "$state")" "$before"
}

@test "a search finds only what is shown" {
    visit "$PAGES/serial.html#functions?functions.search=know"
    assert_text '#function-matches' '0 functions'
    press / known.c:13
    assert_text '#function-table tbody tr' 'heavy 55.0% 550 ms 550 ms 4 known.c:13'
}

@test "in a narrow window, every name and figure is whole and in reach" {
    narrow_window
    visit "$PAGES/slow.html#flame/1"
    assert_in_sight '#flame-status a'
    assert_true '["#summary", "#functions", "#timeline"].every((view) => {
        go(view);
        return [...document.querySelectorAll("section:not([hidden]) td:not(:empty)")]
            .every((cell) => cell.getBoundingClientRect().right <= 390 &&
                cell.scrollWidth <= cell.clientWidth + 8) && page.scrollWidth <= 390;
    })'
}

@test "paper has all views, dark text, bars, and no card over another" {
    EMULATES=1
    visit "$PAGES/slow.html#summary?theme=dark"
    emulate setEmulatedMedia '{"media": "print"}'
    in_page 'dispatchEvent(new Event("beforeprint"));'
    assert_true 'getComputedStyle(document.body).color === "rgb(27, 32, 41)" &&
        getComputedStyle(document.querySelector(".bar i")).printColorAdjust === "exact" &&
        [...document.querySelectorAll(".card")].filter((card) => card.checkVisibility())
            .map((card) => card.getBoundingClientRect())
            .every((box, i, boxes) => i === 0 || box.top >= boxes[i - 1].bottom)'
    run text_of h2
    assert_line Findings
    assert_line 'Work over time'
}

@test "an imbalance that sampling could cause is marked, and so is an estimated count" {
    cp "$PAGES/known" .
    for rank in 0 1; do
        printf '%s\n' "process rank=$rank ranks=2" thread 'main calls=1' \
            " untimed:heavy self=$((40 + 20 * rank)) samples=$((4 + 2 * rank))" \
            ' plain:tiny calls=1000 self=10 samples=10' \
            ' plain:solve calls=1 self=500 samples=50' '  plain:tiny self=30 samples=30'
    done | described rough
    visit "$PWD/rough.html"
    run text_of '#figures > div, #highlights tbody tr'
    assert_line 'Worst imbalance ~ +10.0 ms'
    assert_line 'heavy 50.0 ms 60.0 ms ~ +10.0 ms rank 1'
    click 'nav a[href="#parallel"]'
    run text_of '.grid tbody tr'
    assert_line 'heavy ~ 40.0 ms ~ 60.0 ms'
    click '.grid a[title=tiny]'
    run text_of '#callers tbody tr, #callers + .help'
    assert_line --regexp '^solve .* ~ 1,500$'
    assert_line --partial '~ Estimated'
}

@test "a source link opens on the hottest line, and loops are filtered and sorted" {
    {
        printf '%s\n' 'volatile int sink;' 'int main(void) {' \
            'for (int i = 0; i < 3; i++) {' 'for (int j = 0; j < 5; j++)' 'sink++;'
        yes '' | head -200
        printf '%s\n' 'for (int j = 0; j < 50000000; j++) sink += j * j % 7;' '}' '}'
    } >long.c
    prof-wrap --counts gcc -O0 long.c
    ./a.out
    prof-report -o page.html
    visit "$PWD/page.html#functions"
    click '#function-details a[href^="#source"]'
    assert_in_sight '.chosen .code'
    assert_text '.chosen td.number:has(+ .nest)' 206
    run text_of :focus
    assert_output --regexp '[Hh]ottest line$'

    click 'nav a[href="#loops"]'
    click '#innermost'
    assert_text '#loops-view td:first-child a' long.c:206 long.c:4
    click '#loops-view th:first-child button'
    reopen
    assert_text '#loops-view td:first-child :is(a, .tag)' long.c:4 innermost long.c:206 innermost

    narrow_window
    click '#loops-view a[href$="/206"]'
    assert_in_sight '.chosen .code'

    emulate setEmulatedMedia '{"media": "print"}'
    run text_of '#listing td.number:has(+ .nest)'
    assert_line 206
    refute_line 100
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
    assert_text '#parallel-view .card:has(.grid) h2' 'Self time by thread'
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

@test "the instances of a template are told apart, and found by a pasted name" {
    cp "$PAGES/known" .
    local long='std::map<std::string,\040std::vector<unsigned\040long>>'
    printf '%s\n' process thread main " region:pack<$long,\\040int>(bool) self=4" \
        " region:pack<$long,\\040double>(bool) self=3" ' region:alone<int>(int) self=2' \
        ' region:sum<int>(int*,\040int*) self=1.5' ' region:sum<long>(long*,\040long*) self=1' |
        described instances
    visit "$PWD/instances.html#functions"
    run text_of '#function-table .function'
    assert_line --index 0 --regexp '^pack.{1,28}$'
    assert_line --index 0 --partial int
    assert_line --index 1 --partial double
    assert_line --index 2 alone
    assert_line --index 3 'sum<int>'
    assert_line --index 4 'sum<long>'
    press / 'alone<int> (int) '
    assert_text '#function-table .function' alone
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
    for address in flame/99/98 'functions/-1?functions.sort=x' source/3/4 'timeline?period=7-3' \
        constructor; do
        visit "$PWD/empty.html#$address"
    done
    assert_text '#verdict' 'No time was measured in any function.'
    run text_of '#findings p'
    assert_output --partial 'Too short to judge'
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
    assert_line --regexp "^known.c:17 innermost .*heavy 4 $steps "
    run text_of '#loops-view .help'
    assert_line --partial 'Mean: trips per entry.'
    click '#loops-view a[href$="/17"]'
    run text_of '.listing .chosen + tr'
    assert_output --regexp "^$steps .*18 steps\+\+; // the hot line$"
    run text_of '#source-listing .help'
    assert_line --partial 'True: how often'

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
    assert_text '#parallel-view .card:first-child h2' 'Parallel efficiency'
    assert_text '#parallel-view .card:last-child tbody tr' '0 10.0 KiB' '1 20.0 KiB' '2 30.0 KiB'
    click '#parallel-view .card:last-child tr:last-child td:first-of-type'
    assert_text '#parallel-view .card:last-child .status' \
        'From rank 2 to rank 0: 30.0 KiB in 10 messages'
    run text_of '#mpi-part tbody tr'
    assert_line --regexp '^MPI_Sendrecv 30 .* 60.0 KiB 60.0 KiB '
}

@test "PAPI counts and files have their tables" {
    build_in events gcc -O2 -pthread "$FIXTURES/papi/events.c" -lsde
    PROFWRAP_EVENTS=sde:::orchard::apples ./program
    prof-report -o page.html
    visit "$PWD/page.html#metrics"
    run text_of '[id^=metrics-part] tbody tr'
    assert_line --regexp '^pick .* 1,270 '

    build_in files gcc -O0 "$FIXTURES/export/known.c"
    ./program >out
    prof-report -o page.html
    visit "$PWD/page.html#io"
    run text_of '#io-part tbody tr'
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
    PROFWRAP_MODE=paths ./program
    prof-report -o page.html
    visit "$PWD/page.html#flame"
    press / paths.c
    run text_of '#flame-matches'
    assert_output --regexp '^111,111 call paths'
    visit "$PWD/page.html#flame"
    press / a7 Enter
    assert_text '#flame-status a' a7
    click '#flame-status a'
    assert_text '#function-details dl > :nth-child(3)' 'Calls 10,000'
    assert_equal "$(text_of '#callers .function' | sort | xargs)" "$(echo b{0..9})"
}
