#!/usr/bin/env bats
# Intel's and NVIDIA's real compilers, and a newer glibc. Nothing here needs a GPU.
load ../helpers
load ../wrap

# Their folders have tools of their own, which must not hide the system's.
PATH=$PATH:$TOOLCHAINS/icx/bin:$TOOLCHAINS/nvcc/bin

@test "icx keeps its default optimisation under every -g of ours, and the user's own level" {
    echo 'static int twice(int x) { return 2 * x; } int f(int x) { return twice(x); }' >a.c
    run -0 prof-wrap icx -c a.c
    assert_output ""
    run -0 nm a.o
    refute_output --partial twice
    local option
    for option in -g -O0; do
        prof-wrap icx $option -c a.c
        nm a.o | grep twice
    done
}

@test "icx's own options keep their meaning, also behind another name" {
    printf '#!/bin/sh\nexec icx "$@"\n' >cc
    chmod +x cc
    local compiler
    for compiler in icx ./cc; do
        run -0 prof-wrap --exclude work.c $compiler -V -fp-model precise app.c work.c -o app
        assert_line --partial "1 of 2 source files; missing: work.c (excluded)"
        ./app
        assert_calls step=10
    done
}

@test "icx's libraries are not the project's sources, and a plain object still is" {
    run -0 prof-wrap icx app.c work.c -o app
    assert_line --partial "2 of 2 source files"
    assert_profiled
    icx -c work.c
    run -0 prof-wrap icx app.c work.o -o app
    assert_line --partial "1 of 2 source files; missing: work.c"
}

@test "icx's outlined functions are OpenMP regions" {
    cat >omp.c <<'EOF'
int main(void)
{
    int sum = 0;
#pragma omp parallel num_threads(3) reduction(+ : sum)
    sum++;
    return sum != 3;
}
EOF
    prof-wrap icx -fiopenmp omp.c -o app "-Wl,-rpath,$TOOLCHAINS/icx/lib"
    ./app
    assert_calls main=1 'main [OpenMP 1]=3'
}

@test "a SYCL source has hooks on its host side only" {
    cat >sycl.cc <<'EOF'
__attribute__((sycl_device, noinline)) int square(int x) { return x * x; }
EOF
    prof-wrap icpx -fsycl -save-temps -c sycl.cc
    prof-check -q sycl.o
    grep -l __cyg_profile_func_enter ./*host*.s
    run -1 grep -l __cyg_profile_func_enter ./*spir64*.bc
}

cuda_project() {
    cat >kernel.cu <<'EOF'
__global__ void kernel(int *p) { *p = 1; }
__attribute__((noinline)) int launch(int n)
{
    if (n > 5)
        kernel<<<1, 1>>>(0);
    return 0;
}
EOF
    echo 'int launch(int); int main(int n, char **) { return launch(n) + launch(n); }' >main.cc
    # shellcheck disable=SC2016
    makefile 'app: main.o kernel.o' '>nvcc -arch sm_80 $^ -o $@' 'kernel.o: kernel.cu' \
        '>nvcc -O2 -MD -gencode arch=compute_80,code=sm_80 -Xcompiler -Wall,-fPIC -dc $<'
}

@test "the host side of a CUDA project is instrumented, and becomes plain again" {
    cuda_project
    make -s
    run -0 prof-wrap make -s
    assert_line --partial "2 of 2 source files"
    ./app
    assert_calls main=1 'launch(int)=2'
    prof-wrap --off make -s
    assert_plain app kernel.o
}

@test "a CUDA project is adapted" {
    cuda_project
    prof-adapt --apply --rebuild </dev/null
    ./app
    assert_calls main=1 'launch(int)=2'
}

@test "nvcc compiles and links for other profilers, and for a choice of sources" {
    cuda_project
    prof-wrap -p gcov nvcc kernel.cu main.cc -o app
    ./app
    ls ./*.gcda
    prof-wrap -p gperftools nvcc kernel.cu main.cc -o app
    run -0 prof-wrap --exclude kernel nvcc -rdc true kernel.cu main.cc -o app
    assert_line --partial "1 of 2 source files; missing: kernel.cu (excluded)"
}

@test "a program built for a newer glibc has its C23 scanf calls counted, and binary input read" {
    local root embed
    root=$(echo "$TOOLCHAINS"/glibc/*/sysroot)
    cat >scan.c <<'END'
#define _GNU_SOURCE
#include <stdio.h>
int main(void)
{
    int number, sum = 0;
    while (fscanf(stdin, "%i", &number) == 1)
        sum += number;
    return sum != 28;
}
END
    for embed in "" --embed; do
        prof-wrap $embed gcc -O2 --sysroot="$root" -B"$root/usr/lib64" -L"$root/lib64" scan.c -o scan \
            "-Wl,-dynamic-linker,$(echo "$root"/lib64/ld-linux*),-rpath,$root/lib64"
        nm -D scan | grep __isoc23_fscanf
        ./scan <<<"0b101 7 0x10"
        assert_calls fscanf=4
    done
}
