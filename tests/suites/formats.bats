#!/usr/bin/env bats
# Other tools' formats, read back by those tools where Debian has them.

load ../helpers
load ../fixtures/export/record

setup_file() {
    record_known
    record_ring
    record_hostile
}

# export_run NAME FORMAT: writes that run to the file FORMAT.
export_run() {
    prof-report "$RUNS/$1"/profwrap.out --format "$2" -o "$2"
}

# csv_ns RUN FUNCTION COLUMN: a time from the table of functions, in nanoseconds.
csv_ns() {
    prof-report "$RUNS/$1"/profwrap.out --format csv |
        awk -F, -v name="$2" -v column="$3" '$1 == name { printf "%.0f\n", $column * 1e9 }'
}

# The titles of the frames that flamegraph.pl draws: "NAME (1,234 samples, 5.67%)".
flame_frames() {
    perl /usr/share/perl5/Devel/NYTProf/flamegraph.pl --minwidth 0 folded 2>complaints >flame.svg
    assert_equal "$(<complaints)" ''
    xmllint --xpath '//*[local-name() = "title"]' flame.svg | sed 's/<[^>]*>//g'
}

annotate() {
    callgrind_annotate --threshold=100 --show-percs=no "$@" callgrind 2>complaints | tr -d ,
    assert_equal "$(<complaints)" ''
}

# Whether Score-P would drop a function: bash matches patterns as fnmatch does.
is_excluded() {
    local pattern
    while read -r pattern; do
        # shellcheck disable=SC2053
        [[ $1 != $pattern ]] || return 0
    done < <(grep -v '^ *#' scorep-filter | grep -oP '(\\.|\S)+' |
        grep -vxE 'EXCLUDE|MANGLED|SCOREP_REGION_NAMES_(BEGIN|END)')
    return 1
}

