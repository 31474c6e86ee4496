# For the suites that read described profiles: see tools/make-profile.c.

setup_file() {
    c++ -g1 "$FIXTURES/report/shapes.cc" -o "$BATS_FILE_TMPDIR/app"
}

# describe RUN [RANKS] <DESCRIPTION: stores a run of fixtures/report/shapes.cc.
describe() {
    "$PROFWRAP_BUILD_DIR/tests/tools/make-profile" "profwrap.out/$1" "$BATS_FILE_TMPDIR/app" "${@:2}"
}

# columns LIST [OPTION...]: those columns of the CSV, as cut(1) numbers them, without trailing zeros.
columns() {
    local table
    table=$(prof-report --format csv "${@:2}" 2>/dev/null) || return
    cut -d, -f"$1" <<<"$table" | sed -E 's/(\.[0-9]*[1-9])0+\b/\1/g; s/\.0+\b//g'
}

# prose [OPTION...]: the text report with its paragraphs unwrapped.
prose() {
    prof-report --width 0 "$@"
}

# listed Views|Formats: the names that --help gives under that heading.
listed() {
    prof-report --help | sed -n "/^$1:/,/^\$/s/^  \([a-z-]*\) .*/\1/p"
}

# on_terminal COMMAND: runs a shell command with a pseudo-terminal as its output.
on_terminal() {
    TERM=xterm script --quiet --return --command "$1" /dev/null </dev/null
}

# named NAMES [OPTION...]: those columns of the CSV, without its header or trailing zeros.
named() {
    local numbers
    numbers=$(columns 1- "${@:2}" | head -1 | tr , '\n' | grep -nxE "${1//,/|}" | cut -d: -f1)
    columns "$(paste -sd, <<<"$numbers")" "${@:2}" | tail -n +2
}
