#!/usr/bin/env bats
# prof-report's views and formats, on profiles with known figures.
# shellcheck disable=SC2154 # `run --separate-stderr` sets $stderr

load ../helpers
load ../report

describe_program() {
    describe run <<'EOF'
process wall=100
main self=10
 _ZN6solver4stepEi calls=10 self=20
  leaf calls=1000 self=35
  io:write calls=2 self=5 out=64
 walk calls=2 self=24
  walk calls=50 flags=1
  leaf calls=7 self=6
EOF
}

describe_job() {
    describe job <<'EOF'
process rank=1 ranks=3
main self=10
 work self=90
 mpi:MPI_Send calls=2 self=4 out=800
process rank=0 ranks=3
main self=10
 work self=20
  leaf self=100
 mpi:MPI_Recv calls=2 self=70 in=800
thread
work self=10
process rank=2 ranks=3
main self=10
 work self=30
  mpi:MPI_Send self=2 out=8
EOF
}

@test "functions: calls, self and total time are summed over paths, recursion once" {
    describe_program
    run columns 1-4
    assert_output "function,calls,self_seconds,total_seconds
leaf,1007,0.041,0.041
walk,52,0.024,0.03
solver::step(int),10,0.02,0.06
main,1,0.01,0.1
write,2,0.005,0.005"
    run prof-report
    assert_line --index 0 --partial "app: 100 ms wall time, run "
    assert_line --index 1 "100 ms measured: 95.0% compute, 5.0% I/O"
    assert_line "20.0%     10  20.0 ms  60.0 ms  solver::step(int)  shapes.cc:7"
}

@test "a real run has files, lines and the also-inlined mark, after the program is gone" {
    prof-wrap cc -O2 "$FIXTURES/report/inlined.c" -o program
    ./program
    rm program
    run prof-report
    assert_line --regexp ' 3\* .* scale +inlined.c:5$'
    assert_line --regexp ' 1  .* rest +inlined.c:13$'
    assert_line --partial "* Also inlined"
    run columns 1,2,9,11
    assert_line scale,3,5,true
    assert_line rest,1,13,false
}

@test "tree: depth first, the costliest callee first, recursion as a leaf" {
    describe_program
    run columns 1,2,4,6,9 --view tree
    assert_output "function,calls,total_seconds,depth,recursive
main,1,0.1,1,false
solver::step(int),10,0.06,2,false
leaf,1000,0.035,3,false
write,2,0.005,3,false
walk,2,0.03,2,false
leaf,7,0.006,3,false
walk,50,0,3,true"
    run prof-report --view tree
    assert_line " 35.0%   1000  35.0 ms  35.0 ms      leaf"
    assert_line "     -     50        -        -      walk [recursive]"
}

@test "tree: --limit keeps the costliest paths, and --function those through it" {
    describe_program
    run columns 1,2 --view tree --limit 4
    assert_output $'function,calls\nmain,1\nsolver::step(int),10\nleaf,1000\nwalk,2'
    run columns 1,2 --view tree --function step
    assert_output $'function,calls\nmain,1\nsolver::step(int),10\nleaf,1000\nwrite,2'
}

@test "a split-off part is not a second call, and a clone's recursion is counted once" {
    describe run <<'EOF'
main
 work calls=10 self=1
  work.part.0 calls=4 self=2
   leaf calls=3 self=4
 work.part.0 calls=5 self=8
 walk calls=1 self=16
  leaf self=32
   walk.constprop.0 calls=6 self=64
    leaf calls=2 self=128
EOF
    run columns 1-4 --sort function
    assert_output "function,calls,self_seconds,total_seconds
leaf,6,0.164,0.164
main,1,0,0.255
walk,7,0.08,0.24
work,15,0.011,0.015"
}

