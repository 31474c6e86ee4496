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

# compare_builds LABEL calls|typical|numerical PLAIN-COMMAND GPROF-COMMAND OUR-COMMAND
compare_builds() {
    local -A targets=([calls]=1.15 [typical]=1.04 [numerical]=1.02)
    if [ "$2" = calls ]; then
        in_turn "${ROUNDS:-9}" "$3" "$5" "$4"
        ratio "$1, added / gprof's" "$(calc "${best[1]} - ${best[0]}")" \
            "$(calc "${best[2]} - ${best[0]}")" s 0.1
        ratio "$1, every path kept / plain" "$(PROFWRAP_MODE=paths best_seconds 1 "$5")" "${best[0]}" s
    else
        in_turn "${ROUNDS:-9}" "$3" "$5"
    fi
    ratio "$1, run time / plain" "${best[1]}" "${best[0]}" s "${targets[$2]}"
}
