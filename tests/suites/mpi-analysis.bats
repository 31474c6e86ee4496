#!/usr/bin/env bats
# Efficiency, waits, sizes and clocks of MPI jobs, on profiles with known figures. Roles are those
# of ProfileMpiRole: 1 point to point, 2 completion, 3 poll, 4 collective.

load ../helpers
load ../report

# assert_view VIEW COLUMNS ROW...: these are all of its rows, in order.
assert_view() {
    # shellcheck disable=SC2086 # The view may come with options.
    run -0 columns "$2" --view $1
    assert_equal "$(tail -n +2 <<<"$output")" "$(printf '%s\n' "${@:3}")"
}

# Ten steps, in which rank 1 has three times the `work` of rank 0. Both have the same `walk`.
describe_imbalance() {
    local rank
    for rank in 0 1; do
        cat <<END
process rank=$rank ranks=2 wall=1301
mpi from=200 until=1201
main
 mpi:MPI_Init self=200
 work self=$((rank ? 600 : 200))
 walk self=400
 mpi:MPI_Allreduce calls=10 self=$((rank ? 1 : 401))
sizes role=4 class=4 messages=10 bytes=80 timed=10 time=$((rank ? 1 : 401)) shortest=$((rank ? 0 : 40)).1
lead-up class=$((rank ? 1 : 9)) calls=10 time=$((rank ? 1 : 401))
lead-up class=$((rank ? 1 : 9)) line=3 time=$((rank ? 600 : 200))
lead-up class=$((rank ? 1 : 9)) line=4 time=400
 mpi:MPI_Finalize self=100
END
    done | describe job
}

@test "a steady imbalance: efficiencies without MPI's start and end, and the late rank's function" {
    describe_imbalance
    assert_view efficiency 1,2 parallel,0.799 load_balance,0.8 communication,0.999 \
        serialisation,1 transfer,0.999
    assert_view waits 1-4,6,7 main,MPI_Allreduce,0.4,work,0,1
    run prose
    assert_line 'Parallel efficiency 0.80: load balance 0.80, communication 1.00'
}

@test "an imbalance that moves from rank to rank counts, and has a cause" {
    local rank
    for rank in 0 1; do
        cat <<END
process rank=$rank ranks=2 wall=1000
mpi from=0 until=1000
main
 work self=400
 walk self=400
 mpi:MPI_Barrier calls=2 self=200
sizes role=4 timed=2 time=200 shortest=0
lead-up class=0 calls=1 time=0
lead-up class=0 line=2 time=300
lead-up class=0 line=3 time=200
lead-up class=9 calls=1 time=200
lead-up class=9 line=2 time=100
lead-up class=9 line=3 time=200
step number=0 useful=$((rank ? 500 : 300))
step number=1 useful=$((rank ? 300 : 500))
END
    done | describe job
    assert_view efficiency 1,2 parallel,0.8 load_balance,0.8 communication,1 serialisation,1 transfer,1
    assert_view waits 2,4,7 MPI_Barrier,work,
    run prose --view efficiency
    assert_output --partial "by the ranks' totals alone, the load balance would be 1.00."
}

@test "so it does between neighbours, with no collective" {
    local rank
    for rank in 0 1; do
        cat <<END
process rank=$rank ranks=2 wall=1000
mpi from=0 until=1000
main
 work self=400
 walk self=400
 mpi:MPI_Waitall calls=2 self=200
sizes role=2 timed=2 time=200 shortest=0 peer=$((!rank))
lead-up class=0 calls=1 time=0
lead-up class=0 line=2 time=300
lead-up class=0 line=3 time=200
lead-up class=9 calls=1 time=200
lead-up class=9 line=2 time=100
lead-up class=9 line=3 time=200
END
    done | describe job
    assert_view efficiency 1,2 parallel,0.8 load_balance,0.8 communication,1 serialisation,1 transfer,1
}

