# What the built-in profiler adds to a running program, beside gprof and uftrace.
# shellcheck source=tests/bench/compare.bash
. "$BENCH/compare.bash"
workloads=$BENCH/workloads
calls=100000000

# build NAME COMPILER ARGUMENT...: NAME.plain, NAME.gprof and NAME.ours
build() {
    "$2" -O2 "${@:3}" -o "$1.plain"
    "$2" -O2 -pg "${@:3}" -o "$1.gprof"
    prof-wrap -q "$2" -O2 "${@:3}" -o "$1.ours"
}

# per_call SECONDS: the nanoseconds added to each call of the last measurement
per_call() {
    calc "($1 - $plain) / $calls * 1e9"
}

tiny=("$workloads/tiny.c" "$workloads/tiny_callee.c" -pthread)
build tiny gcc "${tiny[@]}"
in_turn 15 "./tiny."{plain,ours,gprof}" $calls 1"
plain=${best[0]}
ours=$(per_call "${best[1]}")
slowdown=$(calc "${best[1]} / $plain")
ratio "per call / gprof" "$ours" "$(per_call "${best[2]}")" ns 0.1
traced=$(best_seconds 3 "uftrace record --no-libcall ./tiny.gprof $((calls / 20)) 1")
ratio "per call / uftrace" "$ours" "$(per_call "20 * $traced")" ns 0.05
if command -v scorep >/dev/null; then
    scorep --thread=pthread gcc -O2 -no-pie "${tiny[@]}" -o tiny.scorep
    scorep=$(best_seconds 3 "./tiny.scorep $((calls / 20)) 1")
    ratio "per call / Score-P" "$ours" "$(per_call "20 * $scorep")" ns 0.025
fi

# variant LABEL NAME THREADS
variant() {
    in_turn 15 "./$2."{plain,ours}" $calls $3"
    ratio "tiny calls, $1, slowdown / as above" "$(calc "${best[1]} / ${best[0]}")" "$slowdown" x 1.1
}
build library gcc -fPIC -shared "$workloads/tiny_callee.c"
gcc -O2 "$workloads/tiny.c" "$PWD/library.plain" -pthread -o shared.plain
prof-wrap -q gcc -O2 "$workloads/tiny.c" "$PWD/library.ours" -pthread -o shared.ours
build clang clang "${tiny[@]}"
variant "shared library" shared 1
variant "two threads" tiny 2
variant clang clang 1

# workload NAME KIND COMPILER SOURCE
workload() {
    build "$1" "$3" "$workloads/$4"
    compare_builds "$1" "$2" "./$1."{plain,gprof,ours}
}
workload interpreter calls gcc interpreter.c
workload walker calls g++ walker.cc
workload containers typical g++ containers.cc
workload stencil numerical gcc stencil.c
build requests gcc "$workloads/requests.c" -pthread
compare_builds requests typical "taskset -c 0 ./requests."{plain,gprof,ours}

# added_ms LABEL ROUNDS TARGET WORKLOAD ARGUMENT
added_ms() {
    in_turn "$2" "./$4."{plain,ours}" $5"
    ratio "$1, added / 1 ms" "$(calc "1000 * (${best[1]} - ${best[0]})")" 1 ms "$3"
}
added_ms "start and exit" 100 1 walker 0
added_ms "a call-bound run of about 50 ms" 40 3 walker 30
added_ms "a typical run of about 50 ms" 40 3 containers 3

gcc -O2 -shared -fPIC "$workloads/empty-sampler.c" -o empty-sampler.so
in_turn 9 {"","prof-run -q ","env LD_PRELOAD=$PWD/empty-sampler.so "}./stencil.plain
ratio "sampling alone, run time / plain" "${best[1]}" "${best[0]}" s 1.02
ratio "an empty handler at 1 kHz, run time / plain" "${best[2]}" "${best[0]}" s
