#!/usr/bin/env bats
# prof-wrap in built trees whose Makefiles were written with only a clean one in mind.
# shellcheck disable=SC2016,SC1003
load ../helpers
load ../wrap

# Builds plainly, instruments, finds nothing to do, and returns to plain.
assert_round_trip() {
    make
    prof-wrap make
    assert_profiled
    local before
    before=$(snapshot app)
    run -0 prof-wrap make
    assert_equal "$(snapshot app)" "$before"
    prof-wrap --off make
    assert_plain app
}

# A prebuilt program that prints a definition of this function.
make_generator() {
    next_tick
    echo "int puts(const char *); int main(void) { puts(\"void $1(void) {}\"); }" | cc -x c - -o tool
}

@test "results that are only named like a precompiled header are not made again" {
    makefile 'all: app wing.pch' 'app: app.o work.o ; $(CC) -o $@ $^ -lm' 'wing.pch: app.c ; echo solved >>$@'
    make
    prof-wrap make
    assert_equal "$(cat wing.pch)" solved
}

@test "a library is named before a smaller helper program that does not use it" {
    echo 'int main(void) { return 0; }' >helper.c
    makefile 'all: helper libapp.so' 'libapp.so: app.c work.c ; $(CC) -shared -fPIC $^ -o $@'
    run -0 prof-wrap make -s
    assert_line --index 0 "prof-wrap: ./libapp.so is instrumented: 2 of 2 source files"
    refute_output --partial "run it:  ./helper"
}

@test "no stamp file is aged, and the summary names the cure" {
    makefile 'all: lib.done app .db-ready' 'app: app.o ; $(CC) -o $@ app.o libwork.a -lm' \
        'lib.done: work.c ; $(CC) -c work.c && $(AR) rc libwork.a work.o && touch $@' \
        '.db-ready: app.c ; echo empty >data.db && touch $@'
    make
    echo records >>data.db
    run -0 prof-wrap make
    assert_output --regexp "missing: work.c.*make clean"
    grep -q records data.db

    makefile 'build-stamp: ; $(CC) app.c work.c -o other -lm && date >$@'
    rm app
    make
    run -1 prof-wrap make
    assert_output --partial "stamp files (make clean)"
}

