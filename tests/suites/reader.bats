#!/usr/bin/env bats
# How a stored run becomes call paths, times, counts and errors.

load ../helpers
load ../report

@test "libraries, the kernel and sleep have rows, and pre-empted time and the profiler's have none" {
    describe run <<'EOF'
main self=10 samples=10 blocked=7 preempted=50
 lib:pow library=/lib/libm.so.6 self=30 samples=30
 lib:qsort self=2 samples=2
  untimed:leaf calls=9 self=8 samples=8
   profiler: self=5 samples=5
 work self=20 samples=20 system=40 faults=30000
  lib: library=libblas.so.3 self=4 samples=4 system=6
EOF
    run named function,calls,self_seconds,total_seconds,kind,cpu_seconds,library
    assert_output "(page faults),,0.04,0.04,kernel,0.04,
pow,,0.03,0.03,library,0.03,libm.so.6
work,1,0.02,0.07,function,0.02,
main,1,0.01,0.127,function,0.01,
leaf,9,0.008,0.008,function,0.008,
(blocked),,0.007,0.007,wait,0,
(kernel),,0.006,0.006,kernel,0.006,
(libblas.so.3),,0.004,0.01,library,0.004,libblas.so.3
qsort,,0.002,0.01,library,0.002,libc.so.6"
    assert_equal "$(prof-report --format json | jq .run.compute_seconds)" 0.12
}

@test "a thread that spins in OpenMP's library waits, and one that is in no function is idle" {
    describe run <<'EOF'
main
 lib:GOMP_barrier library=libgomp.so.1 self=30 samples=30
 lib:omp_get_wtime library=libgomp.so.1 self=1 samples=1
thread
lib: library=libgomp.so.1 self=8 samples=8 blocked=12
 work self=10
EOF
    run named function,total_seconds,depth --view tree --with-idle
    assert_output "main,0.031,1
GOMP_barrier,0.03,2
(spinning),0.03,3
omp_get_wtime,0.001,2
(idle),0.02,1
work,0.01,1"
}

@test "a bare counter's calls are divided among the paths of the stacks, and add up" {
    describe run <<'EOF'
main
 plain:leaf calls=1001 self=10 samples=10
 plain:work calls=7
  plain:leaf self=30 samples=30
 walk
  plain:leaf calls=5 self=1 samples=1
EOF
    run named function,calls,calls_estimated --view tree
    assert_output "main,1,false
work,7,true
leaf,751,true
leaf,250,true
walk,1,false
leaf,5,false"
    run named function,calls,self_seconds,calls_estimated
    assert_line leaf,1006,0.041,false
}

@test "a stack with a gap has its time, but takes calls only if nothing else tells their caller" {
    describe run <<'EOF'
main
 plain:leaf calls=1000 self=10 samples=10
 plain:leaf gap=1 self=1 samples=1
 plain:walk gap=1 calls=7 self=2 samples=2
EOF
    run named function,calls,self_seconds,depth --view tree
    assert_line leaf,1000,0.01,2
    assert_line --regexp '^leaf,0?,0.001,3$'
    assert_line --regexp '^walk,7,'
}

@test "counted calls go on as they began, if that explains their number" {
    describe run <<'EOF'
main
 untimed:work calls=10
  untimed:leaf calls=20
 untimed:walk calls=10
  untimed:leaf calls=10
 plain:work calls=900
 plain:walk calls=200
  plain:leaf calls=2000 self=1 samples=1
EOF
    run named function,calls,depth --view tree
    assert_output $'main,1,1\nwalk,210,2\nleaf,210,3\nwork,910,2\nleaf,1820,3'
}

@test "a function has the same count whether or not its counted calls are given paths" {
    cat >many.c <<'EOF'
#include <unistd.h>
volatile int sum;
__attribute__((noinline)) void leaf(void) { sum++; }
__attribute__((noinline)) void twig(void) { leaf(); leaf(); }
#define SLOW(name) __attribute__((noinline)) void name(void) { twig(); leaf(); usleep(1); }
SLOW(one) SLOW(two) SLOW(three)
int main(void)
{
    for (int i = 0; i < 100000; i++)
        twig();
    one(); two(); two(); three();
}
EOF
    prof-wrap -q cc -O1 many.c -o many
    ./many
    run named function,calls
    assert_line leaf,200012
    assert_line twig,100004
    named function,calls --view tree >paths
    run awk -F, '{ n[$1] += $2 } END { print n["leaf"], n["twig"] }' paths
    assert_output "200012 100004"
}

@test "a function without hooks or a counter has no count" {
    describe plain <<<$'plain:main self=1 samples=1\n plain:work self=3 samples=3'
    run named function,calls,self_seconds,kind plain
    assert_output $'work,,0.003,function\nmain,,0.001,function'
}

