#!/usr/bin/env bats
# prof-report over many runs: merging, packing, scaling, and the check for regressions.
# shellcheck disable=SC2154 # `run --separate-stderr` sets $stderr

load ../helpers
load ../report

# label RUN TEXT
label() {
    printf '[run]\nprogram=app\nlabel=%s\n' "$2" >"profwrap.out/$1/run.ini"
}

# repeated RUN TEMPLATE VALUE...: a repeat for each VALUE v; each {EXPRESSION} in the template may use v.
# shellcheck disable=SC2034
repeated() {
    local repeat=0 v text
    for v in "${@:3}"; do
        repeat=$((repeat + 1)) text=$2
        while [[ $text =~ \{([^}]*)\} ]]; do
            text=${text/"${BASH_REMATCH[0]}"/$((BASH_REMATCH[1]))}
        done
        echo "process repeat=$repeat start=$((repeat * 100000)) $text"
    done | describe "$1"
}

@test "--merge adds up the runs that are named, each once, or all" {
    describe a <<<$'process start=1000 wall=10\nwork calls=1 self=10'
    describe b <<<$'process start=9000 wall=30\nwork calls=2 self=20\nleaf self=10'
    describe c <<<$'process start=9500 wall=5\nwork calls=4 self=5'
    describe generator <<<$'process flags=2\nwork calls=8'
    assert_equal "$(columns 1-3 --merge a b profwrap.out/a/)" $'function,calls,self_seconds\nwork,3,0.03\nleaf,1,0.01'
    for name in '' profwrap.out app; do
        run prof-report --merge $name
        assert_line --index 0 --partial 'app: 45.0 ms wall time, 3 runs'
        assert_line --regexp ' 7 .* work '
    done
    run columns 1,2 --merge profwrap.out/*
    assert_line work,15
    run -2 prof-report --merge a absent
    assert_output --partial '"absent" is not a run'
    # As after `prof-wrap make check`.
    rm -r profwrap.out/[abc]
    describe test <<<$'process flags=2\nwork calls=1'
    run columns 1,2 --merge
    assert_line work,9
}

@test "--merge takes a run whose name starts like the symbols' folder, and a packed run once" {
    describe symbols_test-20270101-120000-0123456789 <<<'work calls=10'
    describe other <<<'work calls=1'
    assert_equal "$(named function,calls --merge profwrap.out/*)" work,11
    prof-report other -o other.profwrap
    assert_equal "$(named function,calls --merge other.profwrap ./other.profwrap)" work,1
}

@test "each merged run and each repeat is complete, or not, and idle, or not, by itself" {
    describe whole 2 <<<work
    describe short <<<$'process rank=0 ranks=2\nwork'
    run prose --merge whole short
    assert_line --partial 'Missing from this job of 2: rank 1,'
    describe lossy <<<work
    touch profwrap.out/lossy/4194305.prof.part
    assert_equal "$(prof-report --merge whole lossy --format json | jq .run.complete)" false
    repeated piped $'wall=100\nwait:poll self=60\nwork self=40' 1 2 3
    assert_equal "$(columns 1,5 piped | xargs)" 'function,self_percent poll,60 work,40'
    run prof-report piped
    assert_line --index 0 --partial 'app: 100 ms wall time in each of 3 repeats'
}

@test "--list has each run's label, ranks, threads, wall time and ending" {
    describe job 2 <<<$'process start=1000 wall=50\nwork\nthread\nwork'
    describe killed <<<$'process start=2000 wall=10 ending=1 signal=11\nwork'
    label job n=8
    run columns 1,4,10-13 --list
    assert_output "run,wall_seconds,label,ranks,threads,ending
killed,0.01,,1,1,signal 11
job,0.05,n=8,2,4,exit"
}

@test "a packed run reads as the run did, anywhere, and leaves nothing behind" {
    describe old <<<$'process start=1000\nwork calls=3 self=5'
    describe job 2 <<<$'process start=2000\nwork calls=7 self=10'
    label job n=8
    echo private >profwrap.out/job/notes
    prof-report -o before.csv
    prof-report -o job.profwrap
    prof-report --merge -o both.profwrap
    refute grep -q notes job.profwrap
    rm -r profwrap.out
    mkdir scratch
    export TMPDIR=$PWD/scratch
    cp job.profwrap renamed
    for name in job.profwrap renamed; do
        prof-report $name --format csv | cmp - before.csv
    done
    assert_equal "$(prof-report job.profwrap --format json | jq -c '.run | [.path, .label]')" '["job.profwrap","n=8"]'
    assert_equal "$(columns 1,2 both.profwrap | tail -1)" work,17
    assert_equal "$(columns 1 --list both.profwrap | xargs)" 'run job old'
    assert_equal "$(columns 1,2 --view scaling both.profwrap | xargs)" 'run,ranks old,1 job,2'
    assert_equal "$(columns 1-3 --diff job.profwrap both.profwrap | tail -1)" work,14,17
    assert_equal "$(ls -A scratch)" ''
}

@test "a packed run that is cut short, damaged or something else is refused by name" {
    describe run <<<work
    prof-report -o good.profwrap
    head -c -30 good.profwrap >short.profwrap
    echo text >text.profwrap
    cp good.profwrap flipped.profwrap
    printf 'damage' | dd of=flipped.profwrap bs=1 seek=90 conv=notrunc status=none
    sed 's|run/100.prof|../x100.prof|g' good.profwrap >upward.profwrap
    while read -r name message; do
        run -2 prof-report "$name.profwrap"
        assert_output --regexp "$name.profwrap.*$message"
    done <<'EOF'
short is no whole packed run
text is no whole packed run
flipped is damaged
upward is no part of a run
EOF
    mkfifo pipe.profwrap
    run -2 prof-report -o pipe.profwrap
    assert [ -p pipe.profwrap ]
    run -2 prof-report --rank 0 -o part.profwrap
    assert_output --partial 'holds whole runs'
}

@test "scaling gives speed-up and efficiency, and names what stops scaling" {
    describe four 4 <<<$'process wall=40\nwork self=20\nleaf self=15\nmpi:MPI_Barrier self=5'
    describe one 1 <<<$'process wall=100\nwork self=80\nleaf self=20'
    describe two 2 <<<$'process wall=50\nwork self=40\nleaf self=10\nthread\nwait:epoll_wait self=50'
    run columns 1-6 --view scaling four one two
    assert_output "run,ranks,threads,wall_seconds,speedup,efficiency
one,1,1,0.1,1,1
two,2,2,0.05,2,1
four,4,4,0.04,2.5,0.625"
    run columns 1-4 --view scaling --table functions
    assert_output "function,first_seconds,last_seconds,lost_seconds
leaf,0.02,0.015,0.01
MPI_Barrier,0,0.005,0.005"
    run -2 prof-report --view scaling --at ranks=64
    assert_output --partial 'needs runs with 5 or more different values of ranks'
}

@test "five labelled sizes give each function's growth, and what will dominate" {
    for n in 10 20 30 40 50; do
        describe "r$n" <<<"process wall=$((100 * n + n * n))
work calls=$n self=$((100 * n))
leaf calls=$((n * n * n)) self=$((n * n))"
        label "r$n" "grid n=$n"
    done
    run columns 1-6 --view scaling --table growth --at n=400
    assert_output "function,growth,largest_seconds,predicted_seconds,predicted_percent,error_percent
leaf,n^2,2.5,160,80,0
work,n,5,40,20,0"
    assert_equal "$(columns 1,2,4 --view scaling --table call_growth | sed -n 2p)" 'leaf,n^3,8000000'
    run prose --view scaling --at 50
    assert_line --partial 'At n=50, work will take the most time: 67%.'
    run prof-report --view scaling
    refute_line --regexp '.{81}'

    run jq -sc 'map(select(.callpath == "leaf" and .metric == "visits") | [.params.n, .value])' \
        <(prof-report --format extrap)
    assert_output '[[10,1000],[20,8000],[30,27000],[40,64000],[50,125000]]'

    for n in 10 20 30 40 50; do
        describe "two$n" 2 <<<"notice:Odd.
work calls=$n self=$((70 * n))"
        label "two$n" "grid n=$n"
    done
    run columns 1-4,6 --view scaling --table growth --at n=400
    assert_line --index 1 work,n,7,56,0
    run prose --view scaling
    assert_equal "$(grep Odd <<<"$output")" 'In two10 and 4 more: Odd.'
}

@test "the check uses the spread of the repeats" {
    local program=$'wall={v}\nmain\n work self={v}'
    repeated steady "$program" 1000 1010 990 1005 995
    repeated slower "$program" 1150 1160 1140 1155 1145
    repeated disturbed "$program" 1000 1010 990 2500 995
    repeated scattered "$program" 800 1500 900 1450 1200
    run -1 prof-report --diff steady slower --fail-above 10
    assert_line --regexp ' work +slower$'
    assert_line --partial 'at 10%: work went from 999 ms to 1.15 s (+15.0%) of CPU time'
    for new in disturbed scattered; do
        run -0 prof-report --diff steady $new --fail-above 10
        assert_line --regexp ' work +unclear$'
    done
}

@test "runs with repeats are not compared within a period, which would lie in only some of them" {
    local program=$'wall={v}\nwork self={v} samples={v} from=0 to={v}' options
    repeated old "$program" 1000 1000 1000
    repeated new "$program" 1500 1500 1500
    for options in '--diff old new --fail-above 10' '--view scaling' '--format extrap'; do
        # shellcheck disable=SC2086
        run -2 prof-report $options --to 2
        assert_output --regexp '(old|new) has repeats, .* leave out --from and --to$'
    done
    assert_equal "$(named function,self_seconds new --to 2)" work,1.5
    repeated once "$program" 1000
    prof-report --diff once once --to 0.5
}

@test "the check allows for the processor's pace" {
    # paced RUN PACE MILLISECONDS
    paced() {
        repeated "$1" $'wall={v}\nwork self={v}' "$3" $(($3 + 2)) $(($3 - 2))
        printf '[run]\nprogram=app\n[repeat 1]\npace_ns=%d\n' "$2" >"profwrap.out/$1/run.ini"
    }
    paced old 1000 1000
    paced throttled 1140 1140
    paced masked 910 1050
    paced memory-bound 850 1005
    run -0 prose --diff old throttled --fail-above 10
    assert_line --partial 'The processor ran 14% slower'
    run -1 prof-report --diff old masked --fail-above 10
    run -0 prof-report --diff old memory-bound --fail-above 10
    PROFWRAP_OUTPUT=real prof-run -q --repeat 2 true
    assert_equal "$(grep -c '^pace_ns=[1-9]' real/*/run.ini)" 2
}

