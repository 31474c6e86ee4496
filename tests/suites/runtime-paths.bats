#!/usr/bin/env bats
# The built-in profiler counts each call path exactly, however control gets there.

load ../helpers
load ../runtime

@test "the program cases pass" {
    "$TESTS/cases/run" programs
}

@test "the program cases count the same when linked statically" {
    for name in crash.c exceptions.cc fork-exec.c longjmp.c own-malloc.c threads.c; do
        source=$TESTS/cases/programs/$name
        prof-wrap -q "$([[ $name = *.cc ]] && echo g++ || echo gcc)" -O2 -static "$source" -o app
        run ./app
        read -ra calls < <(sed -n 's|^// calls: ||p' "$source")
        assert_calls "${calls[@]}"
    done
}

@test "random calls, tail calls and long jumps land on the paths that the program counts itself" {
    for way in "gcc" "gcc -O0" "gcc -Os -no-pie" "gcc -fno-plt -fcf-protection" "clang"; do
        read -ra words <<<"$way"
        build "${words[0]}" random_calls.c "${words[@]:1}"
        for seed in 1 2 3; do
            PROFWRAP_MODE=paths ./app $seed | sort >want
            assert [ "$(wc -l <want)" -gt 200 ]
            call_paths | awk 'NF == 3 && $1 ~ /;f[0-7]$/ && $2 { print $1, $2 }' | sort >got
            diff want got || fail "with $way and seed $seed"
        done
    done
}

@test "tail calls through the PLT of a shared library keep their caller" {
    prof-wrap -q gcc -O2 -fPIC -shared "$FIXTURES/runtime/random_calls.c" -o libcalls.so
    gcc -o app -L. -lcalls -Wl,-rpath,"$PWD"
    PROFWRAP_MODE=paths ./app 4 | sort >want
    call_paths | awk 'NF == 3 && $1 ~ /;f[0-7]$/ && $2 { print $1, $2 }' | sort | diff want -
}

@test "a tail call into the C library keeps its callbacks and waits" {
    build gcc tail_calls.c
    ./app
    assert_paths "main;order 100" "main;order;qsort;compare 100" "main;nap 100" "main;nap;usleep 100"
}

@test "a catch ends the calls that the exception left" {
    for way in "g++" "g++ -static-libstdc++" "clang++"; do
        read -ra words <<<"$way"
        build "${words[0]}" unwinding.cc "${words[@]:1}"
        ./app
        assert_paths "main;middle();thrower() 101" "main;roomy() 100"
        assert_near "the time of what threw, with $way" "$(function_value 'middle()' total_seconds)" 0 0.15
    done
}

@test "coroutines appear beneath whoever resumes them, and handlers beneath what they interrupt" {
    for compiler in gcc clang; do
        build $compiler stacks.c
        PROFWRAP_MODE=paths ./app
        assert_paths "main;resume 2002" "main;resume;work 2002" "main;resume;coroutine 2" \
            "main;resume;coroutine;work 2000" "main;resume;coroutine;yield 2000" \
            "main;raise;handler;work 1001"
    done
}

@test "calls by a signal handler are exact, even when it interrupts the recorder" {
    build gcc handlers.c
    ticks=$(./app)
    assert [ "$ticks" -gt 100 ]
    assert_calls on_tick="$ticks" in_handler="$ticks" work=1000 jump=10000000 leaf=10001000
}

@test "so they are on a signal stack that lies above the caller's, and when the handler exits" {
    build gcc interrupted.c -mno-red-zone
    for mode in default paths; do
        handled=$(PROFWRAP_MODE=$mode ./app)
        assert_calls in_handler="$handled" farewell=1
        assert_paths "main;take_signals;after_signal 2"
    done
    for step in 10 60 120 400; do
        ./app $step
        assert_calls in_handler=1 farewell=1
    done
}

