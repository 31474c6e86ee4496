# Comparing commands whose times are close.

# in_turn ROUNDS COMMAND...: sets best[] to each command's shortest time. They take turns, so that a
# slow spell of the machine meets them all.
in_turn() {
    local commands=("${@:2}") round i seconds
    best=()
    for ((round = 0; round < $1; round++)); do
        for i in "${!commands[@]}"; do
            seconds=$(best_seconds 1 "${commands[i]}")
            best[i]=$(calc "$seconds < ${best[i]:-1e9} ? $seconds : ${best[i]:-1e9}")
        done
    done
}

# compare_builds LABEL calls|numerical PLAIN-COMMAND GPROF-COMMAND OUR-COMMAND
compare_builds() {
    in_turn "${ROUNDS:-9}" "$3" "$4" "$5" "env PROFWRAP_MODE=light $5"
    local plain=${best[0]}
    if [ "$2" = calls ]; then
        ratio "$1, added / gprof's" "$(calc "${best[2]} - $plain")" "$(calc "${best[1]} - $plain")" s 0.5
        ratio "$1, run time / plain" "${best[2]}" "$plain" s
    else
        ratio "$1, run time / plain" "${best[2]}" "$plain" s 1.02
    fi
    ratio "$1, light mode / plain" "${best[3]}" "$plain" s 1.03
}