@test "a busy machine is no regression, but more sleep on one is" {
    repeated quiet $'wall={v}\nwork self={v}' 1000 1010 990
    repeated busy $'wall={3 * v}\nwork self={v} preempted={2 * v}' 1120 1130 1110
    repeated sleepy $'wall={3 * v + 200}\nwork self={v} preempted={2 * v}\nwalk\n wait:usleep self=200' 1120 1130 1110
    run -0 prof-report --diff quiet busy --fail-above 10
    refute_output --regexp 'slower|faster'
    run -1 prof-report --diff busy sleepy --fail-above 10 -o summary.md
    assert_output --regexp 'wall time, less .* from 1.12 s to 1.32 s .*, most of all in walk$'
    run cat summary.md
    assert_line --index 0 '### Performance check failed'
    assert_line --index 1 --regexp '^- .* most of all in walk$'
    assert_line '| usleep | 0 | 200 ms | +200 ms | - | new |'
}

@test "calls are limited where they were equal across the repeats" {
    repeated old $'wall=1\nwork calls=100\nleaf calls={v}\nwalk calls=50' 10 11 12
    repeated new $'wall=1\nwork calls=120\nleaf calls={v}\nwalk calls=51' 30 31 32
    run -1 prof-report --diff old new --fail-counts-above 5 -o /dev/null
    assert_output "prof-report: fails the check at 5%: the calls of work went from 100 to 120 (+20.0%)"
    prof-report --diff old new --fail-counts-above 20 --fail-above 5
}

