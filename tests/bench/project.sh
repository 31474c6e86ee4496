# The overhead on a project of yours, which is built three ways in copies of its folder:
#     make bench BENCHES=project PROJECT=/path/to/lua BUILD=make RUN='./lua bench.lua'
# Add KIND=typical or KIND=numerical for a program with fewer calls.
# Without PROJECT, this takes the example.
# shellcheck source=tests/bench/compare.bash
. "$BENCH/compare.bash"
project=${PROJECT:-$BENCH/../../share/examples/heat}
commands=()
for way in --off "-p gprof" "-p builtin"; do
    [ "$way" != "-p gprof" ] || [ "${KIND:-calls}" = calls ] || { commands+=("") && continue; }
    cp -a "$project" "${way##*[ -]}"
    chmod -R u+w "${way##*[ -]}"
    (cd "${way##*[ -]}" && eval "prof-wrap -q $way ${BUILD:-make}") >log 2>&1 || { cat log && exit 1; }
    commands+=("env -C ${way##*[ -]} ${RUN:-./heat}")
done
eval "${commands[2]}" >log 2>&1 || { cat log && exit 1; }
compare_builds "${project##*/}" "${KIND:-calls}" "${commands[@]}"