@test "the rank that polls most is the one that waits, however few of its polls were timed" {
    describe job <<'END'
process rank=0 ranks=2 wall=1000
mpi from=0 until=1000
main self=990
 mpi:MPI_Test calls=10000 self=10
sizes role=3 timed=300 time=5 shortest=0.001
process rank=1 ranks=2 wall=1000
mpi from=0 until=1000
main self=700
 mpi:MPI_Test calls=300000 self=300
sizes role=3 timed=3000 time=3 shortest=0.001
END
    assert_view waits 2,3,6 MPI_Test,0.31,1
}

@test "the profiler's own time is not useful, and does not lengthen the span" {
    describe job <<'END'
process rank=0 ranks=2 wall=1100
mpi from=0 until=1100
thread overhead=300
main self=500
 mpi:MPI_Barrier self=300
process rank=1 ranks=2 wall=1100
mpi from=0 until=1100
thread overhead=100
main self=999
 mpi:MPI_Barrier self=1
END
    run columns 1,2 --view efficiency
    assert_line parallel,0.75
}

@test "ranks that take turns: a receive that always waits, for what precedes the send" {
    describe job <<'END'
process rank=0 ranks=2 wall=1000
mpi from=0 until=1000
main
 walk self=100
 mpi:MPI_Send calls=10 self=0.01
sizes role=1 class=3 timed=10 time=0.01 shortest=0.001 peer=1 tag=8
lead-up class=0 line=2 time=100
 work self=400
  mpi:MPI_Send calls=10 self=0.01
sizes role=1 class=3 timed=10 time=0.01 shortest=0.001 peer=1 tag=7
lead-up class=0 line=4 time=400
 mpi:MPI_Barrier calls=10 self=499.98
process rank=1 ranks=2 wall=1000
mpi from=0 until=1000
main
 mpi:MPI_Recv calls=10 self=500
sizes role=1 class=3 timed=10 time=500 shortest=49 peer=0 tag=7
lead-up class=9 calls=10 time=500
lead-up class=9 line=3 time=450
 work self=500
END
    assert_view waits 1-4,6,7 main,MPI_Recv,0.49999,work,1,0
    run columns 1,2 --view efficiency
    assert_line load_balance,1
    assert_line communication,0.5
}

@test "one receive that waited less does not turn the others' waiting into transfer" {
    describe job <<'END'
process rank=0 ranks=2 wall=1000
mpi from=0 until=1000
main
 work self=700
 mpi:MPI_Recv calls=100 self=300
sizes role=1 class=21 timed=100 time=300 shortest=0.4 peer=1 tag=7
process rank=1 ranks=2 wall=1000
mpi from=0 until=1000
main
 work self=980
 mpi:MPI_Ssend calls=100 self=20
sizes role=1 class=21 timed=100 time=20 shortest=0.15 peer=0 tag=7
END
    # The send shows a transfer of 0.2 ms, so that of a receive is at most 0.42 ms.
    assert_view waits 1-3 main,MPI_Recv,0.258
}

@test "a barrier that the compiler has duplicated has a cause, also when both ranks wait as long" {
    describe job <<'END'
process rank=0 ranks=2 wall=1000
mpi from=0 until=1000
main
 work self=501
  mpi:MPI_Barrier calls=10 self=499
sizes role=4 timed=10 time=499 shortest=49
process rank=1 ranks=2 wall=1000
mpi from=0 until=1000
main
 mpi:MPI_Recv calls=10 self=500
 walk self=499.99
  mpi:MPI_Barrier calls=10 self=0.01
sizes role=4 timed=10 time=0.01 shortest=0.001
lead-up class=0 line=3 time=500
END
    assert_view waits 1,2,4,7 work,MPI_Barrier,walk,1
}

@test "the root of a gather that always waits is measured by the ranks that send less" {
    describe job <<'END'
process rank=0 ranks=2 wall=1000
mpi from=0 until=1000
main self=500
 mpi:MPI_Gather calls=10 self=500
sizes role=4 class=14 timed=10 time=500 shortest=49
process rank=1 ranks=2 wall=1000
mpi from=0 until=1000
main
 work self=999.5
 mpi:MPI_Gather calls=10 self=0.5
sizes role=4 class=13 timed=10 time=0.5 shortest=0.05
lead-up class=1 line=2 time=999
END
    assert_view waits 1-4,6,7 main,MPI_Gather,0.499,work,0,1
}

