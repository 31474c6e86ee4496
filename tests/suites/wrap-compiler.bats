#!/usr/bin/env bats
# prof-wrap as the prefix of one compiler call. tests/unit/compiler.c has the classification.
load ../helpers
load ../wrap

# stand_in NAME SCRIPT: a stand-in for a compiler that is not packaged.
stand_in() {
    mkdir -p bin
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
    PATH=$PWD/bin:$PATH
}

@test "compiles and links in one step, and says what to type next" {
    run -0 prof-wrap gcc -O2 app.c work.c -o app -lm
    assert_line "prof-wrap: ./app is instrumented: 2 of 2 source files"
    assert_line --partial "prof-report"
    assert_profiled
}

@test "prints nothing as the prefix in a Makefile" {
    usual_makefile
    run -0 make -s CC="prof-wrap gcc"
    assert_output ""
    assert_profiled
}

@test "--show prints a command that a shell runs to the same effect, and runs nothing" {
    mv work.c "it's \$work.c"
    run -0 prof-wrap --show gcc app.c "it's \$work.c" -o app -lm
    assert [ ! -e app ]
    sh -c "$output"
    assert_profiled
}

@test "queries and preprocessing give the compiler's own output" {
    local compiler arguments
    for compiler in gcc clang; do
        for arguments in --version -v -dumpmachine "-MM app.c" "-E app.c" "-c app.c -o"; do
            # shellcheck disable=SC2086
            assert_equal "$(prof-wrap $compiler $arguments 2>&1; echo $?)" \
                "$($compiler $arguments 2>&1; echo $?)"
        done
    done
}

@test "a source may come on standard input, after -x" {
    prof-wrap gcc -pipe -c -x c - -o work.o <work.c
    prof-wrap gcc work.o -x c - -o app -lm <app.c
    assert_profiled
}

@test "clang -Werror accepts every kind of input" {
    printf '.section .note.GNU-stack,"",%%progbits\n' | tee plain.s >cpp.S
    clang -E work.c -o work.i
    local source
    for source in plain.s cpp.S work.i; do
        run -0 prof-wrap clang -Werror -c "$source"
        assert_output ""
    done
    prof-wrap clang -Werror -Wall -MMD -c -- app.c
    assert_equal "$(<app.d)" "app.o: app.c"
    run -0 prof-wrap clang -Werror app.o plain.o cpp.o work.c -o app -lm
    assert_output --partial "(assembler)"
    assert_profiled
}

@test "assembling under -pipe leaves standard input alone" {
    echo .text >plain.s
    echo "not assembler" | prof-wrap gcc -pipe -c plain.s
}

@test "precompiled headers are made and used" {
    echo '#include <math.h>' >common.h
    prof-wrap gcc common.h
    echo '#error the precompiled header was not used' >common.h
    prof-wrap gcc -Werror -Winvalid-pch -include common.h app.c work.c -o app -lm
    assert_profiled

    echo '#include <math.h>' >other.h
    prof-wrap clang -Werror -x c-header other.h -o other.h.pch
    prof-wrap clang -Werror -include-pch other.h.pch app.c work.c -o app -lm
    assert_profiled
}

@test "LTO keeps the user's assembler options, beside objects with other marks" {
    prof-wrap gcc -O2 -flto -Wa,--noexecstack -c app.c
    prof-wrap --include work gcc -O2 -flto -Wa,--noexecstack -c work.c
    run -0 prof-wrap -q gcc app.o work.o -o app -lm
    assert_output ""
    assert_profiled
    prof-wrap clang -O2 -flto -fuse-ld=lld app.c work.c -o app -lm
    assert_profiled
}

@test "the runtime is linked whatever the linker and the order of libraries" {
    prof-wrap gcc -fPIE -c app.c work.c
    local options
    for options in "-lc -Wl,--as-needed" -fuse-ld=gold -fuse-ld=lld -static-pie -no-pie; do
        # shellcheck disable=SC2086
        prof-wrap gcc $options app.o work.o -o app -lm
        assert_profiled
        rm -r profwrap.out
    done
}

@test "-s in a response file or a -Wl list does not cost the names" {
    echo '-s -Wl,-O1,--strip-all -Xlinker -x -lm' >link.rsp
    prof-wrap gcc app.c work.c @link.rsp -o app
    assert_profiled
}

@test "a C99 inline function without an external definition still links" {
    echo 'inline int twice(int n) { return 2 * n; } int main(int n, char **v) { return twice(n) - 2; }' >inline.c
    prof-wrap gcc -O2 inline.c
    prof-wrap clang -O2 inline.c
}

@test "--exclude picks among the sources of one command" {
    local compiler
    for compiler in gcc clang; do
        run -0 prof-wrap --exclude 'work\.c$' $compiler -Werror app.c work.c -o app -lm
        assert_output --partial "1 of 2 source files; missing: work.c (excluded)"
    done
    prof-wrap --include '^work' gcc -c app.c work.c
    prof-check -q work.o
    assert_plain app.o
}

