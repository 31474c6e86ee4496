#!/usr/bin/env bats
# prof-wrap in builds that call the linker themselves.
# shellcheck disable=SC2016
load ../helpers
load ../wrap

# ld_makefile FLAG...: links with what the compiler would give the linker for these flags.
ld_makefile() {
    local words
    words=$(gcc -### -fno-use-linker-plugin "$@" app.o work.o -o app -lm 2>&1 | sed -n 's/^ [^ ]*collect2 //p')
    makefile 'CFLAGS = -fPIC' "app: app.o work.o ; \$(LD) -s $words"
}

@test "a program is instrumented, whichever linker and compiler make it" {
    ld_makefile
    make
    local tools
    for tools in LD=ld "LD=ld.gold CC=clang" LD=ld.lld; do
        # shellcheck disable=SC2086
        run -0 prof-wrap make $tools
        assert_line "prof-wrap: ./app is instrumented: 2 of 2 source files"
        assert_profiled
        rm -r app ./*.o profwrap.out
    done
}

@test "a static program is instrumented, with counts, and becomes plain again" {
    ld_makefile -static
    prof-wrap --counts make
    assert_profiled
    run -0 prof-report --view loops --format csv
    assert_line --partial ",step,1,10,1000,"
    prof-wrap --off make
    assert_plain app
}

@test "a shared library is instrumented, also from a partial link and through --shims" {
    makefile 'CFLAGS = -fPIC' 'app: app.o libwork.so ; $(CC) -o $@ $< ./libwork.so -lm' \
        'libwork.so: all.o ; $(LD) -shared -o $@ $<' 'all.o: work.o ; $(LD) -r -x -o $@ $<'
    make
    run -0 prof-wrap make
    assert_line "prof-wrap: ./app is instrumented: 1 of 1 source file; and 1 in its libraries"
    assert_profiled
    nm all.o | grep -qw calls
    prof-wrap --off make
    rm -r profwrap.out
    prof-wrap --shims make CC=clang
    assert_profiled
}

@test "objects may come through -l, and the last words may change how files are read" {
    prof-wrap gcc -fPIC -c app.c work.c
    ar rc libwork.a work.o
    local linker
    for linker in ld ld.gold ld.lld; do
        prof-wrap $linker -shared -o libshared.so -L . --whole-archive -Bstatic -lwork -b binary app.c
        prof-check -q libshared.so
    done
    prof-wrap gcc app.o ./libshared.so -o app -lm
    assert_profiled
}

@test "--embed needs no libgcc, and a library may forbid undefined symbols with any linker" {
    ld_makefile
    sed -i 's/ -lgcc\(_s\)\?//g' Makefile
    prof-wrap --embed make
    assert_profiled
    local linker
    for linker in ld ld.gold ld.lld; do
        prof-wrap --embed $linker -shared --no-undefined -o libwork.so work.o "$(gcc -print-file-name=libm.so.6)"
    done
}

@test "a flat image of freestanding code is as in the plain build" {
    echo 'int start(void) { return 7; }' >bare.c
    local compiler
    for compiler in gcc clang; do
        makefile 'CFLAGS = -ffreestanding -fno-asynchronous-unwind-tables' "CC = $compiler" \
            'image: bare.o ; ld -e start -Ttext=0x7c00 --oformat binary -o $@ $<'
        make -B
        mv image plain
        run -1 prof-wrap make -B
        cmp image plain
        run -1 prof-wrap $compiler -flto -ffreestanding -c bare.c
        prof-wrap $compiler -flto app.c work.c bare.o -o app -lm
    done
}

@test "a program without the C library still links, and is not called instrumented" {
    echo 'void _start(void) { for (;;); }' >bare.c
    makefile 'bare: bare.o ; $(LINK) -o $@ $<'
    local compiler link
    for compiler in gcc clang; do
        for link in ld "$compiler -nostdlib -static"; do
            run -1 prof-wrap make CC=$compiler LINK="$link"
            assert_output --partial "${link%% *} was left alone: it is told to do without the C library"
            refute_output --partial "under prof-wrap too"
            assert [ -x bare ]
            rm bare bare.o
        done
    done
}

@test "another profiler's link is left as it is, and the build is not called instrumented" {
    ld_makefile
    run -1 prof-wrap -p gprof make
    assert_output --partial "ld was left alone: this profiler's programs must be linked by a compiler"
    ./app
}

@test "every linker records the top make's folder, and a lone compile none" {
    local compile="cc -I$TESTS/../src $FIXTURES/wrap/home.c" linker kind
    mkdir -p sub/deep
    makefile 'all: ; $(MAKE) -C sub'
    for linker in bfd gold lld; do
        for kind in -pie -static; do
            echo "all: ; $compile -fuse-ld=$linker $kind -o app" >sub/Makefile
            prof-wrap make
            strip sub/app
            assert_equal "$(cd sub/deep && ../app)" "$(pwd -P)"
        done
    done
    assert_equal "$(cd .. && "$OLDPWD/sub/app")" ""
    # shellcheck disable=SC2086
    prof-wrap $compile -o app
    assert_equal "$(./app)" ""
}

@test "LTO objects record when a GCC of an unknown name links them" {
    ln -s "$(command -v gcc)" linker
    makefile 'CFLAGS = -O1 -flto -fno-inline' 'app: app.o work.o ; ./linker $(CFLAGS) -o $@ $^ -lm'
    run -0 prof-wrap make
    assert_output --partial "2 of 2 source files"
    assert_profiled
}

@test "a link that only the linker shows gets the wrappers for its MPI" {
    ln -s "$(command -v gcc)" driver
    printf '#include <mpi.h>\nint main(void) { MPI_Init(0, 0); return MPI_Finalize(); }\n' >job.c
    makefile 'CC = mpicc.mpich' 'job: job.o ; ./driver -o $@ $^ -lmpich'
    prof-wrap make
    ./job
    assert_calls main=1 MPI_Init=1
}

@test "the linker folds no identical functions" {
    echo 'void a(void) {} void b(void) {} int main(void) { a(); b(); b(); }' >twins.c
    local linker
    for linker in lld gold; do
        prof-wrap gcc -ffunction-sections -fuse-ld=$linker -Wl,--icf=all twins.c -o app
        ./app
        assert_calls a=1 b=2
    done
}

@test "a plain program that an unknown driver links outside the tree is no success" {
    ln -s "$(command -v gcc)" driver
    makefile 'all: work.o ; ./driver app.c work.c -o ../app -lm'
    run -1 prof-wrap make
    assert_output --partial "../app is not instrumented"
}

@test "functions that the linker would fold keep their own counts" {
    cat >twins.c <<'EOF'
volatile int total;
__attribute__((noinline)) void on_read(void) { total++; }
__attribute__((noinline)) void on_write(void) { total++; }
int main(void) { on_read(); on_read(); on_write(); }
EOF
    prof-wrap -q gcc -O2 -ffunction-sections -fuse-ld=lld -Wl,-O1,--icf=all twins.c
    ./a.out
    assert_calls on_read=2 on_write=1
}