@test "static functions of one name stay apart, and --function tells them by file" {
    for name in one two; do
        echo "static void init(void) {} void $name(void) { init(); }" >$name.c
    done
    echo 'int main(void) { return 0; }' >main.c
    for debug in -g0 -g1; do
        cc $debug one.c two.c main.c -o twins
        nm -n twins | awk '$3 == "init" { print "0x" $1, "calls=" ++n }' |
            "$PROFWRAP_BUILD_DIR/tests/tools/make-profile" profwrap.out/run twins
        assert_calls init=1 init=2
    done
    run columns 1,2,8
    assert_output "function,calls,file"$'\n'"init,1,$PWD/one.c"$'\n'"init,2,$PWD/two.c"
    for name in two.c:init 'init#2'; do
        run columns 1,2 --view functions --function "$name"
        assert_output $'function,calls\ninit,2'
    done
}

@test "--function lists the instances of a template, the costliest first, to pick by number" {
    describe run <<<$'main\n _Z5twiceIiET_S0_ self=10\n _Z5twiceIlET_S0_ self=20'
    run -2 prof-report --function twice
    assert_line --index 0 --partial 'as in "twice#1":'
    assert_line --index 1 --regexp '^  #1  20.0 ms  long twice<long>\(long\)  shapes.cc:'
    run -0 prof-report --function 'twice#2'
    assert_line 'In full: int twice<int>(int)'
    for number in 0 3 x; do
        run -2 prof-report --function "twice#$number"
    done
}

@test "--function shows the callers and callees" {
    describe_program
    run columns 1,2,4,6 --function leaf
    assert_output "function,calls,total_seconds,relation
leaf,1007,0.041,self
solver::step(int),1000,0.035,caller
walk,7,0.006,caller"
    for name in 'solver::step(int)' solver::step step STEP olver; do
        run columns 1,6 --function "$name"
        assert_output $'function,relation\nsolver::step(int),self\nmain,caller\nleaf,callee\nwrite,callee'
    done
    run prof-report --function walk
    assert_output --regexp 'by caller:.* main .*walk \[recursive\].*What it calls:.* leaf '
    run -2 prof-report --function absent
    assert_output --partial 'no function in this run fits "absent"'
}

@test "--sort and --limit" {
    describe_program
    run columns 1 --sort total --limit 2
    assert_output $'function\nmain\nsolver::step(int)'
    run prof-report -scalls -n1
    assert_line --partial leaf
    assert_line "... and 4 more; --limit 0 shows all."
}

@test "mpi: calls and bytes are summed over ranks and callers" {
    describe_job
    run columns 1-5 --view mpi
    assert_output "function,calls,seconds,bytes_sent,bytes_received
MPI_Recv,2,0.07,0,800
MPI_Send,3,0.006,808,0"
    run columns 1,2,4 --view mpi --function work
    assert_output $'function,calls,bytes_sent\nMPI_Send,1,8'
}

@test "ranks: min, mean, max and the slowest, with a rank's threads summed" {
    describe_job
    run columns 1-5,7-10 --view ranks --function work
    assert_line --index 1 "work,0.03,0.05,0.09,1,0.032,0.084,0.13,0"
    run columns 1-5 --view ranks
    assert_line "MPI_Send,0,0.002,0.004,1"
    run columns 1,5,6 --view ranks --table ranks
    assert_output $'rank,compute_seconds,mpi_seconds\n0,0.14,0.07\n1,0.1,0.004\n2,0.04,0.002'
}

@test "threads; --rank and --thread read only those" {
    describe_job
    run columns 1,3,6,9 --view threads
    assert_output "rank,thread,hottest_function,seconds
0,0,leaf,0.2
0,1,work,0.01
1,0,work,0.104
2,0,work,0.042"
    run columns 1-3 --rank 0 --thread 1
    assert_output $'function,calls,self_seconds\nwork,1,0.01'
    run prof-report --rank 2
    assert_output --partial "1 of 3 ranks"
    refute_output --partial Missing
    run -2 prof-report --rank 3
    assert_output --partial "has no rank 3"
    run -2 prof-report --thread 2
    assert_output --partial "has no thread 2"
}

@test "a thread's hottest function is one of the program's, not a wait" {
    describe run <<<$'main self=1\n wait:pthread_cond_wait self=90\n work self=9'
    run prof-report --view threads
    assert_line "     0      3  10.0 ms  90.0 ms  work"
}