@test "reused contexts, lost mutexes and unloaded libraries do not trip the runtime up" {
    echo 'long atol(const char *); long jump(const char *text) { return atol(text); }
        long call_back(long (*function)(const char *)) { return function("") + 1; }' >lib.c
    gcc -O2 -fPIC -shared lib.c -o plain.so
    prof-wrap -q gcc -O2 -fPIC -shared lib.c -o instrumented.so
    build gcc leftovers.c -pthread
    for way in resume-again share-stack lose-mutex unload-after-tail-call reload-plain-library; do
        timeout 60 ./app $way || fail "$way ended with status $?"
        assert_calls work=3
    done
}

build_plugins() {
    for name in alpha omega; do
        prof-wrap -q gcc -O2 -fPIC -shared -DNAME=$name "$FIXTURES/runtime/plugin.c" -o $name.so
    done
}

@test "libraries loaded in turn at one address are told apart, even if deleted" {
    build_plugins
    build gcc host.c
    ./app ./alpha.so ./omega.so ./alpha.so ./alpha.so -
    assert_calls alpha=300 omega=100
}

@test "an instrumented library is profiled under a plain program" {
    build_plugins
    gcc "$FIXTURES/runtime/host.c" -o plain
    ./plain ./alpha.so ./omega.so
    assert_paths "main;entry;alpha 100" "main;entry;omega 100"
}

@test "an ifunc's resolver does no harm" {
    for flag in -pie -static -static-pie; do
        build gcc resolver.c $flag
        ./app
        assert_calls work=10
    done
}

@test "pthreads and OpenMP together are counted for each thread" {
    build gcc threads.c -fopenmp
    ./app mixed
    assert_calls work=6000 team=3
    for thread in 1 2 3 4 5 6; do
        run prof-report --thread $thread --format csv
        assert_line --regexp '^work,1000,'
    done
}

@test "spinning at the end of a parallel region is not the function's own time" {
    build gcc threads.c -fopenmp
    OMP_WAIT_POLICY=active ./app uneven
    assert_near "uneven's own time" "$(function_value uneven self_seconds)" 0 0.1
    run call_paths
    assert_line --regexp '^main;uneven;.*\(spinning\)'
}

@test "thousands of threads share trees, and every call still counts" {
    build gcc threads.c -fopenmp
    ./app many
    assert_calls once=3000 work=3000
    assert [ "$(prof-report --view threads --format csv | wc -l)" -le 1026 ]
}

@test "a signal that meets a thread as it starts has its handler counted" {
    build gcc threads.c -fopenmp
    ./app signalled
    assert_calls on_signal=300
}

@test "threads can be cancelled, and sampling goes on afterwards" {
    build gcc threads.c -fopenmp
    ./app cancel
    assert_seconds tiny total_seconds 0.15
}

@test "vector arguments survive a thread's first hook" {
    build gcc threads.c -fopenmp -march=native -Wno-psabi
    run ./app vectors
    assert_output "2 4 6 8"
}

@test "the hooks' slow paths touch no vector register, and call nothing of libc that may" {
    cd "$PROFWRAP_BUILD_DIR/src/runtime"
    objects=(base/{arena,system_call,vectors}.o
        record/{counters,frames,functions,metrics,recorder,table,tail_calls,trace,tree,usage}.o)
    run -0 nm -u "${objects[@]}"
    refute_line --regexp ' (mem|str)[a-z]*$'
    assert_equal "$(objdump -d "${objects[@]}" | grep -c '%[xyz]mm')" 0
}

@test "past the cap on call paths, functions keep their counts and the report says so" {
    build gcc random_calls.c
    want=$(PROFWRAP_MODE=paths PROFWRAP_MAX_PATHS=20 ./app 1 | awk '/f7 / { sum += $2 } END { print sum }')
    assert_calls f7="$want"
    assert [ "$(call_paths | grep -cE '^[^ ]*f[0-7] ')" -lt 35 ]
    run prof-report
    assert_output --regexp 'cap|fold'
}

@test "calls nested past the limit are still counted" {
    build gcc deep.c -pthread
    ./app
    assert_calls descend=1000000
    assert_paths "run;after 1"
}
