# shellcheck shell=bash
# A proposal by prof-adapt, against one `make -nB` of the same project. For a small one, starting
# processes is most of the time, and the target is 30 ms.

for sources in 100 10000; do
    mkdir "$sources" && cd "$sources" || exit
    seq -f 'f%g.c' "$sources" | xargs touch
    cat >Makefile <<'END'
CFLAGS = -O2 -Wall
LDLIBS = -lm
app: $(patsubst %.c,%.o,$(wildcard *.c))
	$(CC) $(LDFLAGS) -o $@ $^ $(LDLIBS)
END
    # Also fills the cache of what the compiler accepts.
    prof-adapt 2>/dev/null | grep -c '^+CFLAGS += ' >/dev/null
    runs=$((sources > 1000 ? 3 : 20))
    proposal=$(best_seconds "$runs" prof-adapt)
    if ((sources > 1000)); then
        ratio "proposal / make -nB, $sources sources" "$proposal" "$(best_seconds "$runs" 'make -nB')" s 4
    else
        ratio "proposal / 30 ms, $sources sources" "$proposal" 0.030 s 1
    fi
    cd .. || exit
done