@test "allocations are limited too" {
    cat >grow.c <<'EOF'
#include <stdlib.h>
void *volatile block;
__attribute__((noinline)) void fill(int count) { while (count--) free(block = malloc(8)); }
int main(int argc, char **argv) { fill(atoi(argv[argc - 1])); }
EOF
    prof-wrap -q cc -O2 grow.c -o grow
    prof-run -q --repeat 2 ./grow 10
    prof-run -q --repeat 2 ./grow 30
    run -1 prof-report --diff previous --fail-counts-above 5
    assert_line --partial 'the allocations of fill went from 10 to 30 (+200.0%)'
}

@test "a command that fails does not pass for a quick one" {
    prof-run -q --repeat 2 --label good sh -c 'exit 0'
    run -3 prof-run -q --label bad sh -c 'exit 3'
    assert_equal "$(columns 10,13,14 --list | xargs)" 'label,ending,repeats bad,exit 3,1 good,exit,2'
    run -1 prof-report --diff previous --fail-above 10000
    assert_line --partial "the new run's command failed"
}

@test "a process that waits at a pipe for another of its run is idle" {
    prof-run -q sh -c 'sleep 0.3 | cat; yes | head -1' >/dev/null
    run jq -c '[.run.complete, (.tables.functions[] | select(.function == "read") | .apart_seconds > 0)]' \
        <(prof-report --format json)
    assert_output '[true,true]'
}