@test "a worker's idle time is set apart, unless it is asked for" {
    describe run <<<$'work self=60\nthread self=30\nwork self=10'
    run prof-report
    assert_line --index 1 "70.0 ms over all threads: 100.0% compute"
    assert_line --index 2 "Set apart: 30.0 ms idle"
    refute_line --partial '(idle)'
    run prof-report --with-idle
    assert_line --index 1 "100 ms over all threads: 70.0% compute, 30.0% outside functions"
    assert_line --regexp '^30.0% +30.0 ms +30.0 ms  \(idle\)'
    run columns 3,10,14 --view threads
    assert_output $'thread,compute_seconds,outside_seconds\n0,0.06,0\n1,0.01,0.03'
}

@test "waits for threads and children that work meanwhile are out of the percentages" {
    describe run <<'EOF'
process wall=100
main
 wait:waitpid self=100
process wall=100
main self=20
 wait:pthread_join self=80
thread
work self=80
thread
wait:pause self=100
EOF
    run columns 1,3,5,16
    assert_output "function,self_seconds,self_percent,apart_seconds
work,0.08,80,0
main,0.02,20,0
waitpid,0.1,0,0.1
pause,0.1,0,0.1
pthread_join,0.08,0,0.08"
    run prof-report
    assert_line "Set apart: 280 ms idle"
    assert_line --regexp '^20.0% +2 +20.0 ms +20.0 ms  main '
    refute_line --regexp 'waitpid|pthread_join|pause'
}

@test "waiting that holds the program up stays in view, and MPI's set-up does not" {
    describe serial <<<$'process wall=100\nwork self=5\n wait:nanosleep self=95'
    describe locked <<<$'process wall=100\nwork self=100\nthread\nwait:pthread_mutex_lock self=100'
    describe stuck <<<$'process wall=100\nwait:pthread_join self=100\nthread\nwork self=40'
    describe job 2 <<<$'main\n mpi:MPI_Init self=300\n work self=75\n mpi:MPI_Recv self=25'
    local name first
    while read -r name first; do
        assert_equal "$(columns 1,5 "$name" | sed -n 2,3p | xargs)" "$first"
    done <<'EOF'
serial nanosleep,95 work,5
locked work,50 pthread_mutex_lock,50
stuck pthread_join,60 work,40
job work,75 MPI_Recv,25
EOF
    run prof-report job
    assert_line "Set apart: 600 ms starting and ending MPI"
}

@test "a time that rests on few samples is marked as rough" {
    describe run <<<$'main self=80 samples=20\n untimed:work self=80 samples=20\n untimed:leaf self=8 samples=2'
    run prof-report
    assert_line --regexp '~8.00 ms .* leaf'
    refute_line --regexp '~.* (main|work)'
}

@test "a function's samples stand for its brief paths that have none, but not for a wait" {
    describe run <<'EOF'
main
 leaf self=2 samples=1
 work
  leaf self=3
 walk
  leaf self=500
thread
leaf self=1
EOF
    run columns 3,9 --view source
    assert_line 'leaf,0.006'
}

@test "missing, killed and partial ranks are named, and the rest is reported" {
    describe job <<'EOF'
process rank=1 ranks=8
work
process rank=2 ranks=8 ending=1 signal=11
work
process rank=4 ranks=8 ending=3
work
process rank=5 ranks=8 ending=3
work
EOF
    run prose
    assert_line --partial "Missing from this job of 8: ranks 0, 3, 6-7,"
    assert_line "Ended by signal 11 (Segmentation fault): rank 2."
    assert_line --partial "The profile is partial: ranks 4-5 "
    run --separate-stderr prof-report --format csv
    assert_line --index 1 --partial work,4,
    assert_regex "$stderr" "ranks 0, 3, 6-7"
    assert_equal "$(prof-report --format json | jq -c '[.run.complete, (.notices | length)]')" '[false,3]'
}

