#!/usr/bin/env bats
# The time axis: --view timeline, --from and --to, and the main loop.

load ../helpers
load ../report

describe_phases() {
    describe run <<'EOF'
process wall=10000 flags=8
resident at=0 bytes=1000000
resident at=6050 bytes=9000000
resident at=10000 bytes=9000000
main
 io:read calls=4 self=2000 from=0 to=2000 in=4096
 work calls=10 self=3000 samples=3000 from=2000 to=8000
  untimed:leaf calls=100 self=3000 samples=3000 from=2000 to=8000
 walk self=2000 samples=2000 from=8000 to=10000
EOF
}

# seconds OPTION...: each function's own time, to a tenth of a second, which is 1% of these runs.
seconds() {
    named function,self_seconds --with-idle "$@" |
        awk -F, '$2 >= 0.05 { printf "%s=%.1f\n", $1, $2 }' | sort | xargs
}

@test "--from and --to narrow the times, and adjoining periods add up to the whole" {
    describe_phases
    assert_equal "$(seconds --to 1.5)" read=1.5
    assert_equal "$(seconds --from 1 --to 4)" 'leaf=1.0 read=1.0 work=1.0'
    assert_equal "$(seconds --from 7s)" 'leaf=0.5 walk=2.0 work=0.5'
    assert_equal "$(seconds --from 7 --view tree)" 'leaf=0.5 walk=2.0 work=0.5'
    assert_equal "$(seconds --from 0 --to 99)" "$(seconds)"
    run bash -c 'for period in --to=3.21 --from=3.21; do prof-report $period --format json; done |
        jq -s "map(.run.compute_seconds) | add * 1e6 | round"'
    assert_output 8000000
    run prof-report --from 8.5 --format folded
    assert_line --regexp '^main;walk 1[45][0-9]+$'
    refute_output --partial work
    assert_equal "$(named function,self_seconds --view source --from 9 | grep -v ',0$' | cut -d, -f1)" walk
    assert_equal "$(prof-report --from 1 --to 1.5 --format trace 2>/dev/null |
        jq -c '[.traceEvents[] | select(.ph == "X") | [.name, .ts, .dur]]')" \
        '[["main",1000000,500000],["read",1000000,500000]]'
}

@test "what cannot be narrowed is left empty" {
    describe_phases
    run named function,calls --from 1 --to 4 --sort function
    assert_output $'leaf,\nmain,\nread,\nwork,'
    run prose --from 1 --to 4
    assert_line --index 0 --partial '3.00 s wall time from 1 to 4 s'
    assert_line --partial 'Only times can be narrowed'
    refute_output --partial prof-wrap
    assert_equal "$(named function,bytes_in --view tree --to 4 | grep read)" read,
    for view in io waits memory openmp; do
        run prose --view $view --to 4
        assert_line --partial 'Nothing is known of this for the period'
        refute_output --partial 'not counted'
    done
}

@test "a period has the parallel efficiency of its threads, but not OpenMP's factors" {
    describe run <<'EOF'
process wall=10000
main self=5000 samples=5000 from=0 to=5000
 lib:GOMP_parallel library=libgomp.so.1
parallel body=work entries=1 wall=5000 critical=5000 work=5000
  work self=5000 samples=5000 from=5000 to=10000
thread self=5000 from=0 to=5000
main calls=0
 lib:GOMP_parallel library=libgomp.so.1
parallel body=work work=5000
  work self=5000 samples=5000 from=5000 to=10000
EOF
    run columns 1,2 --view efficiency --to 4
    assert_line parallel,0.5
    assert_line openmp_serial,
    run columns 1,2 --view efficiency --from 6
    assert_line parallel,1
}

@test "a process that starts late, and a wait that never ended, lie where they were" {
    describe run <<'EOF'
process start=1000 wall=10000
main
 work self=4000 samples=4000 from=0 to=4000
 wait:pause self=6000
process start=8000 wall=2000
walk self=2000 samples=2000 from=0 to=2000
EOF
    assert_equal "$(seconds --to 5)" 'pause=1.0 work=4.0'
    assert_equal "$(seconds --from 8)" 'pause=2.0 walk=1.0'
}

@test "one rank's timeline lies on its job's axis, whatever the nodes' clocks say" {
    describe job <<'EOF'
process rank=0 ranks=2 wall=1000 start=5000 host=one flags=8
mpi clock=1 clock_start=100 from=300
main self=1000 samples=1000 from=0 to=1000
process rank=1 ranks=2 wall=800 start=65000 host=two flags=8
mpi clock=2 clock_start=130 from=100
main self=800 samples=800 from=0 to=800
EOF
    run named start_seconds,end_seconds --view timeline --rank 1
    assert_line --index 0 0.2,0.21
    assert_line --index 79 0.99,1
    assert_equal "$(prof-report --rank 1 --format json | jq .run.to_seconds)" 0.8
}

