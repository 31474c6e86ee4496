# shellcheck shell=bash
# Each program in causes/ is slow for one reason, and cured by -DFIXED. Is that reason its first
# finding, is the promised gain the real one, and has the cured program no such finding? Its first
# lines say how to build and run it. This needs two idle processors.
# CAUSES is a pattern for the programs to try, such as "mpi-*".

# setting NAME: from the first lines of $source.
setting() {
    sed -En "s,^(//|!) $1: ,,p" "$source"
}

# first_finding BUILD...: its kind, function and gain.
first_finding() {
    prof-wrap -q "$@" -o profiled
    $launch ./profiled >/dev/null
    prof-report --view findings --format json |
        jq -r '.tables.findings[0] // {kind: "none"} | "\(.kind) \(.gain_percent // "-") \(.function // "")"'
}

# plain_seconds BUILD...
plain_seconds() {
    [ "$1" != --loops ] || shift
    "$@" -o plain
    best_seconds 3 "$launch ./plain"
}

for source in "$BENCH"/causes/*.{c,cc,f90}; do
    # shellcheck disable=SC2053 # It is a pattern.
    [[ ${source##*/} = ${CAUSES:-*} ]] || continue
    launch=$(setting run)
    read -r kind function <<<"$(setting finding)"
    read -ra slow <<<"$(setting build) $source"
    read -ra cured <<<"$(setting fixed | grep . || setting build) -DFIXED $source"
    read -r found promised culprit <<<"$(first_finding "${slow[@]}")"
    read -r remaining _ <<<"$(first_finding "${cured[@]}")"
    verdict=right
    [[ $found = "$kind" && $culprit = *"$function"* && $remaining != "$kind" ]] ||
        verdict="WRONG: $found in $culprit, then $remaining"
    printf '%-24s promised %4.4s%%, gained %3.0f%%  %s\n' "${source##*/}" "$promised" \
        "$(calc "100 - 100 * $(plain_seconds "${cured[@]}") / $(plain_seconds "${slow[@]}")")" "$verdict"
done

ratio "findings of the last run / 100 ms" \
    "$(calc "$(best_seconds 5 'prof-report --view findings') - $(best_seconds 5 'prof-report --view tree')")" 0.1 s 1