@test "folded: a line for each call path, whose values add up to the totals" {
    export_run known folded
    run cat folded
    assert_line --regexp '^main;solve;heavy [0-9]+$'
    assert_line --regexp '^main;prepare;heavy [0-9]+$'
    assert_line --regexp '^main;prepare;usleep [0-9]+$'

    run flame_frames
    assert_success
    output=${output//,/}
    assert_output --partial "solve ($(csv_ns known solve 4) samples"
    assert_output --partial "main ($(csv_ns known main 4) samples"
}

@test "folded: no name splits a frame or a line, or passes for a value" {
    export_run hostile folded
    run sed -n 's/^main;\(.*\) [0-9]*$/\1/p' folded
    while read -r name; do
        name=${name//;/\\x3b}
        assert_line "${name/% 12/\\x2012}"
    done < <(hostile_names)
    run flame_frames
    assert_success
    assert_line --partial '(1) a\x3bb\x2012 ('
    assert_line --partial 'one\ntwo\x1b[31m ('
}

@test "callgrind: self and total times are those of the report" {
    export_run known callgrind
    run annotate --auto=no
    assert_success
    assert_line --regexp "^ *$(csv_ns known heavy 3) +.*/known.c:heavy \[.*/program\]$"
    run annotate --auto=no --inclusive=yes
    assert_line --regexp "^ *$(csv_ns known solve 4) +.*/known.c:solve "
    assert_line --regexp "^ *$(csv_ns known prepare 4) +.*/known.c:prepare "
}

@test "callgrind: calls are counted for each caller, recursion included" {
    export_run known callgrind
    run annotate --auto=no --tree=calling
    assert_line --partial 'known.c:heavy (3x)'
    assert_line --partial 'known.c:heavy (1x)'
    assert_line --partial 'known.c:tiny (50000000x)'
    assert_line --partial 'known.c:descend (4x)'
    refute_output --partial 'lower bounds'
}

@test "callgrind: samples put time on source lines" {
    export_run known callgrind
    run annotate --auto=yes
    assert_line --regexp '^ *[0-9]+ +(steps\+\+; // the hot line|while \(steps .*)$'
}

@test "callgrind: light mode's counts are marked, and no others" {
    export_run light callgrind
    run annotate --auto=no
    assert_line --partial 'known.c:tiny [call counts are lower bounds]'
    assert_line --regexp 'known.c:heavy \[/'
}

@test "callgrind: names stay text" {
    export_run hostile callgrind
    run annotate --auto=no
    assert_success
    while read -r name; do
        assert_line --partial "a;\"</script>.c:$name ["
    done < <(hostile_names)
}

@test "trace: calls nest within their callers, and last as long as the report says" {
    export_run known trace
    run jq -r '[.traceEvents[] | select(.ph == "X")] as $events
        | ($events[] | select(.name == "solve")) as $solve
        | [$events[] | select(.name == "heavy" and .ts >= $solve.ts
            and .ts + .dur <= $solve.ts + $solve.dur)] | length' trace
    assert_output 3
    run jq -r '.traceEvents[] | select(.name == "usleep") | "\(.cat) \(.dur >= 5000)"' trace
    assert_output 'wait true'
    export_run light trace
    run jq -c '[.traceEvents[] | select(.ph == "X") | [.name, (.dur | round)]] | sort' trace
    assert_output '[["heavy",20000],["main",26000],["tiny",5000]]'
}

@test "trace: each rank has a labelled track with its MPI calls" {
    export_run ring trace
    run jq -r '.traceEvents as $all | $all[] | select(.name == "process_name") | . as $process
        | [$all[] | select(.pid == $process.pid and .name == "MPI_Sendrecv" and .cat == "mpi")]
        | "\($process.args.name | split(" (")[0]) \(length)"' trace
    assert_output $'rank 0: program 10\nrank 1: program 10\nrank 2: program 10'
}

@test "trace: light mode's functions are marked" {
    export_run light trace
    run jq -r '[.traceEvents[] | select(.args.calls_at_least) | .name] | unique[]' trace
    assert_output tiny
}

@test "trace: a full buffer is reported" {
    echo 'int main(void) { for (int i = 0; i < 600000; i++) write(1, "", 1); }' >many.c
    prof-wrap gcc -include unistd.h many.c
    PROFWRAP_TRACE=1 ./a.out >/dev/null
    run prof-report --format trace -o /dev/null
    assert_success
    assert_output --regexp 'calls shorter than [0-9.]+ .?s may be missing'
}

@test "trace: names stay text" {
    export_run hostile trace
    run jq -r '[.traceEvents[].name] | unique[]' trace
    while read -r name; do
        assert_line "$name"
    done < <(hostile_names)
}

@test "trace: a call ends before its caller does, even for a viewer that rounds" {
    export_run hostile trace
    run jq -c '[.traceEvents[] | select(.ph == "X") | [.ts, .dur]] | sort | (first, last) | map(. + 0)' trace
    assert_output $'[0,130000]\n[125000,4999.999]'
}

@test "folded and trace: a long C++ name is abridged, unless --width is 0" {
    c++ "$FIXTURES/report/shapes.cc" -o app
    printf '%s\n' 'process flags=8' "$(nm app | grep -o '_ZN6solver7look_up.*') self=1" |
        "$PROFWRAP_BUILD_DIR/tests/tools/make-profile" profwrap.out/run app
    for format in folded trace; do
        run prof-report --format $format
        assert_output --partial 'solver::look_up<>(std::map<> const&, std::__cxx11::basic_string<> const&, int)'
        run prof-report --format $format --width 0
        assert_output --partial 'int solver::look_up<std::map<std::'
    done
}

@test "trace: a run without a timeline says how to get one, and no file is lost" {
    "$RUNS/known/program"
    echo precious >trace.json
    run -2 prof-report --format trace -o trace.json
    assert_output --partial 'PROFWRAP_TRACE=1'
    assert_equal "$(<trace.json)" precious
}

@test "scorep-filter: only short, frequent functions are excluded" {
    export_run known scorep-filter
    assert is_excluded tiny
    assert is_excluded tiny.isra.0
    for name in main solve heavy prepare descend tinyish; do
        refute is_excluded "$name"
    done
    assert grep -qx '  # tiny: 50000000 calls' scorep-filter
}

@test "scorep-filter: callers of MPI stay" {
    export_run ring scorep-filter
    run grep -v '^#' scorep-filter
    assert_output $'SCOREP_REGION_NAMES_BEGIN\nSCOREP_REGION_NAMES_END'
}

@test "scorep-filter: light mode's counts are marked" {
    export_run light scorep-filter
    assert is_excluded tiny
    assert grep -qE '^  # tiny: at least 900 calls$' scorep-filter
}

@test "scorep-filter: C++ and Fortran functions go by their linker names" {
    cat >main.cc <<'SOURCE'
struct cell { int value; cell(const char *text) : value(*text) {} };
extern "C" void spin_();
int main() { for (int i = 0; i < 100000; i++) cell("a"); spin_(); }
SOURCE
    cat >spin.f90 <<'SOURCE'
module grid
contains
  subroutine touch
  end subroutine
end module
subroutine spin
  use grid
  do i = 1, 100000
    call touch
  end do
end subroutine
SOURCE
    prof-wrap gfortran -c spin.f90
    prof-wrap g++ main.cc spin.o
    ./a.out
    prof-report --format scorep-filter -o scorep-filter
    assert is_excluded __grid_MOD_touch
    assert is_excluded 'cell::cell(char const*)'
    refute is_excluded 'cell::cell(char const&)'
    refute is_excluded spin_
    assert grep -qE 'MANGLED _ZN4cellC[12]EPKc ' scorep-filter
}

@test "scorep-filter: no name becomes a keyword, a comment or a wildcard" {
    export_run hostile scorep-filter
    assert is_excluded INCLUDE
    assert is_excluded $'one\ntwo\e[31m'
    assert is_excluded $'it\'s "so" #1 *[x]\\'
    refute is_excluded $'it\'s "so" #1 anything[x]\\'
    refute is_excluded main
    run grep -vE '^ *#|^  EXCLUDE MANGLED( (\\.|[^ #\\])+){2}$' scorep-filter
    assert_output $'SCOREP_REGION_NAMES_BEGIN\nSCOREP_REGION_NAMES_END'
    refute grep -E ' INCLUDE |\\$' scorep-filter
}