@test "a command that is split keeps its dependency file and gcov's files, and leaves no object" {
    local compiler
    for compiler in gcc clang; do
        mkdir $compiler
        $compiler -MMD app.c work.c -o $compiler/app.x -lm
        mv $compiler/app.d plain.d
        TMPDIR=$PWD prof-wrap -p gcov --exclude app $compiler -MMD app.c work.c -o $compiler/app.x -lm
        diff plain.d $compiler/app.d
        $compiler/app.x
        ls $compiler/*.gcno $compiler/*.gcda
        assert_equal "$(find . -name '*.o')" ""
    done
}

@test "a command that is split keeps the values of long options" {
    mkdir headers && echo '#define UNUSED' >headers/macros.h
    prof-wrap --exclude app gcc --include-directory-after headers --imacros macros.h app.c work.c -o app -lm
    prof-check -q app
    prof-wrap --exclude app clang -fdebug-compilation-dir /elsewhere app.c work.c -o app -lm
    grep -qa /elsewhere app
}

@test "folders above the project do not match --exclude" {
    prof-wrap --exclude '/work/' gcc "$PWD/app.c" "$PWD/work.c" -o app -lm
    assert_profiled
}

@test "a link with nothing instrumented fails" {
    gcc -c app.c work.c
    run -1 prof-wrap gcc app.o work.o -o app -lm
    assert_output --partial "nothing will be recorded"
}

@test "freestanding and foreign code is left alone, and named" {
    echo 'void _start(void) { for (;;); }' >bare.c
    run -1 prof-wrap gcc -ffreestanding -nostdlib -static bare.c -o bare
    assert_output --partial "gcc was left alone: it is told to do without the C library"
    assert [ -x bare ]
    run -0 prof-wrap --show clang --target=riscv32-none-elf -c bare.c
    assert_line --partial "another processor"
    assert_line "clang --target=riscv32-none-elf -c bare.c"
}

@test "a stand-in compiler without the fast hooks gets the portable ones" {
    # shellcheck disable=SC2016
    stand_in gcc-7 'case "$*" in *-minstrument-return*) exit 1; esac; exec gcc "$@"'
    run -0 prof-wrap --show gcc-7 -c app.c
    assert_output --partial " -finstrument-functions "
    prof-wrap gcc-7 app.c work.c -o app -lm
    assert_profiled
}

@test "a build's own hook options and -masm=intel do not disturb the counts" {
    local compiler
    for compiler in {gcc,clang}" -finstrument-functions" "gcc -"{masm=intel,mnop-mcount}; do
        [[ $compiler != *" -m"* || $HOSTTYPE == x86_64 ]] || compiler=gcc
        # shellcheck disable=SC2086
        prof-wrap $compiler app.c work.c -o app -lm
        assert_profiled
    done
}

@test "a nested function keeps its parent's variables and its count, also under -pipe" {
    cat >nested.c <<'END'
int main(int argc, char **argv)
{
    int sum = 0;
    __attribute__((noipa)) void add(void) { sum += argc; }
    for (int i = 0; i < 100000; i++)
        add();
    return sum != 100000;
}
END
    local flags
    for flags in -O2 "-pipe -fPIC"; do
        # shellcheck disable=SC2086
        prof-wrap gcc $flags nested.c -o nested
        ./nested
        assert_calls 'add=100000'
    done
}

@test "a stand-in compiler that takes hooks but no mark, as flang does, has its objects marked" {
    mkdir bin
    printf '%s\n' '#!/bin/sh' 'case "$*" in *-specs* | *-include* | *-fplugin*) exit 1 ;; esac' \
        'exec gcc "$@"' >bin/fcc
    chmod +x bin/fcc
    prof-wrap bin/fcc -c work.c -o other.o
    run -0 prof-wrap --loops bin/fcc app.c other.o -o app -lm
    assert_output --partial "2 of 2 source files"
    assert_profiled
    strip app
    prof-check -q app
}

@test "a stand-in compiler that accepts no hooks gets the recorder, and its MPI calls counted" {
    # shellcheck disable=SC2016
    stand_in mpicc 'case "$*" in *-finstrument* | *-mfentry*) exit 1; esac; exec mpicc.mpich "$@"'
    printf '#include <mpi.h>\nint main(void) { MPI_Init(0, 0); return MPI_Finalize(); }\n' >job.c
    run -0 prof-wrap mpicc job.c -o job
    assert_output --partial "missing: job.c (only sampled, as the compiler has no hooks)"
    ./job
    assert_calls MPI_Init=1
}

@test "stand-ins for NVHPC and Cray Fortran get their own hook options" {
    # shellcheck disable=SC2016
    stand_in nvc 'for word; do shift; case $word in
        -specs* | -include* | -finstrument*) exit 1 ;; -gopt) word=-g ;;
        -Minstrument=functions) word=-finstrument-functions ;; esac; set -- "$@" "$word"; done
        exec gcc "$@"'
    run -0 prof-wrap nvc app.c work.c -o app -lm
    assert_profiled
    run -0 prof-wrap --show nvc -c app.c
    refute_output --partial " -O"
    # shellcheck disable=SC2016
    stand_in crayftn 'for word; do shift; case $word in
        -specs* | -include* | -finstrument*) exit 1 ;; -hfunc_trace) word=-finstrument-functions ;;
        *.o) object=$word ;; esac; set -- "$@" "$word"; done
        gfortran "$@" || exit
        [ ! "$object" ] || objcopy --redefine-sym __cyg_profile_func_enter=__pat_tp_func_entry \
            --redefine-sym __cyg_profile_func_exit=__pat_tp_func_return "$object" 2>/dev/null || true'
    printf '%s\n' 'call w' 'call w' end 'subroutine w' end >p.f90
    prof-wrap crayftn p.f90 -o app
    nm app | grep __pat_tp_func_entry
    ./app
    assert_calls w=2
}

@test "a stand-in compiler with an older C library of its own links the recorder" {
    # shellcheck disable=SC2016
    stand_in cc 'case "$*" in *allow-shlib-undefined*) ;; *libprofwrap-link.so*) exit 1; esac; exec gcc "$@"'
    prof-wrap cc app.c work.c -o app -lm
    assert_profiled
    run -0 prof-wrap --show gcc app.c
    refute_output --partial allow-shlib-undefined
}

@test "a stand-in GCC without plugin support is refused for --loops and --counts only" {
    # shellcheck disable=SC2016
    stand_in cc 'case "$*" in *-fplugin*) echo "plugin support is disabled" >&2; exit 1; esac; exec gcc "$@"'
    prof-wrap cc -c app.c
    local option
    for option in --loops --counts; do
        run -2 prof-wrap $option cc -c app.c
        assert_output --regexp "^prof-wrap: $option needs a compiler that loads plugins.*leave out $option"
    done
}

@test "a HIP source has hooks on its host side only" {
    cat >kernel.hip <<'EOF'
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
__attribute__((device, noinline)) int square(int x) { return x * x; }
__attribute__((global)) void kernel(int *p) { *p = square(*p); }
int host() { return 1; }
EOF
    local profiler
    for profiler in builtin gprof gcov "builtin --counts"; do
        # shellcheck disable=SC2086
        prof-wrap -p $profiler clang++ -Werror --offload-arch=gfx906 -nogpulib -nogpuinc -O2 -c kernel.hip
        prof-check -q -p "${profiler% *}" kernel.o
    done
}

@test "a stand-in for hipcc, which unpacks each word that ends in .a, links the recorder" {
    # shellcheck disable=SC2016
    stand_in hipcc 'for word; do case $word in *.a) ar t "$word" || exit; esac; done; exec clang "$@"'
    prof-wrap hipcc -O2 app.c work.c -o app -lm
    assert_profiled
}

@test "a stand-in for Cray's ftn is known by its banner, and keeps its own options" {
    # shellcheck disable=SC2016
    stand_in ftn '[ "$1" != --version ] || exec echo "Cray Fortran : Version 17.0.0"
        case "$*" in *-specs* | *-include*) exit 1; esac; exec gfortran "$@"'
    run -0 prof-wrap -p gcov --show ftn -s real64 -M 878 -r m a.o
    assert_output "ftn --coverage -s real64 -M 878 -r m a.o"
}

@test "a compiler is tried once, and again when it changes" {
    # shellcheck disable=SC2016
    stand_in cc 'echo >>calls; exec gcc "$@"'
    prof-wrap cc -c app.c
    rm calls
    prof-wrap cc -c work.c
    assert_equal "$(wc -l <calls)" 1
    # shellcheck disable=SC2016
    stand_in cc 'exec clang "$@"'
    run -0 prof-wrap --show cc -c app.c
    assert_output --partial -includeprofwrap-mark.h
}

@test "--embed needs no file of profwrap's at run time" {
    prof-wrap --embed gcc -fPIC -shared -Wl,--no-undefined work.c -o libwork.so -lm
    prof-wrap --embed gcc app.c ./libwork.so -o app
    run -0 ldd app
    refute_output --partial profwrap
    assert_profiled
}

@test "bad usage gets a clear error" {
    run -2 prof-wrap
    assert_output --partial "prof-wrap make"
    run -2 prof-wrap --exclude '*.c' make
    assert_output --partial "--exclude takes a regular expression"
    run -2 prof-wrap --show make
    assert_output --partial "make is not a compiler"
    run -2 prof-wrap -p gprof --loops make
    assert_output --partial "need the built-in profiler"
    run -127 env PATH="$PROFWRAP_BUILD_DIR/bin" prof-wrap no-such-make
    assert_output --partial "cannot run no-such-make"
    TMPDIR=$PWD/none run -2 prof-wrap make
    assert_output --partial "TMPDIR moves it"
}