@test "what remains of a timed parent has an error, and a time that the clock measured has none" {
    describe run <<'EOF'
main self=20 samples=10
 untimed:leaf calls=100 self=180 samples=90
 work self=50 samples=50
EOF
    run named function,error_seconds
    assert_output $'leaf,0.006\nwork,0\nmain,0.006'
}

@test "inlined functions have rows, but not the system's, and one that is also called has one" {
    local compiler
    for compiler in g++ 'clang++ -fdebug-info-for-profiling'; do
        $compiler -O2 -g1 "$FIXTURES/report/inlining.cc" -o program
        # at LABEL: the address of the label within main.
        at() {
            objdump --disassemble=main --show-all-symbols program | grep -m1 -oP "^\w+(?= <$1_)" |
                sed 's/^/0x/'
        }
        "$PROFWRAP_BUILD_DIR/tests/tools/make-profile" profwrap.out/run program <<EOF
plain:main at=$(at in_helper) self=40 samples=40
plain:main at=$(at in_middle) self=30 samples=30
plain:main at=$(at in_left) self=20 samples=20
plain:main at=$(at in_right) self=10 samples=10
plain:main at=$(at in_visitor) self=5 samples=5
_ZL6helperi calls=3 self=2
EOF
        run named function,calls,total_seconds,depth --view tree
        output=$(sed -E 's/\([^,]*//' <<<"$output")
        assert_output "main,,0.105,1
middle,,0.07,2
helper,,0.04,3
left,,0.02,2
right,,0.01,2
Visitor::operator,,0.005,2
helper,3,0.002,1"
        run named function,calls,self_seconds,kind,also_inlined
        assert_line --index 0 'helper(int),3,0.042,function,true'
        assert_line --index 1 --regexp '^middle(\(\))?,,0.03,inlined,false$'
    done
}

@test "an unknown kind of node or metric is shown by its name" {
    describe run <<'EOF'
main self=10 samples=10 #flushes=3 @cycles=1000
 other:copy kind=gpu calls=2 self=5 #flushes=4
 untimed:leaf self=30 samples=30
EOF
    run named function,calls,self_seconds,kind
    assert_line copy,2,0.005,gpu
    run named function,flushes
    assert_line main,3
    assert_line copy,4
    run named function,cycles
    assert_line main,250
    assert_line leaf,750
}

@test "records that are larger or smaller than today's are read" {
    describe run <<<$'process wall=9\nmain self=4\n work calls=3 self=5 samples=1'
    local expected change
    expected=$(columns 1-4)
    cp profwrap.out/run/100.prof original
    for change in 16 -8; do
        # Adds bytes to every record, or takes the last 8 from those of threads and nodes.
        CHANGE=$change perl -0777 -ne 'print substr $_, 0, 16, "";
            while (length) {
                my ($kind, $old, $size) = unpack "VVQ<", substr $_, 0, 16, "";
                my $data = substr substr($_, 0, ($size + 7) & ~7, ""), 0, $size;
                my $new = $old && ($ENV{CHANGE} > 0 || $kind =~ /^(5|11)$/) ? $old + $ENV{CHANGE} : $old;
                my $count = $kind =~ /^1[123]$/ ? $size / $old : 1;
                $data = join("", map { pack "a$new", substr $data, $_ * $old, $old } 0 .. $count - 1)
                    . substr $data, $count * $old;
                print pack "VVQ<a*x!8", $kind, $new, length $data, $data;
            }' original >profwrap.out/run/100.prof
        refute cmp -s original profwrap.out/run/100.prof
        assert_equal "$(columns 1-4)" "$expected"
    done
}

@test "runs that release 0.1 recorded have the figures that it reported" {
    tar -xzf "$FIXTURES/report/version-1/figures.tar.gz"
    # in_order_of FILE: the columns that this CSV has, from standard input, with the rows sorted.
    in_order_of() {
        awk -F, 'NR == FNR { if (NR == 1) count = split($0, wanted); next }
            FNR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
            /^.outside functions/ && column["calls"] { $column["calls"] = "" }
            { for (i = 1; i <= count; i++) printf "%s,", $column[wanted[i]]; print "" }' "$1" - | sort
    }
    local file name view
    for file in *.csv; do
        IFS=. read -r name view _ <<<"$file"
        diff <(in_order_of "$file" < <(cat "$file")) \
            <(prof-report "$name" --with-idle --view "$view" --format csv | in_order_of "$file")
    done
    assert_equal "$(prof-report job --format trace | grep -c '"name":"sweep"')" 20
}
