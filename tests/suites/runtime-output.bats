#!/usr/bin/env bats
# However a program ends and wherever it writes, it behaves like the plain one and loses nothing.

load ../helpers
load ../runtime

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export XDG_CACHE_HOME=$BATS_FILE_TMPDIR/cache
    gcc -O2 "$FIXTURES/runtime/endings.c" -o plain
    build gcc endings.c -static
    mv app static
    build gcc endings.c
}

setup() {
    enter_scratch
    cp "$BATS_FILE_TMPDIR/app" .
    ulimit -c 0
}

@test "every ending gives the plain program's output and status, and a profile" {
    for ending in abort abort-handled interrupt one-shot raised-again overflow _exit quick_exit \
        handlers sigwait exec execveat raw-exit io-possible power-failure real-time; do
        run "$BATS_FILE_TMPDIR/plain" $ending
        want="$ending $status $output"
        for program in app static; do
            rm -rf profwrap.out
            run "$BATS_FILE_TMPDIR/$program" $ending
            assert_equal "$ending $status $output" "$want"
            assert_calls work=1000
        done
    done
}

@test "a process killed outright leaves a profile marked as partial, busy or waiting" {
    # A file, unlike a run, is read without asking for a snapshot.
    has_saved_work() {
        prof-report profwrap.out/*/*.prof --format csv | grep ^work,1000,
    }
    for ending in spin pause; do
        rm -rf profwrap.out
        ./app $ending 3>&- &
        eventually has_saved_work || true
        kill -KILL $!
        wait $! || true
        assert_calls work=1000
        run prof-report
        assert_output --regexp '[Pp]artial'
    done
}

@test "losing the processor between the first readings of two clocks stretches no time" {
    # The second call reads the clock that gives the rate of the processor's ticks.
    strace -o /dev/null -e trace=clock_gettime -e inject=clock_gettime:delay_exit=1s:when=2 ./app sigwait
    assert_seconds main total_seconds 0.04
    assert_near "the time of main" "$(function_value main total_seconds)" 0 0.5
}

@test "a profile stays readable after a rebuild, and a stripped twin does not spoil it" {
    strip -o twin app
    ./twin
    ./app
    assert_calls work=1000
    ./twin
    assert_calls work=1000
    PROFWRAP_OUTPUT=elsewhere/deeper ./app
    build gcc resolver.c
    run prof-report elsewhere/deeper --format csv
    assert_line --regexp '^work,1000,'
}

@test "a program without a build id keeps its names" {
    build gcc endings.c -Wl,--build-id=none
    ./app
    rm app
    assert_calls work=1000
}

@test "the output folder holds no code and no environment" {
    SECRET_OF_THE_TEST=hunter2 ./app
    run grep -r hunter2 profwrap.out
    assert_failure 1
    run readelf -SW profwrap.out/symbols/*
    assert_line --regexp '\.text +NOBITS'
}

@test "the place of the profile is told to a terminal only" {
    run ./app
    assert_output ""
    run script -qec ./app /dev/null
    assert_output --regexp "^profwrap: the profile is in $PWD/profwrap.out/app-[0-9]{8}-"
}

@test "with a folder that cannot be made, the program ends as usual and says so once" {
    touch profwrap.out
    run -4 ./app _exit
    assert_equal "${#lines[@]}" 1
    assert_output --partial "the profile was lost: cannot write to $PWD/profwrap.out"
}

@test "with no room for the file, the same holds and nothing is left half written" {
    run -4 bash -c 'ulimit -f 0; exec ./app _exit'
    assert_equal "${#lines[@]}" 1
    assert_output --partial "the profile was lost"
    assert_equal "$(find profwrap.out -type f)" ""
    run -4 strace -o /dev/null -e inject=pwrite64:error=ENOSPC ./app _exit
    assert_output --partial "No space left on device"
}

@test "a folder that vanishes during the run is made again, with its symbols" {
    ./app vanish
    assert_calls work=1000
}

@test "if the program's own folder is gone, it still runs" {
    mkdir gone
    run -4 bash -c "cd gone && rmdir ../gone && exec '$PWD/app' _exit"
    assert_output --partial "the profile was lost"
}

@test "a thousand programs starting at once keep a thousand runs, and one copy of the symbols" {
    seq 1000 | xargs -P 1000 -n 1 ./app
    assert_equal "$(find profwrap.out -name '*.prof' -printf '%h\n' | sort -u | wc -l)" 1000
    assert_equal "$(find profwrap.out/symbols -type f | wc -l)" 1
    assert_calls work=1000
}

@test "a set-user-ID program ignores our variables" {
    if [ "$EUID" = 0 ]; then
        install -o nobody -m 4755 "$BATS_FILE_TMPDIR/static" app
    else
        # Only root can give a file away, so a stand-in tells libc what the kernel would.
        echo 'extern int __libc_enable_secure;
            static void secure(void) { __libc_enable_secure = 1; }
            __attribute__((section(".preinit_array"), used)) static void (*early)(void) = secure;' |
            gcc -x c -c - -o secure.o
        build gcc endings.c -static secure.o
    fi
    PROFWRAP_OUTPUT=$PWD/chosen PROFWRAP_MODE=nonsense run ./app
    assert_output ""
    assert [ ! -e chosen ]
    assert_calls work=1000
    assert_equal "$(find profwrap.out ! -user "$EUID")" ""
}

@test "programs that a program starts belong to its run, unless they are given an output folder" {
    ./app children
    assert_calls work=3000
    assert_equal "$(find profwrap.out -name '*.prof' -printf '%h\n' | sort -u | wc -l)" 1
    PROFWRAP_OUTPUT=own assert_calls work=1000
}

@test "a run that lacks a process is not complete" {
    ./app lost-child
    run -0 prof-report
    assert_output --regexp "Left no profile: process [0-9]+"
    assert_equal "$(prof-report --format json | jq .run.complete)" false
}

@test "what is written is as private as the umask at the start and the program's file" {
    modes() {
        find "$1" -printf '%m\n' | sort -u | xargs
    }
    (umask 027 && PROFWRAP_OUTPUT=masked ./app)
    assert_equal "$(modes masked)" "640 750"
    chmod 700 app
    (umask 0 && ./app)
    assert_equal "$(modes profwrap.out)" "600 700"
}

@test "a daemon keeps its profile, and users can share a sticky folder" {
    [ "$EUID" = 0 ] || skip "only root can become another user"
    (umask 077 && ./app daemon)
    assert_calls work=2000
    assert_equal "$(find profwrap.out -perm /077)" ""

    shared=$(mktemp -d)
    chmod 1777 "$shared"
    install "$BATS_FILE_TMPDIR/static" "$shared/first"
    build gcc names.c -static -std=c11 -D_POSIX_C_SOURCE=200809
    install app "$shared/second"
    PROFWRAP_OUTPUT=$shared setpriv --reuid=1234 --regid=1234 --clear-groups "$shared/first"
    PROFWRAP_OUTPUT=$shared setpriv --reuid=1235 --regid=1235 --clear-groups "$shared/second"
    rm "$shared/second"
    run prof-report "$shared" --format csv
    rm -r "$shared"
    assert_line --regexp '^on_exit,1,'
}

@test "a plug-in keeps its names though it is deleted at once, and dlmopen loses nothing unsaid" {
    echo 'void entry(void) {}' >plugin.c
    echo '#define _GNU_SOURCE
        #include <dlfcn.h>
        #include <unistd.h>
        int main(int argc, char **argv) {
            void *plugin = dlmopen(argc > 1 ? LM_ID_NEWLM : LM_ID_BASE, "./plugin.so", RTLD_NOW);
            ((void (*)(void))dlsym(plugin, "entry"))();
            return unlink("plugin.so");
        }' >host.c
    gcc host.c -o plain
    prof-wrap -q gcc host.c -o host
    for command in ./host ./plain "./plain apart" "./host apart"; do
        rm -rf profwrap.out
        prof-wrap -q gcc -shared -fPIC plugin.c -o plugin.so
        $command
        [ "$command" = "./host apart" ] || assert_calls entry=1
    done
    run -0 prof-report
    assert_output --partial dlmopen
}

@test "after chroot the profile goes on, and the new root is left alone" {
    mkdir jail
    run -0 unshare -r ./app jail
    assert_calls work=2000
    assert_equal "$(prof-report --format json | jq .run.complete)" true
    for way in fork system popen raw-exec; do
        run -0 unshare -r ./app jail-and-$way
        assert_output ""
        assert_equal "$way $(prof-report --format json | jq .run.complete)" "$way false"
    done
    assert_equal "$(ls -A jail)" ""
}