@test "so is a thread that waits at an event descriptor or a terminal, but not at a file" {
    for case in '(other\040descriptors)=1' /dev/pts/3=1 /data=0; do
        describe run <<EOF
process wall=1000
file name=${case%=*} read=1000
thread
main self=1000 samples=1000
thread
walk
 io:read self=1000
EOF
        run jq '.tables.functions[] | select(.function == "read") | .apart_seconds' \
            <(prof-report --format json)
        assert_output "${case#*=}"
    done
}

@test "so is a thread whose read has not ended when the program does" {
    cat >a.c <<'END'
#include <pthread.h>
#include <time.h>
#include <unistd.h>
static int ends[2];
static _Atomic int has_started;
static void *listen_for_commands(void *byte)
{
    has_started = 1;
    return read(ends[0], byte, 1) ? byte : NULL;
}
int main(void)
{
    pthread_t thread;
    char byte;
    if (pipe(ends) || pthread_create(&thread, NULL, listen_for_commands, &byte))
        return 1;
    while (!has_started)
        ;
    for (clock_t end = clock() + CLOCKS_PER_SEC / 3; clock() < end;)
        ;
    return 0;
}
END
    prof-wrap -q gcc -O2 -pthread a.c -o listener
    ./listener
    run jq '.tables.functions[] | select(.function == "read") | .apart_seconds > 0' \
        <(prof-report --format json)
    assert_output true
}

@test "--list takes the SIGPIPE at the start of a pipeline for no failure, unlike the command's own" {
    prof-run -q env --default-signal=PIPE sh -c 'yes | head -1' >/dev/null
    assert_equal "$(named ending --list)" exit
    run -141 prof-run -q env --default-signal=PIPE sh -c 'sleep 0; kill -PIPE $$'
    assert_equal "$(named ending --list --limit 1)" 'signal 13'
}

@test "names stay text in Markdown" {
    describe run <<<$'region:a|b*<img>[x](y)@all self=5\nregion:www.example.org self=4'
    run prof-report --format markdown
    assert_line --partial '| a\|b\*\<img\>\[x\](y)@<!-- -->all |'
    assert_line --partial '| w<!-- -->ww.example.org |'
}

@test "Markdown has the findings, the marks and the spaces that text has" {
    describe run <<'EOF'
process wall=2000
walk self=1000 samples=1000 from=0 to=1000
work self=1000 samples=1000 from=1000 to=2000
EOF
    for view in functions findings; do
        run prof-report --view $view --format markdown
        assert_line --regexp '^1\. .* could be saved: .* no -O option .* See: prof-report --view source'
    done
    LC_ALL=C run prof-report --view timeline --format markdown --width 56
    output=${output//<!-- -->/}
    assert_output --regexp '<code>(&nbsp;){9}[^@]*@{9,10}</code> \| work '
    run prof-report --view source --function work --format markdown
    assert_line --regexp '<code>&nbsp;&nbsp;[0-9]+&nbsp;&nbsp;.*work'

    prof-wrap -q cc -O2 "$FIXTURES/report/inlined.c" -o program && ./program
    run prof-report --format markdown
    assert_line --partial '| scale | 3\* |'
    assert_line '\* Also inlined: those calls are not counted.'
}

@test "pprof's own definition decodes the pprof format, with every path and metric" {
    describe run <<<$'main self=1\n work calls=3 self=2 #widgets=9'
    local proto=/usr/share/gocode/src/github.com/google/pprof/proto
    prof-report --format pprof | gzip -d |
        protoc --decode=perftools.profiles.Profile -I $proto profile.proto | xargs >decoded
    run cat decoded
    assert_output --regexp '^sample_type \{ type: 1 unit: 2 \}.* string_table: +string_table: work string_table: nanoseconds '
    assert_output --partial 'string_table: widgets '
    assert_output --partial 'sample { location_id: 3 location_id: 2 value: 2000000 value: 2000000 value: 2000000 value: 3 value: 9 }'
}
