#!/usr/bin/env bats
# A process that hangs keeps its profile fresh, and cannot tell that it was woken for that.

load ../helpers
load ../runtime

@test "a process that is killed while it hangs has saved its work, and shows where it waited" {
    build gcc hangs.c -pthread
    local -A pids
    for way in pthread_{join,mutex_lock,cond_wait} read scanf waitpid poll sleep pause accept \
        recv futex fwrite fputs; do
        PROFWRAP_OUTPUT=$way ./app "$way" 3>&- &
        pids[$way]=$!
    done
    # The first snapshot in a wait comes sooner than this. A file, unlike a run, is read as it is.
    shows_wait() {
        prof-report "$1"/*-*/0*.prof --format csv | awk -F, -v way="$1" \
            'index($1, way) == 1 && $3 > 1.2 { found = 1 } END { exit !found }'
    }
    for way in "${!pids[@]}"; do
        eventually shows_wait "$way" || stale+=" $way"
        kill -KILL "${pids[$way]}"
    done
    assert_equal "${stale-}" ""
    for way in "${!pids[@]}"; do
        run prof-report "$way" --format csv
        assert_line --regexp '^work,1,'
        assert_output --regexp '[Pp]artial'
    done
}

@test "a long wait ends as in the plain program: not early, with the same result and errno" {
    gcc -O2 -pthread "$FIXTURES/runtime/hangs.c" -o plain
    build gcc hangs.c -pthread -static
    mv app static
    build gcc hangs.c -pthread
    ways=(usleep nanosleep poll epoll_wait select pselect sigtimedwait sem_timedwait after-jump
        recv futex)
    for way in "${ways[@]}"; do
        for program in plain app static; do
            timeout 60 "./$program" "$way" 1900 >"$way.$program" 3>&- &
        done
    done
    wait
    for way in "${ways[@]}"; do
        assert [ -s "$way.plain" ]
        assert_equal "$way: $(cat "$way.app")" "$way: $(cat "$way.plain")"
        assert_equal "$way: $(cat "$way.static")" "$way: $(cat "$way.plain")"
    done
}

@test "a signal that arrives during such a snapshot still ends the wait" {
    build gcc hangs.c -pthread
    # The first two calls start the timers; the rest come from the alarm's handler.
    for way in pause read; do
        run -0 timeout 60 strace -o /dev/null -e inject=timer_settime:signal=USR1:when=3+ ./app $way
        assert_output "-1, Interrupted system call"
    done
}

@test "a server is read as it is now, its idle sockets are waits, and --prune spares it" {
    build gcc hangs.c -pthread
    local -A pids
    for way in accept recv recv-timeout write; do
        PROFWRAP_OUTPUT=$way ./app $way 3>&- &
        pids[$way]=$!
    done
    shows() {
        prof-report "$1" --format csv 2>&1 | grep -E "$2"
    }
    # With a timeout, or part of its bytes written, it is not woken; but it saved its work before.
    for way in "${!pids[@]}"; do
        eventually shows "$way" '^work,1,' || wrong+=" $way"
        shows "$way" 'Still running.* old' || wrong+=" $way:notice"
        prof-report --prune 0 "$way" | grep 'Removed 0' || wrong+=" $way:pruned"
    done
    eventually shows accept '^accept,1,.*,wait,' || wrong+=" accept:kind"
    eventually shows recv '^recv \(idle\),1,.*,wait,' || wrong+=" recv:kind"
    # Of its own accord, it would write less and less often.
    wall() {
        prof-report recv --format json | jq .run.wall_seconds
    }
    is_refreshed() {
        [ "$({ wall && wall && wall && wall; } | uniq | wc -l)" = 4 ]
    }
    eventually is_refreshed || wrong+=" recv:stale"
    kill -KILL "${pids[@]}"
    wait
    assert_equal "${wrong-}" ""
    run -0 prof-report --prune 0 recv
    assert_output "Removed 1 run and kept 0."
}