@test "a lower bound is marked in every view and format, and other counts are not" {
    describe run <<'EOF'
process flags=4
main self=10
 leaf calls=1000 self=30 flags=2
EOF
    for view in functions tree callers; do
        run prof-report --view $view --function leaf
        assert_line --regexp ' >=1000 .* leaf'
        assert_line --partial ">= A lower bound"
    done
    for view in functions tree ranks; do
        run prof-report --view $view --format csv
        assert_line --index 0 --partial ',also_inlined,calls_at_least,'
        assert_line --regexp '^leaf,.*/app,false,true,'
        assert_line --regexp '^main,.*/app,false,false,'
        run jq -c '[.tables[][] | select(.calls_at_least).function]' <(prof-report -v $view --format json)
        assert_output '["leaf"]'
    done
    run prof-report --view threads
    assert_output --partial ' >=1001 '
    run columns 1,4,14,15 --diff run run --function leaf
    assert_output $'function,calls_change,old_calls_at_least,new_calls_at_least\nleaf,,true,true'
}

@test "past 10% of overhead, the report names the cause" {
    local tree=$'main self=500\n work calls=10\n leaf calls=7500 self=500\n walk calls=2490'
    describe low <<<"thread overhead=110"$'\n'"$tree"
    describe high <<<"thread overhead=125"$'\n'"$tree"
    run prose high
    assert_line --regexp '^The profiler took 11% .*: leaf \(75%\), walk \(25%\)\.$'
    run -0 prose low
    refute_output --partial 'The profiler took'
}

@test "instances of one template are one cause of overhead" {
    describe run <<'EOF'
thread overhead=200
main self=1000
 _Z5twiceIiET_S0_ calls=4000
 leaf calls=3000
 _Z5twiceIlET_S0_ calls=3000
EOF
    run prose
    assert_line --partial "were of: twice (70%), leaf (30%)."
}

@test "folded paths and the runtime's notices are passed on, once" {
    describe job 3 <<<$'notice:PAPI is missing.\nthread flags=1\nleaf flags=4'
    run prose --view tree
    assert_line --partial "leaf [folded]"
    assert_line --partial "The cap on call paths was reached"
    assert_equal "$(grep -c 'PAPI is missing' <<<"$output")" 1
}

@test "text fits 80 columns, however long the names and deep the tree" {
    local name
    name=$(nm "$BATS_FILE_TMPDIR/app" | grep -o '_ZN6solver7look_up.*')
    awk -v name="$name" 'BEGIN {
        print "process rank=0 ranks=2\nthread overhead=1e9"
        print name, "calls=123456789012 self=3e8 flags=2"
        for (i = 1; i < 45; i++)
            printf "%*s%s:a_library_call_with_a_name_that_goes_on_and_on_%d self=1e6 out=1e9 in=1e9\n",
                i, "", i % 3 ? "mpi" : i % 2 ? "io" : "wait", i
    }' | describe run
    for options in '-v functions' '-v tree' '-v threads' '-v mpi' '-v ranks' '-f look_up' \
        '--diff run run' --list; do
        # shellcheck disable=SC2086
        run -0 prof-report $options
        refute_line --regexp '.{81}'
    done
    run prof-report
    assert_output --partial " solver::look_up"
    run prof-report --view tree
    assert_line --regexp ' 44 .*_44$'
    run prof-report --width 0
    assert_output --partial "std::char_traits<char>"
}

@test "in a narrow table, a source is whole or absent, and never takes a name's room" {
    describe run <<<$'main self=2\n _ZN6solver4stepEi self=1'
    run prof-report --width 57
    assert_line "self%  calls     self    total  function           source"
    assert_line "66.7%      1  2.00 ms  3.00 ms  main         shapes.cc:37"
    assert_line "33.3%      1  1.00 ms  1.00 ms  solver::step  shapes.cc:7"
    run prof-report --width 56
    assert_line "33.3%      1  1.00 ms  1.00 ms  solver::step(int)"
}