@test "each recipe and each \$(shell) runs once, also when make is asked for its rules" {
    mkdir sub
    mv ./*.c sub
    makefile 'deploy: ; +echo plus >>log' '>$(MAKE) -C sub deploy'
    (cd sub && makefile 'SOURCES := $(shell echo shell >>../log; echo *.c)' '$(file >>../log,file)' \
        'deploy: app ; +echo deployed$(shell echo expanded >>../log) >>../log' \
        'app: $(SOURCES:.c=.o) ; $(CC) -o $@ $^ -lm' '$(SOURCES:.c=.o): ; $(CC) -c $(@:.o=.c)' \
        '-include made.mk' 'made.mk: FORCE ; echo included >>../log' 'FORCE:')
    make
    mv log plain.log
    prof-wrap make
    assert_equal "$(<log)" "$(<plain.log)"
    assert_profiled sub/app
}

@test "targets with no prerequisites are rebuilt" {
    makefile 'app: app.o work.o ; $(CC) -o $@ $^ -lm' 'app.o work.o: ; $(CC) -c $(@:.o=.c)'
    assert_round_trip
    rm app ./*.o
    makefile 'app: | . ; cd . && $(CC) *.c -o $@ -lm && cp $@ copy'
    assert_round_trip
    rm app
    makefile 'app: app.o libwork.a ; $(CC) -o $@ $^ -lm' \
        'libwork.a:' '>@$(CC) -c work.c && \' '>  ar rc $@ work.o'
    assert_round_trip
}

@test "a library that is fetched when missing is named, and its rule is not forced" {
    makefile 'app: app.o libwork.a ; $(CC) -o $@ $^ -lm' \
        'libwork.a: ; mkdir fetched && $(CC) -c work.c && $(AR) rc $@ work.o'
    make
    run -0 prof-wrap make
    assert_output --partial "repeat it after:  rm ./libwork.a"
}

@test "a library that the Makefile makes once and never looks at calls for a clean" {
    makefile 'app: app.o ; test -f libwork.a || { $(CC) -c work.c && $(AR) rc libwork.a work.o; }' \
        '>$(CC) -o $@ $< libwork.a -lm'
    make
    run -0 prof-wrap make
    assert_output --regexp "missing: work.c.*clean the whole tree"
}

@test "the first wrapped build notices a newer prebuilt generator" {
    makefile 'LDLIBS = -lm' 'app: app.o work.o made.o' 'made.c: tool ; ./tool >$@'
    make_generator first
    make
    make_generator second
    prof-wrap make
    nm app | grep -q second

    rm -r app ./*.o "$XDG_CACHE_HOME/profwrap/builds"
    make_generator third
    prof-wrap make
    nm app | grep -q third

    make_generator fourth
    rm app.o
    run -1 prof-wrap sh -c 'make && false'
    prof-wrap make
    nm app | grep -q fourth
}

@test "a prebuilt object that another goal has seen is still new to this one" {
    makefile 'LDLIBS = -lm' 'app other: app.o work.o vendor.o ; $(CC) -o $@ $^ -lm'
    echo 'int older;' | cc -c -x c - -o vendor.o
    prof-wrap make app other
    next_tick
    echo 'int newer;' | cc -c -x c - -o vendor.o
    prof-wrap make app
    prof-wrap make other
    nm other | grep -q newer
}

@test "ninja sees that a prebuilt object is new" {
    printf '%s\n' 'rule link' '  command = cc -o $out $in -lm' \
        'build app: link app.c work.c vendor.o' >other.ninja
    echo 'int older;' | cc -c -x c - -o vendor.o
    prof-wrap ninja -f other.ninja
    next_tick
    echo 'int newer;' | cc -c -x c - -o vendor.o
    prof-wrap ninja -f other.ninja
    nm app | grep -q newer
}

@test "ar q and ar u do not keep a stale member" {
    makefile 'app: libapp.a libwork.a ; $(CC) -o $@ $^ -lm' 'libapp.a: app.o ; ar cq $@ $^' \
        'libwork.a: work.o ; touch -d "1 hour ago" $< && gcc-ar -cruU $@ $^'
    touch -d '2 hours ago' work.c
    assert_round_trip
}

@test "ln -s may make a library's link again, but no other" {
    makefile 'app: app.o libwork.so ; $(CC) -o $@ $< -L. -lwork -Wl,-rpath,$(CURDIR)' \
        'libwork.so: libwork.so.1 ; ln -s $< $@' \
        'libwork.so.1: work.c ; $(CC) -shared -fPIC -o $@ $< -lm' \
        'twice: ; ln -s app.c link && ln -s app.c link'
    assert_round_trip
    run -2 prof-wrap make twice
    assert_output --partial "File exists"
}

@test "objcopy does not make the hooks local" {
    makefile 'app: app.o hidden.o ; $(CC) -o $@ $^ -lm' \
        'app.o: app.c ; $(CC) -c $< && objcopy $@ -G main' \
        'hidden.o: work.o ; objcopy --localize-hidden $< $@'
    prof-wrap make
    assert_profiled
    cc app.o hidden.o -o plain -lm
}

@test "objcopy --prefix-symbols spares the hooks, or else the summary says that it did not" {
    makefile 'app: app.o new.o ; $(CC) -o $@ $^ -lm' 'app.o: CFLAGS += -Dwork=v2_work' \
        'new.o: work.o ; objcopy --prefix-symbols=v2_ $< $@ && objcopy --redefine-sym v2_cos=cos $@'
    local compiler
    for compiler in clang gcc; do
        run -0 prof-wrap make -B CC=$compiler
        assert_line --partial "2 of 2 source files"
        ./app
        assert_calls v2_work=1000
    done
    objcopy --prefix-symbols=v2_ work.o new.o
    objcopy --redefine-sym v2_cos=cos new.o
    run -0 prof-wrap gcc app.o new.o -o app -lm
    assert_line --partial "1 of 2 source files; missing: v2_work.c (objcopy renamed its hooks)"
}

@test "an object that as makes of a compiler's assembly is known, and links plainly" {
    makefile 'app: app.o work.o ; $(CC) -o $@ $^ -lm' \
        'work.o: work.c ; $(CC) $(CFLAGS) -S $< -o - | $(AS) -o $@'
    run -0 prof-wrap make
    assert_line --partial "2 of 2 source files"
    assert_profiled
    cc app.o work.o -o plain -lm
    prof-wrap --off make
    assert_plain app work.o
}

@test "an object that its Fortran module's rule makes is rebuilt" {
    printf '%s\n' 'module m' contains 'subroutine w' 'end subroutine' 'end module' >m.f90
    printf '%s\n' 'use m' 'call w' 'call w' end >p.f90
    makefile 'app: p.o m.o ; gfortran -o $@ $^' 'p.o: p.f90 m.mod ; gfortran -c $<' \
        'm.o: m.mod ; @true' 'm.mod: m.f90 ; gfortran -c $< && touch $@'
    make
    prof-wrap make
    ./app
    assert_calls m::w=2
    prof-wrap --off make
    assert_plain app
}

@test "deleted intermediates, a thin archive and blanks in names need no clean" {
    makefile 'app: my\ app.o libwork.a ; $(CC) -o $@ "my app.o" libwork.a -lm' \
        'my\ app.o: app.c ; $(CC) -c $< -o "$@"' 'libwork.a: all.o ; $(AR) rcT $@ $^' \
        'all.o: work.o ; $(LD) -r -o $@ $^' '.INTERMEDIATE: work.o'
    assert_round_trip
}

@test "a plain build that VPATH finds is passed over, each time it is made anew" {
    makefile 'VPATH = ..' 'LDLIBS = -lm' 'app: app.o work.o'
    for _ in 1 2; do
        rm -rf out && mkdir out
        make -B VPATH=
        prof-wrap make -C out -f ../Makefile
        assert_profiled out/app
    done
}

@test "a program may be named like a source" {
    makefile 'app.C: app.c work.c ; $(CC) -o $@ $^ -lm'
    make
    run -0 prof-wrap make
    assert_output --partial "./app.C is instrumented"
    assert_profiled ./app.C
}