@test "a period that is none is refused, and a run without a time axis says so" {
    describe_phases
    run -2 prof-report --from 11
    assert_output --partial 'has no such period: it lasted 10.000 seconds'
    run -2 prof-report --from 3 --to 2
    assert_output --partial -- '--to must be later than --from'
    run -2 prof-report --from soon
    assert_output --partial 'such as 2.5, not "soon"'
    describe old <<<$'process wall=100\nmain self=100'
    run -2 prof-report old --to 0.05
    assert_output --partial 'has no time axis'
    run -0 prof-report old --view timeline
    assert_output --partial 'has no time axis'
}

@test "the timeline has each function's time in each hundredth, and a chart" {
    describe_phases
    run columns 1-4 --view timeline
    assert_line --index 0 start_seconds,end_seconds,function,self_seconds
    assert_equal "$(awk -F, '$1 == 5 { printf "%s %s %.2f\n", $2, $3, $4 }' <<<"$output" | sort | xargs)" \
        '5.1 leaf 0.05 5.1 work 0.05'
    assert_equal "$(awk -F, '$3 == "walk" { s += $4 } END { printf "%.6f", s }' <<<"$output")" 2.000000
    run named start_seconds,resident_bytes --view timeline --table activities
    assert_line 5.9,1000000
    assert_line 6,9000000
    LC_ALL=C run prof-report --view timeline --width 56
    assert_line --regexp '^ *10.0 s  @{20}  all work$'
    assert_line --regexp '^ *3.00 s      ={12}      leaf$'
    assert_line --regexp '^ *2.00 s  @{4} {16}  all I/O$'
    assert_line --regexp '^ +\.{12}@{8}  memory, to 8.6 MiB$'
}

@test "the processor time of a server's wait lies where it had requests" {
    describe run <<'EOF'
process wall=10000
main
 wait:epoll_wait self=7000 cpu=1000
 work self=2000 samples=2000 from=6000 to=10000
EOF
    run named start_seconds,function,self_seconds,apart_seconds --view timeline
    assert_equal "$(awk -F, '$2 == "epoll_wait" { work[$1 >= 5.9] += $3 - $4 }
        END { printf "%.1f %.1f", work[0], work[1] }' <<<"$output")" '0.0 1.0'
}

@test "the main loop is the one that takes the time, and its steps are timed" {
    describe run <<'EOF'
process wall=100
main self=1 from=0 to=1
 walk calls=9 self=9 from=1 steps=1,1,1,1,1,1,1,1,1
 work calls=5 self=90 from=10 steps=12,14,31,16,17
EOF
    run columns 1- --view timeline --table main_loop
    assert_output "function,callee,steps,first_seconds,median_seconds,last_seconds,slowest_seconds,slowest_step
main,work,5,0.012,0.016,0.017,0.031,3"
    run columns 1- --view timeline --table steps
    assert_line --index 3 3,0.036,0.031
}

@test "a server's clock tick, its housekeeping and a short process's loop are not the main loop" {
    describe server <<'EOF'
process wall=100
main
 wait:epoll_wait calls=5 self=100 from=0 to=100 steps=20,20,20,20,20
thread
walk
 wait:usleep calls=4 self=100 from=0 to=100 steps=25,25,25,25
thread
work self=60 samples=60
process wall=4
main
 work calls=4 self=4 from=0 to=4 steps=1,1,1,1
EOF
    run named function --view timeline --table main_loop server
    assert_output ''
    describe team <<'EOF'
process wall=100
main
 wait:pthread_join calls=4 self=100 from=0 to=100 steps=25,25,25,25
thread
work self=99 samples=99
EOF
    run named function,steps --view timeline --table main_loop team
    assert_output main,4
}

@test "a real run has a time axis with no option, also without hooks" {
    prof-wrap cc -O2 "$FIXTURES/report/phases.c" -o program && ./program
    run named function,callee,steps,slowest_step --view timeline --table main_loop
    assert_output --regexp '^main,advance,20,[0-9]+$'
    run named step,start_seconds,seconds --view timeline --table steps
    local start length
    IFS=, read -r _ start length <<<"${lines[6]}"
    assert [ "$(awk "BEGIN { print ($length >= 0.4) }")" = 1 ]
    assert_equal "$(named function --from "$(awk "BEGIN { print $start + $length }")" | grep -c prepare)" 0
    assert_equal "$(named function --to "$start" | grep -c prepare)" 1
    assert [ "$(named resident_bytes --view timeline --table activities | tail -1)" -gt $((64 << 20)) ]

    cc -O2 "$FIXTURES/report/phases.c" -o plain && prof-run -q ./plain
    run named function --view timeline
    assert_equal "$(grep -xE 'prepare|usleep' <<<"$output" | sed -n '1p; $p' | xargs)" 'prepare usleep'
}