@test "hostile names stay text in text, CSV and JSON" {
    describe run <<'EOF'
notice:\033]0;title\007
region:=cmd() self=5
region:</script>"a,b";c self=4
region:two\nlines\033[2J self=3
region:caf\351 self=2
region:\040@sum self=1
EOF
    run -0 prof-report --format csv
    assert_line --partial "'=cmd(),1,"
    assert_line --partial '"</script>""a,b"";c",1,'
    assert_line --partial 'two\nlines\x1b[2J,1,'
    assert_line --partial 'caf\xe9,1,'
    assert_line --partial "' @sum,1,"
    run jq -c '[.tables.functions[].function]' <(prof-report --format json)
    assert_output '["=cmd()","</script>\"a,b\";c","two\nlines\u001b[2J","caf\\xe9"," @sum"]'
    for format in text csv json; do
        for options in '-v functions' '-v tree' '-v threads' '-v ranks' '-f two' '--diff run run'; do
            # shellcheck disable=SC2086
            prof-report --format $format $options >all 2>&1
            LC_ALL=C run -1 grep '[^[:print:]]' all
        done
    done
}

@test "the name of an unknown kind of node stays text in a trace" {
    describe run <<<$'process flags=8\nother:copy kind=g"pu self=5'
    run jq -r '.traceEvents[] | select(.name == "copy").cat' <(prof-report --format trace)
    assert_output 'g"pu'
}

@test "every view has JSON whose keys are the columns of its CSV" {
    describe_job
    for view in functions tree callers threads mpi ranks; do
        local options=(--view "$view")
        [ "$view" != callers ] || options+=(--function work)
        prof-report "${options[@]}" -o report.csv
        prof-report "${options[@]}" -o report.json
        assert_equal "$(jq -r '.view, first(.tables[])[0] | if type == "string" then . else keys[] end' report.json)" \
            "$view"$'\n'"$(head -1 report.csv | tr , '\n' | LC_ALL=C sort)"
        assert_equal "$(jq 'first(.tables[]) | length + 1' report.json)" "$(wc -l <report.csv)"
    done
    run jq -c '[.version, .run.ranks, .run.threads, .run.mpi_seconds, .run.complete]' report.json
    assert_output '[1,3,4,0.076,true]'
}

@test "colour and bars only on a terminal, and no colour with NO_COLOR" {
    describe_program
    export LC_ALL=C.UTF-8 NO_COLOR=
    run on_terminal prof-report
    assert_output --partial $'\e[1m'
    assert_output --partial ██
    NO_COLOR=1 run on_terminal prof-report
    refute_output --partial $'\e'
    LC_ALL=C run on_terminal prof-report
    assert_output --partial '##'
    for command in 'prof-report | cat' 'prof-report -o file && cat file'; do
        run -0 on_terminal "$command"
        refute_output --regexp $'\e|█'
    done
    run on_terminal 'stty cols 50; NO_COLOR=1 prof-report'
    assert_line --partial "leaf"
    refute_line --partial "solver::step(int)  shapes.cc:7"
}

@test "a large job gets a progress line, only on a terminal" {
    describe job 1000 <<<"work calls=3"
    run on_terminal 'prof-report -o report.csv'
    assert_output --partial "Reading 1 of 1000 files"
    run prof-report -o report.csv
    assert_output ""
    assert_calls work=3000
}

@test "a closed pipe ends it quietly, and a full disk does not" {
    seq -f 'region:%g' 5000 | describe run
    run -0 bash -c 'set -o pipefail; prof-report --format json | head -1'
    assert_output "{"
    run -2 sh -c 'prof-report >/dev/full'
    assert_output --partial "No space left on device"
}

@test "-o replaces a file only with a complete report" {
    describe_program
    echo precious >report
    ln -s report link
    run -2 prof-report --view callers -o link
    run -2 bash -c 'trap "" XFSZ; ulimit -f 1; prof-report --view tree --format json -o link'
    assert_equal "$(cat report)" precious
    prof-report -o link
    assert grep -q leaf report
    assert_equal "$(echo *)" "link profwrap.out report"
    rm report
    prof-report -o link
    assert grep -q leaf report
    prof-report -o page.HTM
    assert grep -q '<!DOCTYPE html>' page.HTM
}

