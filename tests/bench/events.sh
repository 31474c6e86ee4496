# shellcheck shell=bash
# What the built-in profiler adds to each allocation, free lock and OpenMP region.

for compiler in gcc clang; do
    $compiler -O2 -fopenmp "$BENCH/workloads/events.c" -o plain
    prof-wrap $compiler -O2 -fopenmp "$BENCH/workloads/events.c" -o profiled 2>/dev/null
    ./plain >plain.ns
    ./profiled >profiled.ns 2>/dev/null
    while read -r name plain _ profiled; do
        case $name in
        *free*) limit=5 ;;
        region) limit=200 ;; # for its two threads
        *) limit=2 ;;
        esac
        ratio "$compiler, $name: added / the limit" "$(calc "$profiled - $plain")" $limit ns 1
    done < <(paste plain.ns profiled.ns)
done
