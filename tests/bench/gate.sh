# shellcheck shell=bash
# The regression gate at 10%, with five repeats and four busy processes beside them; and --merge.

prof-wrap -q cc -O2 "$BENCH/workloads/gate.c" -o gate
# About 100 ms: the gate takes a growth of under 10 ms for noise.
prof-run -q ./gate 80000 0
steps=$(calc "int(80000 * 0.1 / $(prof-report --format json | jq .run.compute_seconds))")

busy=()
for _ in 1 2 3 4; do
    sh -c 'while :; do :; done' &
    busy+=($!)
done
trap 'kill "${busy[@]}"' EXIT

# record NAME STEPS SLEEP
record() {
    PROFWRAP_OUTPUT=$1 prof-run -q --repeat 5 ./gate "$2" "$3"
}
rounds=${ROUNDS:-20}
for ((round = 0; round < rounds; round++)); do
    record "same$round" "$steps" 0
    record "computes$round" $((steps * 115 / 100)) 0
    record "sleeps$round" "$steps" 15000
done
kill "${busy[@]}"
trap - EXIT

# alarms KIND: of the comparisons of each such run with five unchanged ones, how many fail.
alarms() {
    local count=0 round step status
    for ((round = 0; round < rounds; round++)); do
        for step in 1 2 3 4 5; do
            status=0
            prof-report --diff "same$(((round + step) % rounds))" "$1$round" --fail-above 10 \
                >/dev/null 2>&1 || status=$?
            ((status < 2)) || return
            count=$((count + status))
        done
    done
    echo $count
}
pairs=$((5 * rounds))
ratio "false alarms / comparisons" "$(alarms same)" $pairs '' 0.02
ratio "missed, 15% more computing / comparisons" $((pairs - $(alarms computes))) $pairs '' 0.1
ratio "missed, 15% more sleep / comparisons" $((pairs - $(alarms sleeps))) $pairs '' 0.1

for _ in {1..2000}; do
    PROFWRAP_OUTPUT=many ./gate 1 0
done
ratio "--merge of 2,000 short runs / its limit" "$(best_seconds 3 "prof-report --merge many")" 2 s 1
