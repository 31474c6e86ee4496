# shellcheck shell=bash
# What the built-in profiler adds to each MPI and I/O call, and to a link that uses MPI.
# MPIP_LIBRARY=/path/to/libmpiP.so, built for Open MPI, adds a comparison with mpiP.

# shellcheck source=tests/mpi.bash
. "$BENCH/../mpi.bash"

# A poll that yields is a system call, whose noise would hide all else.
export OMPI_MCA_mpi_yield_when_idle=0

# costs OUTPUT [VARIABLE=VALUE...] PROGRAM: one line "NAME NANOSECONDS" per kind of call.
costs() {
    mpirun.openmpi -np 1 env "${@:2}" 2>&1 | sed -n 's/^ns //p' >"$1"
}

# Another benchmark may have compiled the wrappers already.
export XDG_CACHE_HOME=$PWD/cache
mpicc.openmpi -O2 "$BENCH/mpi-calls.c" -o plain
start=$EPOCHREALTIME
prof-wrap mpicc.openmpi -O2 "$BENCH/mpi-calls.c" -o profiled 2>/dev/null
printf '%-52s %9.3f s\n' "first build with an MPI, which compiles the wrappers" \
    "$(calc "$EPOCHREALTIME - $start")"

costs plain.ns ./plain
costs profiled.ns ./profiled
[ -z "${MPIP_LIBRARY:-}" ] || costs mpip.ns LD_PRELOAD="$MPIP_LIBRARY" MPIP='-k 0' ./plain

while read -r name plain _ profiled; do
    added=$(calc "$profiled - $plain")
    if [[ $name != MPI_* ]]; then
        ratio "$name: added / the call itself" "$added" "$plain" ns
        continue
    fi
    ratio "$name: added / the limit" "$added" 45 ns 1
    if [ -f mpip.ns ]; then
        mpip=$(awk -v name="$name" '$1 == name { print $2 }' mpip.ns)
        ratio "$name: added / mpiP's, no call sites" "$added" "$(calc "$mpip - $plain")" ns 0.5
    fi
done < <(paste plain.ns profiled.ns)

mpicc.openmpi -O2 -c "$BENCH/mpi-calls.c"
link='mpicc.openmpi mpi-calls.o -o linked'
ratio "a link with cached wrappers / a plain one" "$(best_seconds 5 "prof-wrap $link")" \
    "$(best_seconds 5 "$link")" s
