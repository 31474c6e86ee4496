#!/usr/bin/env bats
# prof-adapt on Automake and CMake projects.
# shellcheck disable=SC2016  # the build system, not the shell, expands these

load ../helpers
load ../fixtures/adapt/projects

@test "a recursive libtool project gets --enable-profwrap, from one edit" {
    project generated-by-automake
    mkdir lib ../build && mv work.c lib
    sed -i 's/foreign/& -Wall -Werror/; s/AC_PROG_CC/&\nAM_PROG_AR\nLT_INIT([disable-static])\nAM_MAINTAINER_MODE/
        s/\[Makefile/& lib\/Makefile/' configure.ac
    printf 'lib_LTLIBRARIES = libw.la\nlibw_la_SOURCES = work.c\n' >lib/Makefile.am
    printf 'libw_la_CPPFLAGS = -DOWN_FLAG -I$(top_srcdir)\nlibw_la_LIBADD = -lm\n' >>lib/Makefile.am
    sed -i 's/ work.c//; s/-lm/lib\/libw.la/; 1i SUBDIRS = lib' Makefile.am
    autoreconf -i
    sources=$PWD
    cp configure.ac ../original
    cd ../build
    "$sources/configure" -q -C --prefix="$PWD/../prefix" CFLAGS=-O1
    make -s
    assert_equal "$(prof-adapt lib | grep '^+++')" '+++ ./configure.ac'
    assert_equal "$(lines_added)" 10
    prof-adapt --apply
    make -s
    assert_instrumented
    run -0 make -s install
    assert_output --partial 'installing an instrumented program'
    assert_instrumented ../prefix/bin/app
    "$sources/configure" -q -C CFLAGS=-O1
    grep -q '^CC = gcc$' Makefile
    make -s
    assert_plain
    assert_plain lib/.libs/libw.so
    prof-adapt --rebuild
    assert_instrumented
    prof-adapt --revert
    cmp "$sources/configure.ac" ../original
    without_profwrap make -s
    assert_plain
    grep -q '^CFLAGS = -O1$' Makefile
}

@test "an Automake project that 0.1 adapted comes up to date, even with no Autotools" {
    project generated-by-automake
    autoreconf -i && ./configure -q
    sed -n '/^$/,$ {s/^\(ifneq\|else\|endif\)/ &/; p}' "$FIXTURES/adapt/0.1-hook/Makefile" >>Makefile.am
    make -s
    assert_instrumented
    mkdir ../bin
    cp -s /usr/bin/* ../bin && rm ../bin/auto*
    PATH=$PROFWRAP_BUILD_DIR/bin:$PWD/../bin prof-adapt --apply --rebuild
    assert_instrumented
    run -1 grep -l 'profwrap block' Makefile Makefile.{am,in}
    grep -q -- --exclude=none configure.ac
}

# cmake_cycle GENERATOR
cmake_cycle() {
    project generated-by-cmake
    mkdir lib && mv work.c lib
    sed -n '/(work/p' CMakeLists.txt >lib/CMakeLists.txt
    echo 'target_include_directories(work PRIVATE ..)' >>lib/CMakeLists.txt
    sed -i '/add_library/c add_subdirectory(lib)
        /definitions/c set(CMAKE_RUNTIME_OUTPUT_DIRECTORY bin)
        $a install(TARGETS app)' CMakeLists.txt
    cp CMakeLists.txt ../original
    cmake -G "$1" -B build && cmake --build build
    for operand in . build build/bin/app lib/CMakeLists.txt; do
        assert_equal "$(prof-adapt $operand | grep '^+++')" '+++ ./CMakeLists.txt'
    done
    assert_equal "$(lines_added)" 10
    prof-adapt --apply build
    cmake --build build
    assert_instrumented build/bin/app
    cmake --install build --prefix ../prefix | grep -q 'installing instrumented'
    prof-adapt --apply --rebuild --exclude 'work\.c$' build/bin/app
    prof-check build/bin/app | grep -q '1 of 2'
    prof-wrap --off cmake --build build
    assert_plain build/bin/app
    without_profwrap cmake -DPROFWRAP=OFF build && cmake --build build
    assert_plain build/bin/app
    prof-adapt --rebuild
    prof-check -q build/bin/app
    prof-adapt --revert
    cmp CMakeLists.txt ../original
    without_profwrap cmake --build build
    assert_plain build/bin/app
    run -1 grep PROF_\\?WRAP build/CMakeCache.txt
}

@test "a CMake project with Makefiles adapts, switches and reverts" {
    cmake_cycle 'Unix Makefiles'
}

@test "so does one with Ninja" {
    cmake_cycle Ninja
}

@test "CMake: --opt-in configures nothing, --rebuild makes a tree, and a copied tree is refused" {
    project generated-by-cmake
    prof-adapt --apply --opt-in
    assert [ ! -e build ]
    prof-adapt --rebuild
    assert_instrumented build/app
    cp -r build other
    run -2 prof-adapt
    assert_output --partial 'has several build folders'
    run -2 prof-adapt other
    assert_output --partial 'was configured as'
}
