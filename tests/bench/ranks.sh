# shellcheck shell=bash
# The report of a simulated job of 100,000 ranks, each with 60 call paths, 10 MPI calls that wait,
# 50 steps and 6 peers.

c++ -g1 "$BENCH/../fixtures/report/shapes.cc" -o app
{
    printf '%s\n' 'process wall=2100' 'mpi from=100 until=2100' main ' mpi:MPI_Init self=100'
    for ((phase = 0; phase < 10; phase++)); do
        printf '%s\n' " region:phase$phase" '  work self=100' '   leaf calls=900 self=40' \
            '  walk self=40' '  mpi:MPI_Isend calls=5 self=1' '  mpi:MPI_Allreduce calls=5 self=19' \
            'sizes role=4 class=4 messages=5 bytes=40 timed=5 time=19 shortest=0.1' \
            'lead-up class=8 calls=5 time=19' "lead-up class=8 line=$((4 + 6 * phase)) time=100"
        for ((step = 0; step < 5; step++)); do
            echo "step number=$((5 * phase + step)) useful=36"
        done
    done
    printf 'messages to=%d count=5 bytes=4000\n' 1 2 3 4 5 6
} | "$PROFWRAP_BUILD_DIR/tests/tools/make-profile" profwrap.out/job app 100000

for view in functions ranks; do
    /usr/bin/time -f '%e %U %S %M' -o usage prof-report --view $view -o report.txt
    read -r seconds user system kilobytes <usage
    ratio "100,000 ranks, --view $view: time / its limit" "$seconds" 15 s 1
    ratio "  CPU time / that limit" "$(calc "$user + $system")" 15 s 1
    ratio "  memory / its limit" "$(calc "$kilobytes / 1024")" 256 MB 1
done