@test "a probe waits for what precedes the late rank's send" {
    describe job <<'END'
process rank=0 ranks=2 wall=1000
mpi from=0 until=1000
main self=500
 mpi:MPI_Probe calls=10 self=500
sizes role=1 timed=10 time=500 shortest=49
process rank=1 ranks=2 wall=1000
mpi from=0 until=1000
main
 work self=999.9
 mpi:MPI_Send calls=10 self=0.1
sizes role=1 class=3 timed=10 time=0.1 shortest=0.01 peer=0
lead-up class=1 line=2 time=999
END
    assert_view waits 2,4,6,7 MPI_Probe,work,0,1
}

@test "the other end of a receive may be a small nonblocking send, which has no peer on record" {
    describe job <<'END'
process rank=0 ranks=2 wall=1000
mpi from=0 until=1000
main self=500
 mpi:MPI_Recv calls=10 self=500
sizes role=1 class=3 timed=10 time=500 shortest=49 peer=1 tag=3
process rank=1 ranks=2 wall=1000
mpi from=0 until=1000
main
 work self=500
 mpi:MPI_Wait calls=10 self=0.1
sizes role=2 timed=10 time=0.1 shortest=0.01
lead-up class=1 line=2 time=500
 walk self=499.8
  mpi:MPI_Send calls=10 self=0.1
sizes role=1 class=3 timed=10 time=0.1 shortest=0.01 peer=0 tag=5
lead-up class=1 line=4 time=499
END
    assert_view waits 2,4 MPI_Recv,work
}

@test "reading MPI's clock is useful time" {
    describe job <<'END'
process rank=0 ranks=2 wall=1000
mpi from=0 until=1000
main self=100
 mpi:MPI_Wtime calls=1000 self=500
 mpi:MPI_Barrier self=400
process rank=1 ranks=2 wall=1000
mpi from=0 until=1000
main self=100
 mpi:MPI_Wtime calls=2000 self=900
END
    for phase in '' main; do
        run columns 1,2 --view efficiency ${phase:+--function "$phase"}
        assert_line parallel,0.8
    done
}

@test "a single rank waits for nobody" {
    describe job <<'END'
process rank=0 ranks=1 wall=1000
mpi from=0 until=1000
main self=900
 mpi:MPI_Barrier calls=10 self=100
sizes role=4 timed=10 time=100 shortest=0.001
END
    assert_view waits 1-3
}

@test "a large message's own time is no waiting, polling is, and a helper's caller is the cause" {
    describe job <<'END'
process rank=0 ranks=2 wall=1000
mpi from=0 until=1000
main
 work
  leaf self=500
 walk
  leaf self=400
 mpi:MPI_Sendrecv calls=10 self=100
sizes role=1 class=25 timed=10 time=100 shortest=9 peer=1
lead-up class=5 line=3 time=500
lead-up class=5 line=5 time=400
process rank=1 ranks=2 wall=1000
mpi from=0 until=1000
main
 work
  leaf self=200
 walk
  leaf self=400
 mpi:MPI_Sendrecv calls=10 self=370
sizes role=1 class=25 timed=10 time=370 shortest=30 peer=0
lead-up class=7 line=3 time=200
lead-up class=7 line=5 time=400
 mpi:MPI_Iprobe calls=90000 self=30
sizes role=3 timed=10 time=0.003 shortest=0.0003
END
    run columns 2-4 --view waits
    assert_line --index 1 MPI_Sendrecv,0.27,work
    assert_line --index 2 --partial MPI_Iprobe,0.03,
}

