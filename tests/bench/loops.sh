# shellcheck shell=bash
# What --loops and --counts cost: at run time, per compile, and in the report.

workloads=$BENCH/workloads

# build PROGRAM COMMAND...
build() {
    "${@:2}" -o "$1" >/dev/null 2>&1
}

for name in stencil interpreter; do
    compile=(gcc -O2 "$workloads/$name.c")
    build plain "${compile[@]}"
    build gcov "${compile[@]}" --coverage -fprofile-update=atomic
    build racy "${compile[@]}" --coverage
    build profiled prof-wrap "${compile[@]}"
    build loops prof-wrap --loops "${compile[@]}"
    build counts prof-wrap --counts "${compile[@]}"
    plain=$(best_seconds 3 ./plain)
    counts=$(best_seconds 2 ./counts)
    ratio "$name: --loops / profiled without it" "$(best_seconds 3 ./loops)" \
        "$(best_seconds 3 ./profiled)" s
    ratio "$name: --counts / plain" "$counts" "$plain" s
    ratio "$name: added by --counts / by thread-safe gcov" "$(calc "$counts - $plain")" \
        "$(calc "$(best_seconds 1 ./gcov) - $plain")" s 0.5
    ratio "$name: --counts / gcov, wrong with threads" "$counts" "$(best_seconds 2 ./racy)" s
    build plain clang -O2 "$workloads/$name.c"
    build counts prof-wrap --counts clang -O2 "$workloads/$name.c"
    ratio "$name, clang: --counts / plain" "$(best_seconds 2 ./counts)" "$(best_seconds 2 ./plain)" s
done

# slowdown THREADS: of ./counts against ./plain.
slowdown() {
    calc "$(OMP_NUM_THREADS=$1 best_seconds 3 ./counts) / $(OMP_NUM_THREADS=$1 best_seconds 3 ./plain)"
}
for compiler in gcc clang; do
    build plain "$compiler" -O2 -fopenmp "$workloads/shared-loop.c"
    build counts prof-wrap --counts "$compiler" -O2 -fopenmp "$workloads/shared-loop.c"
    ratio "$compiler, OpenMP: cost of --counts with 2 threads / with 1" "$(slowdown 2)" \
        "$(slowdown 1)" x 1.2
done

for compile in "gcc interpreter.c" "g++ containers.cc" "clang interpreter.c"; do
    command="${compile% *} -O2 -c $workloads/${compile#* } -o object.o"
    without=$(best_seconds 2 "prof-wrap $command")
    for option in --loops --counts; do
        ratio "$compile: with $option / without" \
            "$(best_seconds 2 "prof-wrap $option $command")" "$without" s
    done
done

# many_loops FUNCTIONS: the time of both views of a program with that many functions of two loops.
many_loops() {
    awk -v count="$1" 'BEGIN {
        for (i = 0; i < count; i++)
            printf "__attribute__((constructor)) void f%d(void)\n{\nfor (int i = 0; i < 2; i++)\n" \
                "for (int j = 0; j < i; j++)\nif (j)\nbreak;\n}\n", i
        print "int main(void) {}"
    }' >many.c
    build many prof-wrap --counts gcc many.c
    ./many
    calc "$(best_seconds 3 'prof-report --view loops') + $(best_seconds 3 'prof-report --view source')"
}
ratio "both views: 10,000 loops / 1,000 loops" "$(many_loops 5000)" "$(many_loops 500)" s 12
