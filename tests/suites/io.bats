#!/usr/bin/env bats
# I/O and waits in the built-in profiler.

load ../helpers
load ../tables

# assert_files ROW...: rows of file,bytes_read,bytes_written, for files in this folder.
assert_files() {
    assert_rows io 1,4,5 "${@/#/$PWD/}"
}

# seconds FUNCTION COLUMN: from the functions view.
seconds() {
    rows functions "1,$2" | awk -F, -v name="$1" '$1 == name { print $2 }'
}

assert_at_least() {
    awk "BEGIN { exit !(${1:-0} >= $2) }" || fail "$1 is less than $2"
}

@test "POSIX and stdio calls have exact counts and bytes, and results and errno are untouched" {
    gcc -O2 "$FIXTURES/io/files.c" -o plain
    ./plain >expected
    for flags in '' '-D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64' -static --embed; do
        # shellcheck disable=SC2086
        if [ "$flags" = --embed ]; then
            prof-wrap --embed gcc -O2 "$FIXTURES/io/files.c" -o files
        else
            prof-wrap gcc -O2 $flags "$FIXTURES/io/files.c" -o files
        fi
        ./files >printed
        diff expected printed
        assert_files posix.dat,15,527 other.dat,0,9 stream.txt,25016,25016 inline.txt,11000,11000 \
            "printed,0,$(wc -c <printed)"
        assert_line '(pipes),6,6'
        assert_line '(no open file),0,0'
        assert_equal "${#lines[@]}" 7
        assert_rows io 1,2,7,9 "$PWD/posix.dat,14,3,7"
        assert_calls open=3 write=8 read=3 pread=1 fopen=5 fprintf=3000 fscanf=3001 putc=10000 \
            getc=10002 fgets=1 fread=1 fclose=4
        assert_rows callers:fopen 1,2 streams,3 inline_streams,2
    done
}

@test "scanf and fread are charged all that they read, however many buffers that takes" {
    printf '%04106d %040000d%9000s%020000d' 1 2 '' 3 | tee plain mapped records >unbuffered
    for flags in -O2 -static; do
        prof-wrap gcc "$flags" "$FIXTURES/io/scans.c" -o scans
        run -0 ./scans < <(cat plain)
        assert_output ''
        assert_files plain,73107,0 mapped,73107,0 unbuffered,73107,0 records,73107,0
        assert_line '(standard input),73107,0'
    done
    timeout 900 ./scans < <(cat plain && head -c 2200000000 /dev/zero)
    assert_rows io 1,4 '(standard input),2200073107'
}

@test "the files add up to the run's I/O, with the calls that open nothing" {
    echo '#include <stdio.h>
        #include <unistd.h>
        int main(void) {
            for (int i = 0; i < 100; i++) access("no", R_OK), fopen("no", "r"), fflush(NULL);
            return fclose(fopen("some", "w"));
        }' >none.c
    prof-wrap gcc none.c -o none
    ./none
    assert_rows io 1,2 '(no open file),300' "$PWD/some,2"
    # A file's time includes any wait for a processor within its calls.
    # shellcheck disable=SC2016
    run -0 jq -e '(([.tables.files[].seconds] | add) - .run.io_seconds) as $more |
        $more > -1e-7 and $more < .run.preempted_seconds + 1e-7' \
        < <(prof-report --view io --format json)
}

@test "buffered calls on one stream go to the right caller: threads, tail calls and recursion" {
    echo '#include <pthread.h>
        #include <stdio.h>
        __attribute__((noipa)) void last(void) { putc(1, stdout); }
        __attribute__((noipa)) void deep(int n) { if (n) deep(n - 1), putc(2, stdout), putc(3, stdout); }
        void *both(void *unused) { for (int i = 0; i < 20000; i++) last(), deep(2); return 0; }
        int main(void) { pthread_t t; pthread_create(&t, 0, both, 0); both(0); pthread_join(t, 0); }' \
        >bytes.c
    prof-wrap gcc -O2 -pthread bytes.c -o bytes
    PROFWRAP_MODE=paths ./bytes >out
    assert_rows callers:putc 1,2 last,40000 deep,160000
    assert_rows io 1,2,5 "$PWD/out,200000,200000"
    run -0 prof-report --view io --thread 1 --format csv
    assert_line --regexp '/out,200000,[0-9.]+,0,200000,,'
    assert_line --partial 'those of whole processes: --thread does not divide them'
}

@test "C++ streams and Fortran I/O are seen, also what is flushed as the program ends" {
    prof-wrap g++ -O2 "$FIXTURES/io/streams.cc" -o streams
    assert_equal "$(./streams)" 5000
    assert_files cxx.txt,50000,50000
    assert_line '(standard output),0,5'
    assert_calls fclose=2

    prof-wrap gfortran -O2 "$FIXTURES/io/records.f90" -o records
    ./records
    assert_files field.bin,800000,800000 log.txt,0,100
}

