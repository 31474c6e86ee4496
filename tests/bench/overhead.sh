# What the built-in profiler adds to a running program, beside gprof, uftrace and empty hooks.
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
gcc -O2 -fprofile -mfentry -mfentry-name=__profwrap_enter -minstrument-return=call -c "${tiny[@]:0:2}"
gcc tiny.o tiny_callee.o "$workloads/empty_hooks.s" -pthread -o tiny.empty
in_turn 15 "./tiny."{plain,ours,gprof,empty}" $calls 1"
plain=${best[0]}
ours=$(per_call "${best[1]}")
ratio "per call / gprof" "$ours" "$(per_call "${best[2]}")" ns 0.7
ratio "per call / empty hooks" "$ours" "$(per_call "${best[3]}")" ns 1.5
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
    plain=${best[0]}
    ratio "per call, $1 / as above" "$(per_call "${best[1]}")" "$ours" ns 1.5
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
workload containers calls g++ containers.cc
workload stencil numerical gcc stencil.c

plain=$(best_seconds 300 "./tiny.plain 1 1")
ratio "start and exit, added / 1 ms" "$(calc "1000 * ($(best_seconds 300 "./tiny.ours 1 1") - $plain)")" 1 ms 1