@test "--function narrows the efficiency and the waits to a phase" {
    local rank
    for rank in 0 1; do
        cat <<END
process rank=$rank ranks=2 wall=1000
mpi from=0 until=1000
main
 walk self=600
 work self=$((rank ? 400 : 200))
  mpi:MPI_Barrier self=$((rank ? 0 : 200))
sizes role=4 timed=1 time=$((rank ? 0 : 200)) shortest=$((rank ? 0 : 200))
END
    done | describe job
    run columns 1,2 --view efficiency --function work
    assert_line load_balance,0.75
    run columns 1,2 --view efficiency --function walk
    assert_line parallel,1
    assert_view 'waits --function work' 1-3 work,MPI_Barrier,0.2
    assert_view 'waits --function walk' 1-3
}

@test "messages by size are summed over callers and ranks" {
    describe job 2 <<'END'
main
 mpi:MPI_Send calls=3
sizes role=1 class=0 messages=1
sizes role=1 class=4 messages=2 bytes=20
 work
  mpi:MPI_Send calls=5
sizes role=1 class=4 messages=5 bytes=40
END
    assert_view 'mpi --table sizes' 1-5 MPI_Send,8,15,14,120 MPI_Send,0,0,2,0
    assert_view 'mpi --table sizes --function work' 1-5 MPI_Send,8,15,10,80
}

wall_seconds() {
    prof-report --format json "$@" | jq '.run.wall_seconds * 1000 | round / 1000'
}

@test "nodes' clocks are set by the first step, or else by MPI_Init, or else by the start" {
    # describe_nodes RUN SETTINGS-OF-RANK-0 SETTINGS-OF-RANK-1
    describe_nodes() {
        describe "$1" <<END
process rank=0 ranks=2 wall=60 start=5000 host=one
${2:+mpi clock=1 clock_start=100 $2}
main
process rank=1 ranks=2 wall=60 start=7000 host=${4:-two}
${3:+mpi clock=${5:-2} clock_start=130 $3}
main
END
    }
    describe_nodes step 'from=20 step=40' 'from=10 step=35'
    assert_equal "$(wall_seconds profwrap.out/step)" 0.065
    describe_nodes init from=20 from=10
    assert_equal "$(wall_seconds profwrap.out/init)" 0.07
    describe_nodes start '' ''
    assert_equal "$(wall_seconds profwrap.out/start)" 0.06
    # One monotonic clock is believed, whatever happened to the time of day.
    describe_nodes same from=20 from=10 one 1
    assert_equal "$(wall_seconds profwrap.out/same)" 0.09
}

@test "a job lies within the time of a launcher on another host" {
    describe job <<'END'
process wall=100 start=1000 host=login
main
process rank=0 ranks=1 wall=60 start=9000 host=one job=1
main
END
    assert_equal "$(wall_seconds)" 0.1
}

@test "a rank that is there twice is an error, which names both files" {
    describe job <<'END'
process rank=0 ranks=2 pid=7
mpi from=1
main
process rank=0 ranks=2 pid=8
mpi from=1
main
END
    run -2 prof-report
    assert_output --regexp '7\.prof and .*8\.prof are both rank 0'
    prof-report profwrap.out/job/7.prof
}

@test "a trace has each message's peer and size, and an arrow from its send to its receive" {
    describe job <<'END'
process rank=0 ranks=2 wall=10 flags=8 start=1000
mpi:MPI_Send self=4
transfer at=1 peer=1 tag=5 bytes=80
transfer at=2 peer=1 tag=5 bytes=16
process rank=1 ranks=2 wall=10 flags=8 start=1000
mpi:MPI_Waitall self=6
transfer at=5 peer=0 tag=5 bytes=80 received=1
transfer at=5.5 peer=0 tag=5 bytes=16 received=1
END
    prof-report --format trace >trace.json
    run jq -c '.traceEvents[] | select(.name == "MPI_Waitall") | .args.messages[0]' trace.json
    assert_output '{"from":0,"bytes":80,"tag":5}'
    run jq -c '[.traceEvents[] | select(.id)] | group_by(.id) | map(map([.ph, .ts, .args.bytes])) | sort[]' \
        trace.json
    assert_output $'[["s",1000,80],["f",5000,80]]\n[["s",2000,16],["f",5500,16]]'
}