@test "a function that seldom blocks is charged its waits; a free lock is not recorded" {
    prof-wrap gcc -O2 -pthread "$FIXTURES/io/waits.c" -o waits
    ./waits
    assert_calls seldom_blocks=200000 usleep=4 poll=1 'pthread_mutex_lock (contended)=1' \
        pthread_join=2 sem_wait=2 pthread_cond_timedwait=1 wait=1 clean_up=1
    assert_at_least "$(seconds seldom_blocks 4)" 0.19
    assert_at_least "$(seconds poll 3)" 0.29
    assert_rows callers:usleep 1,2 seldom_blocks,4
    # The forked child's 5 bytes, and its parent's 6 only once.
    assert_rows io 1,5 '(pipes),11'
}

@test "with more files than the table holds, sums stay exact and the costly file keeps its row" {
    prof-wrap gcc -O2 "$FIXTURES/io/many.c" -o many
    ./many 12000
    assert_files costly,0,7
    assert_equal "${#lines[@]}" 4098
    assert_equal "$(awk -F, '{ sum += $3 } END { print sum }' <<<"$output")" 12007
    run prof-report --view io --width 0
    assert_output --partial 'summed as (other files)'
}

@test "a file has one row however its path is spelled, and /proc is asked about few of many" {
    mkdir real other && ln -s real link && ln -s real/one alias
    echo '#include <fcntl.h>
        #include <unistd.h>
        int main(int argc, char **argv) {
            while (*++argv) {
                int fd = chdir(*argv) ? creat(*argv, 0600) : -1;
                if (fd >= 0) write(fd, "x", 1), close(fd);
            }
        }' >paths.c
    prof-wrap gcc paths.c -o paths
    strace -o calls -e readlinkat ./paths real/one ./real//one "$PWD/real/one" link/one alias \
        other/../real/one real/{1..600} link/600 real one ../other one
    assert_files real/one,0,7 real/600,0,2 other/one,0,1
    assert_equal "${#lines[@]}" 602
    assert [ "$(grep -c /fd/ calls)" -lt 300 ]
}

@test "file names stay text, and a very long one keeps its end" {
    echo '#include <stdio.h>
        int main(int argc, char **argv) {
            while (*++argv) fputs("ab", fopen(*argv, "w"));
        }' >names.c
    prof-wrap gcc names.c -o names
    local deep
    deep=$(printf '%0200d/' 1 2 3 4 5 6)
    mkdir -p "$deep"
    ./names $'a,"b"\n\e[0m\xff' "${deep}end"
    run prof-report --view io --format csv
    assert_line --partial 'a,""b""\n\x1b[0m\xff"'
    assert_line --regexp '^\.\.\.0.*6/end,2,'
}

@test "a program may have functions of its own with the names that are interposed" {
    echo 'int getline(char *line, int size) { line[0] = 0; return size; }
        int sleep(double seconds) { return seconds * 4; }' >own.c
    echo 'int getline(char *, int), sleep(double);
        int main(void) { char line[1]; return getline(line, 5) + sleep(0.5); }' >main.c
    gcc -std=c99 -fPIC -c own.c
    ar rc libown.a own.o
    gcc -shared own.o -o libown.so
    for how in 'gcc own.o' 'gcc libown.a' 'gcc ./libown.so' '--embed gcc own.o' \
        '--embed gcc libown.a' 'gcc -static libown.a' 'gcc -static-pie own.o'; do
        # shellcheck disable=SC2086
        prof-wrap ${how% *} -std=c99 main.c "${how##* }" -o own
        run -7 ./own
    done
    prof-wrap --embed gcc -std=c99 main.c ./libown.so -o own
    run -7 ./own
    # An adapted Makefile has our flags before its libraries.
    for library in libown.a '-Wl,--as-needed ./libown.so'; do
        # shellcheck disable=SC2016
        printf 'own: main.c\n\t$(CC) -std=c99 $(CFLAGS) $(LDFLAGS) main.c %s -o $@\n' \
            "$library" >Makefile
        prof-adapt --apply Makefile
        make -B
        run -7 ./own
        prof-check ./own
        prof-adapt --revert Makefile
    done
}

@test "in a static program the project's own --wrap keeps its meaning, and other calls are counted" {
    echo '#include <unistd.h>
        int main(void) { return close(77) + write(1, "", 0); }' >main.c
    echo 'int __real_close(int); int __wrap_close(int fd) { return __real_close(fd) + 8; }' >own.c
    gcc -c own.c
    ar rc libown.a own.o
    for how in '-static own.o' '-static libown.a' '-static -fuse-ld=gold libown.a' \
        '-static-pie -fuse-ld=lld -Wl,--gc-sections libown.a'; do
        # shellcheck disable=SC2086
        prof-wrap gcc main.c $how -Wl,--wrap=close -o own
        run -7 ./own
        assert_calls write=1
    done
}

@test "a stand-in for a GPU's runtime has its driver requests timed, and no others" {
    cat >hip.c <<'EOF'
#include <sys/ioctl.h>
int hipDeviceSynchronize(void) { return ioctl(-1, _IOWR('K', 0x0c, long), 0) != -1; }
int unread(int fd) { int count = -1; ioctl(fd, FIONREAD, &count); return count; }
EOF
    echo 'int hipDeviceSynchronize(void), unread(int);
          int main(void) { return hipDeviceSynchronize() || unread(0) != 4; }' >app.c
    gcc -shared -fPIC hip.c -o libhip.so
    prof-wrap gcc app.c ./libhip.so -o app
    echo abc >input
    ./app <input
    assert_calls 'ioctl (device)=1'
}
