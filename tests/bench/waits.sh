# shellcheck shell=bash
# How near the efficiencies and waits come to the truth, on programs with planted delays. Each line
# has the report's figure, then that of the program's own clocks.

# shellcheck source=tests/mpi.bash
. "$BENCH/../mpi.bash"

# check NAME COMMAND...
check() {
    local truth
    truth=$("${@:2}" 2>/dev/null) || return
    { prof-report --view efficiency --format csv && prof-report --view waits --format csv; } 2>/dev/null |
        awk -F, -v name="$1" -v truth="$truth" '
            function is_off(found, wanted, limit) { return (found - wanted) ^ 2 > limit ^ 2 }
            $1 == "parallel" { parallel = $2 }
            $1 == "load_balance" { balance = $2 }
            $2 ~ /^(MPI_|omp )/ { waiting += $3; if (cause == "") cause = $4 }
            END {
                split(truth, true, " ")
                waiting /= true[4]
                true[3] /= true[4]
                misses = is_off(parallel, true[1], 0.03) || is_off(balance, true[2], 0.03) ||
                    is_off(waiting, true[3], 0.05) || cause != "assemble"
                printf "%-32s parallel %.2f %.2f  balance %.2f %.2f  waiting %.2f %.2f  %s%s\n", name,
                    parallel, true[1], balance, true[2], waiting, true[3], cause, misses ? "  MISSED" : ""
            }'
}

for mpi in ${MPIS-openmpi mpich}; do
    prof-wrap -q "mpicc.$mpi" -O2 -w "$BENCH/mpi-delays.c" -o profiled
    "mpicc.$mpi" -O2 -g -w "$BENCH/mpi-delays.c" -o plain
    for pattern in reduce reduce-sleep reduce-moving broadcast nonblocking sender sender-large \
        receiver halo halo-large halo-moving poll; do
        check "$mpi $pattern" "mpirun.$mpi" -np 2 ./profiled $pattern
    done
    for pattern in reduce-moving halo; do
        check "$mpi $pattern, prof-run" prof-run -q "mpirun.$mpi" -np 2 ./plain $pattern
    done
done

for compiler in ${OPENMP_COMPILERS-gcc clang}; do
    prof-wrap -q "$compiler" -O2 -fopenmp "$BENCH/openmp-delays.c" -o profiled
    "$compiler" -O2 -g -fopenmp "$BENCH/openmp-delays.c" -o plain
    for pattern in steady moving serial critical; do
        for policy in active passive; do
            OMP_WAIT_POLICY=$policy check "$compiler $pattern, $policy" ./profiled $pattern
        done
    done
    check "$compiler moving, prof-run" prof-run -q ./plain moving
done
