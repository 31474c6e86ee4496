# shellcheck shell=bash
# What prof-wrap adds to each compile, against Bear, and to a build with nothing to do.
# shellcheck source=tests/bench/compare.bash
. "$BENCH/compare.bash"

# All three builds get the flags, so that only the cost of catching and rewriting a call differs.
compiles=20
echo 'int f(void) { return 1; }' >one.c
rules() {
    printf 'all:\n'
    for _ in $(seq $compiles); do
        printf '\t%s\n' "$1"
    done
}
rules "gcc -c one.c" >wrapped.mk
rules "$(prof-wrap --show gcc -c one.c)" >flags.mk
in_turn 40 "make -f flags.mk" "prof-wrap make -f wrapped.mk"
added_ms() {
    calc "($1 - ${best[0]}) * 1000 / $compiles"
}
ours=$(added_ms "${best[1]}")
bear=$(added_ms "$(best_seconds 5 "bear -- make -f flags.mk")")
ratio "added per compile / 3 ms" "$ours" 3 ms 1
ratio "added per compile / Bear's" "$ours" "$bear" ms 0.05

# The 10,000 objects are copies of one, since compiling each would take minutes.
mkdir large && cd large || return
echo 'static int __attribute__((used)) f(void) { return 1; }' >one.c
echo 'int main(void) { return 0; }' >main.c
prof-wrap gcc -c one.c
# shellcheck disable=SC2016
for suffix in c o; do
    seq -f "%g.$suffix" 10000 | xargs -n 500 sh -c 'tee "$@" <"$0" >/dev/null' "one.$suffix"
done
# shellcheck disable=SC2016
printf 'app: main.o %s\n\t$(CC) -o $@ $^\n%%.o: %%.c\n\t$(CC) -c $<\n' "$(seq -s ' ' -f %g.o 10000)" >Makefile
prof-wrap -q make -s
for make in make "make -r"; do
    ratio "nothing to do, 10,000 sources / $make" "$(best_seconds 5 "prof-wrap $make")" \
        "$(best_seconds 5 "$make")" s 2
done
