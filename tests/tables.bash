# Checking the CSV of the newest run.

# rows VIEW COLUMNS [OPTION...]: those columns, as cut(1) numbers them, sorted and with no header.
rows() {
    local table
    table=$(prof-report --view "$1" --format csv "${@:3}" 2>/dev/null) || return
    tail -n +2 <<<"$table" | cut -d, -f"$2" | LC_ALL=C sort
}

# assert_rows VIEW COLUMNS ROW...: they are among its rows. VIEW may be callers:FUNCTION or
# ranks:TABLE.
assert_rows() {
    local row options=()
    case $1 in
    callers:*) options=(--function "${1#*:}") ;;
    *:*) options=(--table "${1#*:}") ;;
    esac
    run rows "${1%:*}" "$2" "${options[@]}"
    assert_success
    for row in "${@:3}"; do
        assert_line "$row"
    done
}

count_runs() {
    find profwrap.out -name '*.prof' -printf '%h\n' | sort -u | wc -l
}
