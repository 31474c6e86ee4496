#!/usr/bin/env bats
# prof-report: finding, comparing and pruning runs, and files that are damaged.

load ../helpers
load ../report

# stored NAME START [SETTING...]: a run whose `work` has START calls.
stored() {
    describe "$1" <<<"process start=$2 ${*:3}"$'\n'"work calls=$2"
}

# poke FILE OFFSET BYTES
poke() {
    printf %b "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

@test "the default is the run that ended last, whatever the files' times" {
    stored long 1 wall=10
    stored short 5 wall=1
    assert_calls work=1
}

@test "a run made during a build is the default only if there is no other" {
    stored generator 2 flags=2
    run prose
    assert_line "This run was made during a build."
    stored real 1
    assert_calls work=1
    run columns 1,7,8 --list
    assert_output $'run,during_build,note\ngenerator,true,build\nreal,false,'
    run prof-report --list --width 30
    assert_line --regexp ' generator +app +exit, in a build$'
}

@test "a run is named by folder, file, name, output folder, program or 'previous'" {
    stored old 1
    run -2 prof-report --diff previous
    assert_output --partial "there is no previous run"
    stored new 2
    cp -r profwrap.out/old baseline
    for name in profwrap.out/old profwrap.out/old/ profwrap.out/old/100.prof old previous baseline; do
        run columns 1,2 $name
        assert_line work,1
    done
    for name in profwrap.out . app "$BATS_FILE_TMPDIR/app"; do
        run columns 1,2 "$name"
        assert_line work,2
    done
    mv profwrap.out elsewhere
    PROFWRAP_OUTPUT=elsewhere assert_calls work=2
}

@test "without a run, it says how to get one" {
    run -2 prof-report
    assert_output --partial "there is no profwrap.out here: build with"
    mkdir profwrap.out
    run -2 prof-report
    assert_output --partial "profwrap.out holds no run"
    touch file
    run -2 prof-report --list file
    assert_output --partial "cannot read file: Not a directory"
}

@test "without its symbols, a run shows addresses and says why" {
    stored run 7
    truncate -s -100 profwrap.out/symbols/*
    run -0 prose
    assert_line --regexp 'appear as addresses \(.*/symbols/.* is truncated'
    run -2 prof-report --function work
    assert_output --partial "app are missing; prof-report without --function says why"
    rm -r profwrap.out/symbols
    run -0 prose
    assert_line --regexp ' 7 .* app\+0x[0-9a-f]+$'
    assert_line --partial "copy the whole output folder"
}

@test "a program that was stripped shows addresses and says why" {
    prof-wrap cc -O2 "$FIXTURES/report/inlined.c" -o program && strip program && ./program 0
    run -0 prose
    assert_line --partial "program appear as addresses, since it was stripped"
}

@test "--diff matches by name across a rebuild" {
    describe old <<<$'process wall=100\nmain\n work calls=10 self=50\n leaf calls=5 self=40\n walk self=10'
    c++ -g1 -O1 -fno-inline "$FIXTURES/report/shapes.cc" -o app
    "$PROFWRAP_BUILD_DIR/tests/tools/make-profile" profwrap.out/new app \
        <<<$'process wall=120\nmain\n work calls=30 self=100\n leaf calls=5 self=15\n io:read self=5'
    run columns 1-4,7,8,13 --diff old
    assert_output "function,old_calls,new_calls,calls_change,self_change_seconds,self_change_percent,status
work,10,30,20,0.05,100,slower
leaf,5,5,0,-0.025,-62.5,faster
walk,1,0,-1,-0.01,-100,gone
read,0,1,1,0.005,,new
main,1,1,0,0,,same"
    run columns 1,4 --diff new old --table calls
    assert_output $'function,calls_change\nwork,-20\nread,-1\nwalk,1'
    run columns 1,13 --diff old --function walk
    assert_line walk,gone
    run prose --diff old
    assert_output --partial "wall time from 100 ms to 120 ms (+20.0%)"
    assert_line --regexp '50.0 ms +100 ms +\+50.0 ms +\+100% +work +slower'
    run -2 prof-report --diff new
    assert_output --partial "nothing to compare"
}

@test "--diff says when the runs are of two programs or job sizes, and a check refuses them" {
    cp "$BATS_FILE_TMPDIR/app" other
    "$PROFWRAP_BUILD_DIR/tests/tools/make-profile" profwrap.out/old other <<<main
    describe new <<<main
    run prose --diff old new
    assert_line "The old run is of another program, other."
    describe job 2 <<<main
    for old in old job; do
        run -2 prof-report --diff $old new --fail-above 5
        assert_output --regexp '(another program, other|ranks went from 2 to 1); .* --allow-different$'
        prof-report --diff $old new --fail-above 5 --allow-different
    done
}

@test "--diff finds the old run by the new one's program and folder" {
    cp "$BATS_FILE_TMPDIR/app" other
    stored first 1
    stored second 2
    stored third 3
    for start in 4 5; do
        "$PROFWRAP_BUILD_DIR/tests/tools/make-profile" "profwrap.out/other$start" other \
            <<<"process start=$start"$'\n'"work calls=$start"
    done
    assert_equal "$(columns 1-3 --diff previous | tail -1)" work,4,5
    assert_equal "$(columns 1-3 --diff previous app | tail -1)" work,2,3
    run -2 prof-report --diff '' app
    mv profwrap.out baseline
    assert_equal "$(columns 1-3 --diff previous baseline/second/ | tail -1)" work,1,2
    stored new 6
    assert_equal "$(columns 1-3 --diff baseline | tail -1)" work,3,6
}

@test "--fail-above fails on a slower run or function, but not on noise" {
    timed() {
        describe "$1" <<<"process wall=$(($2 + $3 + $4)) ${5:-}
work self=$2
leaf self=$3
walk self=$4"
    }
    timed base 700 280 20
    timed slower 850 340 20
    timed shifted 500 480 20
    timed noisy 700 280 45
    timed crashed 70 28 2 "ending=1 signal=6"
    run -1 prof-report --diff base slower --fail-above 20
    assert_line --partial "wall time went from 1.00 s to 1.21 s (+21.0%)"
    run -0 prof-report --diff base slower --fail-above 25%
    run -0 prof-report --diff slower base --fail-above 0
    run -0 prof-report --diff base slower
    run -1 prof-report --diff base shifted --fail-above 20 --format csv
    assert_line --partial "leaf went from 280 ms to 480 ms"
    run -0 prof-report --diff base noisy --fail-above 20
    run -1 prof-report --diff base crashed --fail-above 20
    assert_line --partial "the new run is incomplete"
}

@test "--fail-above does not count waiting, and names the cause before its callers" {
    waiting() {
        describe "$1" <<<"process wall=100
main
 work self=$2
 walk
  $3 self=$((100 - $2))"
    }
    for call in wait:pthread_cond_wait mpi:MPI_Wait; do
        waiting slow 80 $call
        waiting fast 20 $call
        run -0 prof-report --diff slow fast --fail-above 10
    done
    run -1 prof-report --diff fast slow --fail-above 10 -o /dev/null
    assert_line --index 0 --partial ": work went from 20.0 ms to 80.0 ms"
    assert_line --index 1 --partial ": main went from 20.0 ms to 80.0 ms (+300.0%) of CPU time"
}

@test "--fail-above allows for the scatter of a sampled time" {
    for samples in 10 20 60; do
        describe $samples <<<"process wall=400
main self=$((400 - 4 * samples)) samples=$((100 - samples))
 untimed:leaf self=$((4 * samples)) samples=$samples"
    done
    run -0 prof-report --diff 10 20 --fail-above 20
    assert_line --regexp ' leaf +unclear$'
    run -1 prof-report --diff 10 60 --fail-above 20
    assert_line --regexp ' leaf +slower$'
}

@test "a run stored in the first format still opens, in every view and format" {
    tar -xzf "$FIXTURES/report/version-1/stored.tar.gz"
    assert_calls relax=300000 descend=20 main=2
    run columns 1,8,9
    assert_line --regexp '^relax,.*/ring.c,9$'
    run columns 1,2,4,5 --view mpi
    assert_line MPI_Send,1,400,0
    run columns 1-4 --view ranks --table messages
    assert_line 0,1,1,400
    run columns 1,5 --view io
    assert_line /dev/null,800
    run columns 2,3,5,6 --view loops
    assert_line 11,relax,300000,15000000
    prof-report --function relax -o report.callers
    for view in $(listed Views | grep -v callers); do
        prof-report --view "$view" -o "report.$view"
    done
    for format in $(listed Formats); do
        prof-report --format "$format" -o "report.$format"
    done
    assert grep -q MPI_Recv report.trace
    assert_equal "$(jq -c '[.run.ranks, .run.threads, .notices]' report.json)" '[2,4,[]]'
}

@test "real runs are compared across a rebuild, then pruned" {
    prof-wrap cc -O2 "$FIXTURES/report/inlined.c" -o program && ./program 0
    prof-wrap cc -O0 "$FIXTURES/report/inlined.c" -o program && ./program 600
    run -1 prof-report --diff previous --fail-above 20
    assert_line --regexp '^ +3 +6 +\+3  scale$'
    assert_line --partial "fails the check at 20%: wall time"
    prof-report --prune 1
    assert_equal "$(find profwrap.out/* -type f | wc -l)" 2
    assert_calls scale=6
}

@test "--prune keeps the newest runs and their symbols" {
    c++ -O1 "$FIXTURES/report/shapes.cc" -o older
    "$PROFWRAP_BUILD_DIR/tests/tools/make-profile" profwrap.out/a older <<<$'process start=1\nmain'
    stored b 2
    stored c 3
    stored d 4
    stored generator 5 flags=2
    head -c 20 profwrap.out/b/100.prof >profwrap.out/b/101.prof.part
    run -0 prof-report --prune 2
    assert_output "Removed 3 runs and kept 2."
    assert_equal "$(cd profwrap.out && echo *)" "c d symbols"
    assert_equal "$(find profwrap.out/symbols -type f | wc -l)" 1
    assert_calls work=4
    prof-report --prune 0
    assert_equal "$(find profwrap.out -type f)" ""
}

@test "--prune deletes nothing that is not ours, and no run that still goes on" {
    stored annotated 1
    stored outside 2
    stored running "$(date +%s000)" ending=3
    mv profwrap.out/outside .
    ln -s ../outside profwrap.out/link
    ln -s ../../outside/100.prof profwrap.out/annotated/link.prof
    mkdir profwrap.out/foreign profwrap.out/empty
    touch profwrap.out/foreign/empty.prof
    echo mine | tee profwrap.out/{notes,symbols/notes,annotated/notes,annotated/cpu.prof,foreign/cpu.prof}
    find . | sort >"$BATS_TEST_TMPDIR/before"
    run -0 prof-report --prune 0
    assert_line "Removed 1 run and kept 1."
    assert_line --partial "1 of those may still be running"
    assert_equal "$(find . | sort | comm -3 - "$BATS_TEST_TMPDIR/before")" $'\t./profwrap.out/annotated/100.prof'
}

@test "empty, foreign, truncated, newer and huge files are refused by name, in little memory" {
    stored run 1
    local good=profwrap.out/run/100.prof
    touch empty.prof
    echo "some other tool's" >foreign.prof
    head -c -9 $good >truncated.prof
    for name in newer huge padded oversized; do
        cp $good $name.prof
    done
    poke newer.prof 8 '\x03'
    truncate -s 100G huge.prof
    truncate -s 8G padded.prof
    poke oversized.prof 24 '\xff\xff\xff\xff\xff\xff\xff\xff'
    mkfifo fifo.prof
    while read -r name message; do
        run -2 /usr/bin/time -f %M -o peak prof-report "$name.prof"
        assert_output --regexp "^prof-report: $name.prof $message"
        assert [ "$(tail -1 peak)" -lt 64000 ]
    done <<'EOF'
empty is empty
foreign is not a profwrap profile
truncated is damaged \(it is truncated\)
newer has format version 3.*use a newer profwrap
huge is larger than the limit
padded is damaged \(there is data after its end\)
oversized is damaged \(it is truncated\)
fifo is not a regular file
EOF
}

@test "a damaged rank is left out whole, and hides no other" {
    describe job 4 <<<$'work calls=10\nthread\nwork calls=1'
    truncate -s -20 profwrap.out/job/101.prof
    # The last node's parent: the first thread's tree is still sound.
    poke profwrap.out/job/102.prof $(($(stat -c %s profwrap.out/job/102.prof) - 16 - 16 - 80 - 56)) '\x09'
    assert_calls work=22
    run -0 prose
    assert_line --partial "Left out: profwrap.out/job/101.prof is damaged (it is truncated)"
    assert_line --partial "Left out: profwrap.out/job/102.prof is damaged (bad call tree)"
    assert_line --partial "Missing from this job of 4: ranks 1-2,"
}

@test "a newest run that is damaged is an error, not a reason to show an older one" {
    stored old 1
    stored new 2
    truncate -s 0 profwrap.out/new/100.prof
    run -2 prof-report
    assert_output --partial "profwrap.out/new/100.prof is empty"
}

@test "chunks of unknown kinds are skipped" {
    stored run 3
    local file=profwrap.out/run/100.prof size
    size=$(stat -c %s $file)
    truncate -s +24 $file
    poke $file $((size - 16)) '\xe7\x03\0\0\0\0\0\0\x05\0\0\0\0\0\0\0hello'
    assert_calls work=3
}

@test "paths nested past the limit are folded, and no call is lost" {
    awk 'BEGIN { for (i = 1; i <= 20005; i++) print "+region:" i, "self=1" }' | describe run
    run -0 prose --view tree --limit 1
    assert_line --partial "20.0 s measured"
    assert_line --partial "The cap on call paths was reached"
    assert_calls 20005=1
}
