# For the suites that test the built-in profiler's runtime.

# build COMPILER SOURCE [FLAG...]: makes ./app from a fixture.
build() {
    prof-wrap -q "$1" -O2 "$FIXTURES/runtime/$2" -o app "${@:3}"
}

# One line for each call path of the newest run: "main;step;work CALLS SELF-SECONDS".
call_paths() {
    prof-report --view tree --format csv | awk -F, '
        NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
        $column["kind"] != "root" {
            parent = path[$column["parent"]]
            path[$column["id"]] = (parent == "" ? "" : parent ";") $1
            print path[$column["id"]], $2, $3
        }'
}

# assert_paths "PATH CALLS"...
assert_paths() {
    local want output
    output=$(call_paths)
    for want; do
        [[ $'\n'$output == *$'\n'"$want "* ]] || fail "no path '$want' in:"$'\n'"$output"
    done
}

# function_value NAME COLUMN
function_value() {
    prof-report --format csv | awk -F, -v name="$1" -v wanted="$2" '
        NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
        $1 == name { print $column[wanted] }'
}

# share_of PATTERN OF-PATTERN: how many percent of the second's time the paths of the first have.
share_of() {
    call_paths | awk -v part="$1" -v whole="$2" '
        $1 ~ part { a += $NF } $1 ~ whole { b += $NF } END { print 100 * a / b }'
}

# assert_near LABEL GOT WANT TOLERANCE
assert_near() {
    awk -v got="$2" -v want="$3" -v most="$4" \
        'BEGIN { exit !(got != "" && got - want <= most && want - got <= most) }' ||
        fail "$1 is '$2', not within $4 of $3"
}

# assert_seconds NAME COLUMN LEAST: for work that is measured out by the CPU clock. Unlike a share of
# the run, it holds however long the rest takes.
assert_seconds() {
    local got
    got=$(function_value "$1" "$2")
    awk "BEGIN { exit !(${got:-0} >= $3) }" || fail "$2 of $1 is '$got', less than $3"
}

# eventually COMMAND...: waits for it to succeed, for up to a minute.
eventually() {
    local deadline=$((SECONDS + 60))
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || return 1
        sleep 0.1
    done
}
