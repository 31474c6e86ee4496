# shellcheck shell=bash
# Time and memory for a timeline with ten times the events. report.sh varies the call paths.

cat >events.c <<'SOURCE'
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    for (int children = atoi(argv[1]); children > 0 && fork() != 0; children--)
        wait(NULL);
    for (int i = 0; i < 20000; i++)
        write(1, "", 1);
}
SOURCE
prof-wrap cc events.c -o events 2>/dev/null

# timeline PROCESSES: prints the seconds and the megabytes that its export takes.
timeline() {
    PROFWRAP_TRACE=1 ./events $(($1 - 1)) >/dev/null 2>&1
    best_seconds 3 "prof-report --format trace"
    /usr/bin/time -f %M prof-report --format trace 2>&1 >/dev/null | awk 'END { print $1 / 1024 }'
}
mapfile -t few < <(timeline 5)
mapfile -t many < <(timeline 50)
ratio "trace of 1,000,000 / 100,000 events" "${many[0]}" "${few[0]}" s 12
ratio "the same, memory" "${many[1]}" "${few[1]}" MB 1.5