@test "-o adds to the file behind a descriptor, and a replaced file keeps its permissions" {
    describe_program
    for name in /dev/stdout /dev/fd/1 /proc/self/fd/1; do
        echo precious >log
        prof-report -o $name >>log
        assert_equal "$(head -1 log)" precious
        assert grep -q leaf log
    done
    umask 022
    chmod 664 log
    prof-report -o log
    prof-report -o new
    assert_equal "$(stat -c %a log new | xargs)" '664 644'
}

@test "mistakes on the command line say what there is to choose" {
    describe_program
    while IFS='|' read -r options message; do
        # shellcheck disable=SC2086
        run -2 prof-report $options
        assert_output --partial "$message"
    done <<'EOF'
--view flat|choose from: functions, tree,
--format xml|choose from: text, csv, json
--sort speed|it has: function, calls,
--view tree --sort self|has a fixed order
--view ranks --table x|it has: functions, ranks
--view threads --function leaf|use --thread N
--format html --function leaf|holds all functions
--view callers|needs --function
--limit -1|needs a whole number
--fail-above 5|needs --diff
--diff run --fail-above nan|needs a percentage
--list --prune 1|exclude each other
--prune 0 -o kept.profwrap|--prune writes no file
run run|one run at most
absent|"absent" is not a run
EOF
}

@test "the manual's examples run, and it has every option, view and format" {
    describe old <<<$'process start=1000\nmain\n work self=5'
    describe new <<<$'process start=2000\nmain\n work self=6'
    local page=$TESTS/../man/prof-report.1 word
    sed -n '/^\.Sh EXAMPLES/,/^\.Sh SEE/ { /^\.Bd/,/^\.Ed/ { /^\./!p } }' "$page" >examples
    assert grep -q -e --prune examples
    bash -e examples
    assert grep -q ^work,1, calls.csv
    for word in $(prof-report --help | sed -n 's/^  \(-., \)\?--\([a-z-]*\).*/\2/p'); do
        assert grep -q -E -e "(Fl|[,|]) -$word( |$)" "$page"
    done
    for word in $(listed Views) $(listed Formats); do
        assert grep -q -x ".It Cm $word" "$page"
    done
}

@test "libraries, the kernel and time without a processor are told apart" {
    describe run <<'EOF'
process wall=130 #user=70000000 #system=30000000 #page_faults=500 #peak_resident=2097152
thread name=boss
main self=50 samples=50 preempted=20
 io:write preempted=10
 lib:pow library=libm.so.6 self=20 samples=20
 work system=30 samples=30 faults=500
thread name=helper
EOF
    run prof-report
    assert_line "100 ms over all threads: 50.0% compute, 20.0% libraries, 30.0% kernel"
    assert_line --partial "100 ms CPU time (30.0 ms system), 500 page faults, "
    assert_line "Set apart: 30.0 ms waiting for a processor"
    assert_line --regexp '^20.0% +20.0 ms +20.0 ms  pow +libm.so.6$'
    run columns 1,2,7,13,14
    assert_line --index 0 function,calls,kind,cpu_seconds,library
    assert_line pow,,library,0.02,libm.so.6
    assert_equal "$(prof-report --format json | jq -c '.run | [.compute_seconds, .preempted_seconds]')" '[0.1,0.03]'
    run prof-report --view threads
    assert_line --regexp ' boss$'
}

@test "a metric or a kind that the report does not know is shown by name" {
    describe run <<<$'main self=1 #widgets=3\n other:copy kind=gpu self=9 #widgets=1'
    assert_equal "$(columns 1,7,18 | xargs)" 'function,kind,widgets copy,gpu,1 main,function,3'
    assert_equal "$(columns 1-3 --view metrics | xargs)" 'function,value,percent main,3,75 copy,1,25'
    run prof-report --sort widgets
    assert_line --regexp ' widgets +function '
}

@test "a file's time leaves out the wait for a processor, as that of its calls does" {
    describe run <<'EOF'
process wall=400
file name=/data read=90 write=270
main self=40 samples=40
 io:read cpu=15 preempted=75
 io:write cpu=45 preempted=225
EOF
    run named file,seconds,percent,read_seconds,write_seconds --view io
    assert_output /data,0.06,60,0.015,0.045
}
