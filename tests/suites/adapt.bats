#!/usr/bin/env bats
# prof-adapt: finding, proposing, applying, rebuilding and reverting.
# shellcheck disable=SC2016  # make, not the shell, expands $(NAME)

load ../helpers
load ../fixtures/adapt/projects

@test "an ordinary Makefile gets one block that appends to CFLAGS and LDFLAGS" {
    project
    run --separate-stderr prof-adapt
    assert_success
    assert_line '+CFLAGS += $(PROFWRAP_CFLAGS)'
    assert_line '+LDFLAGS += $(PROFWRAP_LDFLAGS)'
    refute_line --regexp '^-[^-]'
    # shellcheck disable=SC2154
    [[ $stderr = *'CFLAGS reaches 2 C compiles'* ]]
    assert_equal "$(lines_added)" 9
    assert_equal "$(lines_added --opt-in -p gprof)" 9
}

@test "the flags go into the outer of two variables, and a one-step build gets them once" {
    project
    printf 'FLAGS_GNU = -pipe -DOWN_FLAG\nFLAGS = $(OWN)\nOWN = $(FLAGS_$(KIND))\n' >Makefile
    printf 'app: app.c work.c\n\t$(CC) $(FLAGS) -o $@ $^ -lm\n' >>Makefile
    run prof-adapt --apply --rebuild -- KIND=GNU
    assert_output --partial '2 of 2 source files'
    grep -q '^FLAGS += ' Makefile
    grep -qF ' FLAGS=c:CC,FLAGS ' Makefile
}

@test "links with no variable of their own take the compilers' variables" {
    project
    echo end >other.f90
    cat >Makefile <<'END'
CFLAGS = -O2 -Werror -DOWN_FLAG
all: app other
app: app.o work.o
	$(CC) $(CFLAGS) -o $@ $^ -lm
other: other.f90
	$(FC) $(FFLAGS) -o $@ $^
END
    prof-adapt --apply --rebuild
    assert_appends Makefile CFLAGS FFLAGS
    prof-check -q other
    make -sB CC=clang app
    assert_instrumented
}

@test "each of several flag variables gets the flags, but a bare link calls for a prefix" {
    project
    cat >Makefile <<'END'
FAST = -O2 -DOWN_FLAG
SLOW = -O0 -DOWN_FLAG
app: app.o work.o
	$(CC) -o $@ $^ -lm
app.o: app.c
	$(CC) $(FAST) -c $<
work.o: work.c
	$(CC) $(SLOW) -c $<
END
    prof-adapt --apply --rebuild
    assert_prefixes Makefile CC
    assert_instrumented
    make -sB CC=clang
    assert_instrumented
    sed -i 's/-lm/$(LIBS)/; 1i LIBS = -lm' Makefile
    prof-adapt --apply --rebuild
    assert_appends Makefile FAST SLOW LIBS
    assert_instrumented
}

@test "link flags go before a library that the profiler stands in for" {
    project
    sed -i 's/^LDFLAGS.*/& -lc/; s/$(CC)/& $(EARLY_FLAGS)/; 1i EARLY_FLAGS = -g' Makefile
    prof-adapt --apply --rebuild
    assert_appends Makefile CFLAGS EARLY_FLAGS
    assert_instrumented
}

@test "a compiler whose name is read gets no prefix" {
    for use in 'OWN = $(OWN_$(CC))' 'OWN = $(if $(filter 1,$(words $(CC))),$(OWN_cc))' \
        'again:\n\t$(MAKE) CC=$(CC)' 'app: name\nname:\n\twhich $(CC) >$@'; do
        project
        printf 'app: app.c work.c\n\t$(CC) -o $@ $^ $(OWN) -lm\nOWN_cc = -DOWN_FLAG\n%b\n' "$use" >Makefile
        proposes_hook
    done
}

@test "a sub-make without MAKE is followed, even in an unbuilt tree, unless more would run" {
    project recursive-literal-make
    prof-adapt --apply --rebuild
    assert_appends lib/Makefile INCLUDE_CFLAGS
    assert_instrumented prog/app
    prof-adapt --revert
    sed -i 's/; done/; date; done/' Makefile
    proposes_hook
}

@test "many Makefiles get one block in the file that they all include" {
    project
    printf 'VPATH = ..\nFFLAGS = -g\nCFLAGS = -O2 -DOWN_FLAG\nLIBS = -lm\n' >make.inc
    printf 'all:\n\t@for d in a b c d e; do (cd $$d && make) || exit; done\n' >Makefile
    for folder in a b c d e; do
        mkdir $folder
        printf 'include ../make.inc\napp: app.o work.o\n\t$(CC) -o $@ $^ $(LIBS)\n' >$folder/Makefile
    done
    before=$(contents)
    prof-adapt --apply
    assert_appends make.inc CFLAGS LIBS
    prof-adapt --revert
    assert_equal "$(contents)" "$before"
    prof-adapt --apply
    make -s -C c CC=clang
    assert_instrumented c/app
    # The block would come too early for a Makefile that sets the variable anew.
    printf 'CFLAGS = -DOWN_FLAG\nCC = gcc\n' >>e/Makefile
    prof-adapt --apply
    run -1 grep -q profwrap make.inc
    make -s
    assert_instrumented e/app
}

@test "a script that only asks about the compiler, or a rule for .depend, is no obstacle" {
    project
    printf '#!/bin/sh\ncc=$1\n$cc --version >info.h\n' >info && chmod +x info
    cat >>Makefile <<'END'
app.o: info.h
info.h:
	./info cc
.depend:
	touch $@
	@$(MAKE) info.h
-include .depend
END
    prof-adapt | grep -q '^+CFLAGS += '
    echo '$cc -c more.c' >>info
    proposes_hook
}

@test "settings added below the block count, and --apply moves the block below them" {
    project
    prof-adapt --apply
    echo 'CFLAGS += -DLATER' >>Makefile
    make -n | grep -q -- -DLATER
    echo 'CFLAGS = -DOWN_FLAG' >>Makefile
    prof-adapt --apply
    make -s
    assert_instrumented
}

@test "a goal with a compiler of its own gets that compiler's flags" {
    for rule in 'llvm: CC = clang\nllvm: app' 'llvm:\n\t$(MAKE) CC=clang CFLAGS="$(CFLAGS)"'; do
        rm -f ./* && project
        printf '%b\n' "$rule" >>Makefile
        prof-adapt --apply
        make -s llvm
        prof-check -q app
    done
    # Nor does one compiler's flag reach another that is named with no variable.
    rm -f ./* && project
    printf 'llvm:\n\tclang -Werror $(CFLAGS) -o app *.c -lm\n' >>Makefile
    prof-adapt --apply
    make -s llvm
    prof-adapt --apply --rebuild -- llvm
    assert_instrumented
}

@test "nothing is appended to a variable that ends in an option without its value" {
    project
    printf 'CFLAGS += -c -o\n%%.o: %%.c\n\t$(CC) $(CFLAGS) $@ $<\n' >>Makefile
    prof-adapt --apply --rebuild
    assert_instrumented
}

@test "under a top Makefile that only recurses, make works in the subfolder too" {
    mkdir a && (cd a && project)
    printf 'all:\n\t$(MAKE) -C a\n' >Makefile
    before=$(contents)
    prof-adapt --apply
    make -s -C a
    assert_instrumented a/app
    prof-adapt --revert
    rm -r a/*.o a/app profwrap.out
    assert_equal "$(contents)" "$before"
    # One file cannot have a block for each of its names.
    mkdir b && cp a/*.c b && ln -s ../a/Makefile b
    printf 'all:\n\t$(MAKE) -C a\n\t$(MAKE) -C b\n' >top.mk
    run prof-adapt top.mk
    assert_output --partial 'a/Makefile and b/Makefile are one file'
}

@test "patch accepts the diff, and gives what --apply gives" {
    mkdir 'a b' && cd 'a b'
    project recursive-static-library
    sed -i 's/$/\r/' Makefile
    truncate -s -1 lib/Makefile
    cd ..
    prof-adapt 'a b' >../diff
    cp -r . ../p0 && patch -d ../p0 -p0 <../diff
    cp -r . ../p1 && patch -d ../p1 -p1 <../diff
    prof-adapt --apply 'a b'
    diff -r -x '*.bak' . ../p0
    diff -r -x '*.bak' . ../p1
}

@test "a proposal changes nothing, whatever the Makefile runs as it is read" {
    project
    echo old >stamp
    cat >>Makefile <<'END'
X := $(shell echo new >stamp; touch app.c; mkdir obj; rm work.c; sed -i s/a/b/ stamp)
$(file >stamp,new)
app: log
log:
	+date >>log
-include made.mk
made.mk:
	touch $@
END
    before=$(contents && stat -c %y . ./*)
    prof-adapt | grep -q '^+'
    assert_equal "$(contents && stat -c %y . ./*)" "$before"
}

@test "a dry run lets no command write, signal or connect, though it sheds the preloaded guard" {
    project
    mkdir sub && echo precious >sub/results
    printf 'clean:\n\trm -f results\n' >sub/Makefile
    echo 'int main(void) { return unlink("sub/results"); }' | cc -w -static -x c - -o ../static
    echo 'int main(void) { syscall(SYS_unlinkat, AT_FDCWD, "sub/results", 0);
        printf("socket %d", socket(AF_UNIX, SOCK_STREAM, 0)); }' |
        cc -w -include sys/syscall.h -include fcntl.h -include sys/socket.h -x c - -o ../direct
    sleep 900 3>&- &
    cat >Makefile <<END
all:
	env -i PATH="\$\$PATH" \$(MAKE) -C sub clean
ONE := \$(shell ../direct; ../static; kill $!; env -i /bin/echo unguarded)
TWO := \$(shell bash -c 'trap "rm sub/results" EXIT; echo kept >\$\$TMPDIR/x; cat \$\$TMPDIR/x')
\$(if \$(TELL),\$(error \$(ONE), \$(TWO)))
END
    before=$(contents)
    prof-adapt --diff
    run -2 prof-adapt --diff -- TELL=1
    assert_output --partial '*** socket -1, kept.'
    assert_equal "$(contents)" "$before"
    # It was still asleep, so this signal is the one that ends it.
    kill -KILL $! && wait $! || assert_equal $? 137
}

@test "a make that calls itself for ever in a dry run is stopped" {
    project
    printf 'all:\n\tmkdir -p a b\n\tfor d in a b; do (cd $$d; $(MAKE)); done\n' >Makefile
    run prof-adapt
    assert_output --partial SHELLFLAGS=hook
}

@test "a dry run stops at the third make that repeats one above it" {
    project
    printf '%s\n' 'stamp: main.c ; touch $@' '$(warning level $(MAKELEVEL))' \
        '.DEFAULT: ; @$(MAKE) stamp' >Makefile
    local guard=$PROFWRAP_BUILD_DIR/lib/profwrap-dry.so
    run -2 env PROFWRAP_DRY_SCRATCH="$PWD" LD_PRELOAD="$guard" make -nB stamp
    assert_line --partial 'level 2'
    refute_line --partial 'level 4'
}

@test "a message that names make is not taken for a command" {
    project
    printf 'app: greet\n.PHONY: greet\ngreet:\n\t@echo Using MAKE: $(MAKE)\n' >>Makefile
    run -0 prof-adapt
    assert_output --partial 'CFLAGS += '
}

@test "finds the Makefile from a folder, a program, a name or make's own options" {
    mkdir sub && cd sub && project && make -s && cd ..
    cp sub/Makefile sub/other.txt
    for operand in sub sub/app sub/Makefile '-- -C sub'; do
        # shellcheck disable=SC2086
        prof-adapt $operand | grep -qx '+++ ./sub/Makefile'
    done
    prof-adapt sub/other.txt | grep -qx '+++ ./sub/other.txt'
    prof-adapt sub -- -f other.txt | grep -qx '+++ ./sub/other.txt'
    cp sub/Makefile 'sub/Makefile 2'
    assert_equal "$(prof-adapt 'sub/Makefile 2' | grep '^+++')" $'+++ ./sub/Makefile 2\t'
    chmod -x sub/app
    run -2 prof-adapt sub/app
    assert_output --partial 'sub/app is not executable'
}

@test "with no Makefile it lists likely files" {
    mkdir src && touch Makefile.vanilla src/make.def.template
    run -2 prof-adapt
    assert_line '  ./Makefile.vanilla'
    assert_line '  ./src/make.def.template'
}

@test "a default goal that builds nothing is answered with goals that do" {
    project
    sed -i '1i help:\n\t@echo "try make app, with gcc"\nclean:\n\trm -f app' Makefile
    run -2 prof-adapt
    assert_output --regexp 'builds nothing.*goals that do: app$'
    prof-adapt --apply --rebuild -- app
    assert_instrumented
}

@test "a broken, binary or foreign file is refused with the cause" {
    project
    printf 'a:\n    cc a.c\n' >spaces.mk
    run -2 prof-adapt spaces.mk
    assert_output --partial 'spaces.mk:2: *** missing separator'
    tr '\n' '\r' <Makefile >mac.mk
    run -2 prof-adapt mac.mk
    assert_output --partial 'mac.mk has lines that end in CR alone'
    iconv -t utf-16 Makefile >wide.mk
    run -2 prof-adapt wide.mk
    assert_output --partial 'wide.mk has NUL bytes'
    prof-adapt --apply
    sed 's/format 2/format 3/' Makefile >later.mk
    run -2 prof-adapt --revert later.mk
    assert_output --partial 'later.mk:5: this block is from a later profwrap'
    sed '/^# <<</d' Makefile >cut.mk
    run -2 prof-adapt --revert cut.mk
    assert_output --partial 'cut.mk:5: a file can have one profwrap block'
}

@test "a Makefile whose generator is not at hand is answered with the prof-wrap command" {
    mkdir build
    echo '# CMAKE generated file: DO NOT EDIT!' >build/Makefile
    run -2 prof-adapt --apply build --loops -- app
    assert_output --partial 'generated by CMake'
    assert_output --partial "prof-wrap --loops make -C $(realpath build) app"
}

@test "a Makefile made from Makefile.in gets the block in both" {
    project
    cp Makefile Makefile.in
    prof-adapt --apply
    cmp Makefile Makefile.in
    assert_appends Makefile.in CFLAGS LDFLAGS
    prof-adapt --revert
    cmp Makefile.in "$TESTS/cases/builds/libs-in-ldflags/Makefile"
}

@test "the mode, a symbolic link and an older backup all survive" {
    project
    mv Makefile real.mk && ln -s real.mk Makefile && chmod 750 real.mk
    echo precious >real.mk.profwrap.bak
    before=$(contents)
    cp real.mk ../original
    ln real.mk ../twin
    run prof-adapt --apply
    assert_output --partial 'real.mk has other hard links'
    assert [ -L Makefile ]
    assert_equal "$(stat -c %a real.mk)" 750
    cmp real.mk.profwrap.bak.2 ../original
    prof-adapt --revert
    assert_equal "$(contents)" "$before"
}

@test "another profiler replaces the block, and a plain make follows suit" {
    project
    make -s
    prof-adapt --apply
    make -s
    assert_instrumented
    prof-adapt --apply -p gprof
    make -s
    assert_equal "$(grep -c '^# >>>' Makefile)" 1
    prof-check -q -p gprof app
    run -1 prof-check -q -p builtin app
    cmp Makefile.profwrap.bak "$TESTS/cases/builds/libs-in-ldflags/Makefile"
}

@test "after --apply, a plain make remakes archive members and what sub-makes built" {
    mkdir members && cd members && project
    printf 'CFLAGS = -DOWN_FLAG\nARFLAGS = rU\nLDLIBS = -lm\napp: app.o w.a\nw.a: w.a(work.o)\n' >Makefile
    make -s
    prof-adapt --apply
    make -s
    assert_instrumented
    mkdir ../hidden && cd ../hidden && project recursive-literal-make
    make -s
    prof-adapt --apply
    make -s
    assert_instrumented prog/app
}

@test "a plain make follows --apply and --revert, wherever a recipe puts its results" {
    project
    cat >Makefile <<'END'
CFLAGS = -DOWN_FLAG
app: obj/app.o work.o ../vendor.o
	$(CC) $(LDFLAGS) -o new $^ -lm && mv new $@
obj/app.o: app.c
	mkdir -p obj && cd obj && $(CC) $(CFLAGS) -c ../app.c
work.o: work.s
	$(CC) -c work.s
work.s: work.c
	$(CC) $(CFLAGS) -S work.c
../vendor.o:
	@echo install it first; false
END
    cc -c -x c /dev/null -o ../vendor.o && touch -d @86400 ../vendor.o
    make -s
    prof-adapt --apply
    make -s
    assert_instrumented
    assert_equal "$(stat -c %Y ../vendor.o)" 86400
    prof-adapt --revert
    make -s
    assert_plain
}

@test "-p dlio works, and so does the plain build, whatever its folder is called" {
    project
    # A stand-in for an install of DLIO Profiler.
    local dir='../dlio $x #1 (a'
    mkdir -p "$dir/include/dlio_profiler" "$dir/lib"
    touch "$dir/include/dlio_profiler/dlio_profiler.h"
    cc -shared -x c /dev/null -o "$dir/lib/libdlio_profiler.so"
    sed -i '1i #include <dlio_profiler/dlio_profiler.h>' work.c
    prof-adapt --apply -p dlio --profiler-dir "$dir"
    make -s
    ./app
    prof-check -q -p dlio app
    make -s PROFWRAP=0
    assert_plain
}

@test "a block remembers an install that only one environment finds" {
    project
    # A stand-in for DLIO Profiler in a virtual environment.
    mkdir -p ../venv/{bin,lib,include/dlio_profiler}
    touch ../venv/include/dlio_profiler/dlio_profiler.h
    cc -shared -x c /dev/null -o ../venv/lib/libdlio_profiler.so
    PATH=$PWD/../venv/bin:$PATH prof-adapt --apply -p dlio
    make -s
    prof-check -q -p dlio app
    run prof-adapt --apply -p dlio
    assert_output --partial 'already adapted'
    expect "$FIXTURES/adapt/guided.exp" keep-dlio
}

# builds_with CASE [OPTION]: the adapted Makefile follows make's command line.
builds_with() {
    project "$1"
    prof-adapt --apply "${@:2}"
    for setting in CC=clang 'CFLAGS=-O3 -DOWN_FLAG' 'LDFLAGS='{-static,-Wl\,-s,-s}' -lm'; do
        make -sB "$setting"
        assert_instrumented
    done
    readelf -S app | grep -q debug_line
    run -0 without_profwrap make -sB PROFWRAP=no
    assert_output ''
    assert_plain
    run -0 without_profwrap make -sB
    assert_output --regexp '^Makefile:[0-9]+: prof-adapt is not installed[^:]*$'
    run -2 without_profwrap make -sB PROFWRAP=1
    assert_output --partial 'prof-adapt failed or is missing; PROFWRAP=0 builds without it'
}

@test "appended flags follow CC, CFLAGS and LDFLAGS, and a plain build needs no profwrap" {
    builds_with libs-in-ldflags
}

@test "so does a prefix" {
    builds_with libs-in-ldflags --exclude 'none\.c$|#[(]'
    assert_prefixes Makefile CC
}

@test "PROFWRAP takes the usual words, and no others" {
    project
    prof-adapt --apply
    for word in no off false; do make -n PROFWRAP=$word | grep -q -- '-DOWN_FLAG *-c'; done
    for word in yes on true; do make -n PROFWRAP=$word | grep -q libprofwrap; done
    run -2 make "PROFWRAP=may'be"
    assert_output --partial "PROFWRAP=may'be is not understood"
}

@test "make install says once that it installs an instrumented program" {
    project recursive-static-library
    printf 'install:\n\t$(MAKE) -C lib\n\tcp app ../installed\n' >>Makefile
    prof-adapt --apply --rebuild
    assert_equal "$(make -s install 2>&1 | grep -c 'installs an instrumented')" 1
    make -s install PROFWRAP=0 2>&1 | grep -q 'installs an instrumented.*rebuilds nothing'
    echo 'install: app' >>Makefile
    run -0 make -s install PROFWRAP=0
    assert_output ''
    assert_plain ../installed
    # From a top Makefile that builds nothing itself, too.
    mkdir -p ../top/a && cd ../top && (cd a && project)
    printf 'all:\n\t$(MAKE) -C a\ninstall: all\n\tcp a/app ../installed\n' >Makefile
    prof-adapt --apply
    assert_equal "$(make -s install 2>&1 | grep -c 'installs an instrumented')" 1
}

@test "--opt-in starts no process until PROFWRAP=1, and each switch rebuilds" {
    project
    mkdir -p out/deep
    printf 'app: out/deep/app.o out/deep/work.o\n\t$(CC) $(LDFLAGS) -o $@ $^ -lm\n' >Makefile
    printf 'out/deep/%%.o: %%.c\n\t$(CC) $(CFLAGS) $(OWN) -c -o $@ $<\nOWN = -DOWN_FLAG\n' >>Makefile
    prof-adapt --apply --opt-in
    # As for a colleague, whose cache knows nothing of this tree.
    export XDG_CACHE_HOME=$BATS_TEST_TMPDIR/colleague
    make -s
    assert_plain
    strace -f -qq -e execve -o ../trace make -s
    assert_equal "$(grep -c execve ../trace)" 1
    make -s PROFWRAP=1
    assert_instrumented
    run -0 without_profwrap make -s
    assert_output --partial 'stays instrumented'
    make -s
    assert_plain
    assert [ ! -e .profwrap-built ]
    prof-adapt --rebuild
    assert_instrumented
    prof-adapt --revert
    assert [ ! -e .profwrap-built ]
}

@test "linkers, strip and a site's compiler script get a prefix too" {
    project
    printf '#!/bin/sh\nexec gcc "$@"\n' >../site-compiler && chmod +x ../site-compiler
    cat >Makefile <<'END'
STRIP = strip
QUIET = @
app: app.o work.o
	$(LD) -r -o all.o $^
	$(QUIET)$(CC) -o $@ all.o -lm
	$(STRIP) $@
CFLAGS = -DOWN_FLAG
END
    prof-adapt --apply --rebuild
    assert_prefixes Makefile CC LD STRIP
    assert_instrumented
    prof-adapt --apply --rebuild='make -B CC=../site-compiler' -- CC=../site-compiler
    assert_prefixes Makefile CC LD STRIP
    assert_instrumented
}

@test "a missing compiler is named, and is no reason for the hook" {
    project
    echo 'CC = /opt/none/gcc' >>Makefile
    prof-adapt -- CC=sitecc 2>&1 | grep -q 'the compiler sitecc is missing'
    run -0 prof-adapt --apply
    assert_output --partial 'the compiler /opt/none/gcc is missing'
    assert_prefixes Makefile CC
    make -s CC=gcc
    assert_instrumented
}

@test "a generator that reads a source, or talks of compilers, is no reason for the hook" {
    project
    printf '#!/bin/sh\n# Run by make.\necho "/* for cc -c; to strip this, run make */"\nwc -l "$2"\n' >gen
    printf 'app.o: size\nsize:\n\tsh gen $(CC) work.c >$@\n\t$(MAKE) $(QUIETLY) -f /dev/null -C . app.c\n' >>Makefile
    echo 'QUIETLY = --no-print-directory' >>Makefile
    prof-adapt | grep -q '^+CFLAGS += '
}

@test "a sub-make that runs only when saved settings differ gets its block" {
    project recursive-static-library
    cat >Makefile <<'END'
CFLAGS = -DOWN_FLAG
app: app.o
	$(CC) $(LDFLAGS) -o $@ app.o lib/*.a -lm
-include .settings
ifndef SAVED
app.o: deps
endif
deps:
	echo SAVED=1 >.settings && $(MAKE) -C lib
END
    make -s
    prof-adapt --apply
    rm .settings
    make -s
    assert_instrumented
}

@test "so does the hook" {
    XDG_CACHE_HOME="$BATS_TEST_TMPDIR/José's cache" run -2 prof-adapt --print-hook
    XDG_CACHE_HOME="$BATS_TEST_TMPDIR/José #1" builds_with libs-in-ldflags --intercept
}

@test "make follows PROFWRAP=0 and back, in any folder, and rebuilds only then" {
    for form in --apply --exclude=none --intercept; do
        mkdir -- "$form" && cd -- "$form" && project recursive-static-library
        prof-adapt --apply $form
        make -s PROFWRAP=0
        make -s
        assert_instrumented
        cp app kept
        times=$(stat -c %y app kept lib/*.o)
        make -n PROFWRAP=0
        make -s
        assert_equal "$(stat -c %y app kept lib/*.o)" "$times"
        for plainly in 'make PROFWRAP=0' 'env PROFWRAP=0 make' 'prof-wrap --off make'; do
            $plainly
            assert_plain
            run -1 prof-check -q lib/work.o
            times=$(stat -c %y app)
            $plainly
            assert_equal "$(stat -c %y app)" "$times"
            make -s
            assert_instrumented
        done
        make -s -C lib PROFWRAP=0
        make -s
        assert_instrumented
        cd ..
    done
}

@test "PROFWRAP=0 reaches objects outside the folder" {
    project objects-outside-directory
    cd proj
    prof-adapt --apply
    make -s
    make -s PROFWRAP=0
    run -1 grep -rl profwrap .. --include='*.o'
}

@test "the hook keeps the Makefile's own shell" {
    project compiler-hard-coded
    printf '.ONESHELL:\nSHELL = bash\napp: check\ncheck:\n\t[[ $(SHELL) = bash ]]\n' >>Makefile
    prof-adapt --apply --rebuild
    assert_instrumented
}

@test "the hook works under a shell that is not like sh" {
    project compiler-hard-coded
    printf '#!/bin/sh\n[ "$1" = -c ] && exec sh "$@"\n' >other && chmod +x other
    echo 'SHELL = ./other' >>Makefile
    prof-adapt --apply --rebuild
    assert_instrumented
    make -s PROFWRAP=0
    assert_plain
}

@test "names survive strip, and --exclude picks sources" {
    project
    printf '\tstrip $@\n' >>Makefile
    prof-adapt --apply --rebuild --exclude 'work\.c$'
    ./app
    assert_calls step=10
    run prof-report --format csv
    refute_line --regexp '^work,[1-9]'
}

@test "prof-wrap over an adapted Makefile instruments once" {
    project
    prof-adapt --apply
    prof-wrap make -s
    assert_instrumented
}

@test "--counts and MPI wrappers reach an adapted Makefile" {
    project mpi-compiler
    sed -i -e '1i #include <mpi.h>' -e 's/return 0;/int on;\n&/; s/return 0;/return MPI_Initialized(\&on);/' app.c
    prof-adapt --apply --rebuild --counts
    ./app
    prof-report --view mpi --format csv | grep -q '^MPI_Initialized,1,'
    prof-report --view loops --format csv | grep -Eq 'app.c,[0-9]+,step,[0-9]+,10,1000,'
}

@test "what no edit can instrument is refused, and nothing changes" {
    project
    # A stand-in for a GCC without plugin support.
    printf '#!/bin/sh\ncase "$*" in *-fplugin*) exit 1; esac\nexec gcc "$@"\n' >../gcc
    chmod +x ../gcc
    before=$(contents)
    for form in --apply --intercept; do
        run -2 prof-adapt --apply $form --counts -- CC=../gcc
        assert_output --partial 'needs a compiler that loads plugins'
    done
    assert_equal "$(contents)" "$before"
}

@test "a failed rebuild shows the error and how to undo" {
    project
    echo 'syntax error' >>work.c
    run prof-adapt --apply --rebuild
    assert_failure
    assert_output --partial 'work.c:'
    assert_output --partial 'prof-adapt --revert'
}

@test "--rebuild=COMMAND succeeds only if the program is instrumented" {
    project
    make -s
    run prof-adapt --apply --rebuild='make -s PROFWRAP=0'
    assert_failure
    prof-adapt --rebuild='touch ran && make -s -j2'
    assert [ -f ran ]
    assert_instrumented
}

@test "revert keeps the user's later edits, and saves those inside the block" {
    project
    cp Makefile ../expected
    prof-adapt --apply
    sed -i 's/-O2/-O3/' Makefile ../expected
    echo '# later' | tee -a Makefile >>../expected
    sed -i '/^endif/i # inside' Makefile
    prof-adapt --revert
    cmp Makefile ../expected
    grep -q -- -O2 Makefile.profwrap.bak
    grep -q '# inside' Makefile.profwrap.bak.2
}

@test "Makefiles adapted by version 0.1 still build, come up to date, and revert" {
    for form in flags hook; do
        mkdir $form && cd $form
        project
        cp "$FIXTURES/adapt/0.1-$form"/* .
        make -s
        assert_instrumented
        make -s PROFWRAP=0
        assert_plain
        cp -a . ../$form-updated
        prof-adapt --apply ../$form-updated
        grep -q 'format 2' ../$form-updated/Makefile
        [ $form = flags ] || grep -q -- --exclude=none ../$form-updated/Makefile
        prof-adapt --revert ../$form-updated
        prof-adapt --revert
        cmp Makefile ../$form-updated/Makefile
        cmp Makefile "$FIXTURES/adapt/0.1-$form/Makefile.profwrap.bak"
        assert [ ! -e Makefile.profwrap.bak ]
        cd ..
    done
}

@test "a Makefile adapted by version 0.2 still builds and reverts" {
    project
    cp "$FIXTURES/adapt/0.2-opt-in/Makefile" .
    make -s PROFWRAP=1
    assert_instrumented
    prof-adapt --revert
    cmp Makefile "$TESTS/cases/builds/libs-in-ldflags/Makefile"
}

@test "generated Makefiles: their own flags survive, and revert undoes apply" {
    for seed in $(seq "${SEEDS:-30}"); do
        rm -rf ./*
        project
        awk -v seed="$seed" -f "$FIXTURES/adapt/random-makefile.awk" >Makefile
        before=$(contents)
        own=$(make -n)
        prof-adapt --apply 2>../log || fail "seed $seed: $(cat ../log)"
        diff -w <(make -n PROFWRAP=0) - <<<"$own"
        # Word by word, the commands only gain.
        run diff --minimal <(tr -s ' ' '\n' <<<"$own") <(make -n | tr -s ' ' '\n')
        refute_output --regexp $'\n<'
        prof-adapt --revert 2>../log
        assert_equal "$(contents)" "$before"
    done
}

@test "guided use goes from a plain program to its report" {
    project
    make -s
    expect "$FIXTURES/adapt/guided.exp" as-it-is
    assert [ -d profwrap.out ]
    assert [ ! -e Makefile.profwrap.bak ]
    expect "$FIXTURES/adapt/guided.exp" measure
    grep -q '# my note' Makefile
    assert [ -f typed ]
    assert_instrumented
    expect "$FIXTURES/adapt/guided.exp" keep
}

@test "guided use asks again after a failed dry run, build or run" {
    project
    printf 'ifndef KIND\n$(error set KIND)\nendif\nCC = gcc $(MORE)\n' >>Makefile
    sed -i '1i #ifndef MORE\n#error more\n#endif' work.c
    expect "$FIXTURES/adapt/guided.exp" stumble
    grep -q -- --opt-in Makefile
}

@test "quitting guided use changes nothing" {
    project
    make -s
    cp Makefile other.mk
    before=$(contents)
    for how in discard end-of-input interrupt; do
        expect "$FIXTURES/adapt/guided.exp" $how
        assert_equal "$(contents)" "$before"
    done
}

@test "the manual's examples work" {
    project
    sed -n '/^\.Sh EXAMPLES/,/^\.Sh SEE/s/^\$ //p' "$TESTS/../man/prof-adapt.1" >../examples
    assert [ "$(wc -l <../examples)" -ge 6 ]
    bash -e ../examples
    assert_plain
}

@test "prof-report names the reader of another profiler's result" {
    project
    prof-adapt --apply --rebuild -p gprof
    ./app
    for operand in '' gmon.out; do
        run -2 prof-report $operand
        assert_line 'prof-report: gmon.out is from gprof; read it with:  gprof -b PROGRAM gmon.out'
    done
    prof-adapt --apply --rebuild
    ./app
    run -0 prof-report
    refute_output --partial gprof
    mkdir 'scorep-a b' && echo cube >'scorep-a b/profile.cubex'
    touch -d tomorrow 'scorep-a b/profile.cubex'
    run -0 prof-report
    assert_line --regexp "from Score-P; read it with: .* -r 'scorep-a b/profile.cubex'"
}

@test "a plain generator beside a larger, instrumented library does not fail the rebuild" {
    mkdir library && cd library
    echo 'int main(void) { return 0; }' >probe.c
    echo 'char table[200000] = {1}; int look(int at) { return table[at]; }' >table.c
    # shellcheck disable=SC2016
    printf '%s\n' 'MADE := $(shell cc probe.c -o probe)' 'library: table.o probe' \
        $'\t$(AR) rcs libtable.a $<' >Makefile
    run -0 prof-adapt --intercept --apply --rebuild
    assert_output --partial "./probe is not instrumented"
    assert_output --partial "instrumented code but no program"
    sed -i s/200000/2/ table.c
    rm table.o
    run -1 prof-adapt --intercept --apply --rebuild
    assert_output --partial "nothing will be recorded"
}

@test "a copy of a library that a sub-make builds follows each switch" {
    project
    mkdir lib
    printf 'work.so: ../work.c\n\t$(CC) $(CFLAGS) -DOWN_FLAG -fPIC -shared -o $@ $< -lm\n' >lib/Makefile
    printf 'work.so: lib/work.so\n\tcp $< $@\nlib/work.so: | lib ;\n.PHONY: lib\nlib:\n\t$(MAKE) -C lib\n' >Makefile
    make -s
    prof-wrap --shims make -s
    prof-check -q work.so
    prof-wrap --off --shims make -s
    assert_plain work.so
    prof-adapt --apply
    for switch in 1 0 1; do
        make -s PROFWRAP=$switch
        run "-$((1 - switch))" prof-check -q work.so
    done
    prof-adapt --revert
    make -s
    assert_plain work.so
}

@test "the prefix is found where the Makefile sets PATH" {
    project
    printf 'PATH := /usr/bin:/bin\napp: app.c work.c\n\t$(CC) -DOWN_FLAG -o $@ $^ -lm\n' >Makefile
    prof-adapt --apply
    assert_prefixes Makefile CC
    make -s
    assert_instrumented
}

@test "flags that are quoted in a command stay as they are, and need no hook" {
    for recipe in 'sed "s/@C@/$(CFLAGS)/;s/@L@/$(LDFLAGS)/" app.in >app.pc' \
        '$(CC) $(CFLAGS) -DBUILT_WITH="\"$(CFLAGS)\"" -c app.c -o info.o'; do
        project
        echo '@C@,@L@' >app.in
        printf 'CFLAGS = -DOWN_FLAG\napp: app.o work.o\n\t$(CC) $(LDFLAGS) -o $@ $^ -lm\n\t%s\n' "$recipe" >Makefile
        prof-adapt --apply
        assert_prefixes Makefile CC
        make -sB
        assert_instrumented
    done
    assert_equal "$(cat app.pc)" -DOWN_FLAG,
}

@test "a script that is given the compiler and its flags to record does not force the hook" {
    project
    printf '#!/bin/sh\necho "$@" >info\n' >record && chmod +x record
    printf 'CFLAGS = -DOWN_FLAG\napp: app.o work.o\n\t%s\n\t%s\n' \
        '$(CC) -o $@ $^ -lm $(LDFLAGS)' './record "$(CC)" "$(CFLAGS)"' >Makefile
    prof-adapt --apply
    assert_appends Makefile CFLAGS LDFLAGS
    make -s
    assert_instrumented
}

@test "two Makefiles share one block in a file that the top one includes too" {
    project
    printf 'VPATH = ..\nCFLAGS = -O2 -DOWN_FLAG\nLIBS = -lm\n' >make.inc
    printf 'include make.inc\nall:\n\t$(MAKE) -C a\n\t$(MAKE) -C b\n' >Makefile
    for folder in a b; do
        mkdir $folder
        printf 'include ../make.inc\napp: app.o work.o\n\t$(CC) -o $@ $^ $(LIBS)\n' >$folder/Makefile
    done
    before=$(contents)
    assert_equal "$(lines_added)" 9
    prof-adapt --apply --opt-in
    assert_appends make.inc CFLAGS LIBS
    run prof-adapt --apply --opt-in
    assert_output --partial 'already adapted'
    prof-adapt --revert
    assert_equal "$(contents)" "$before"
    prof-adapt --apply --opt-in
    prof-adapt --rebuild
    assert_instrumented b/app
    make -s
    assert_plain b/app
    # A block in make.inc would be undone by the first line, and noticed by the second.
    cp b/Makefile ../b.mk
    for lines in 'CFLAGS = -DOWN_FLAG' 'ifeq ($(LIBS),-lm)\nendif'; do
        printf '%b\n' "$lines" | cat ../b.mk - >b/Makefile
        prof-adapt --apply
        run -1 grep -q profwrap make.inc
        assert_appends b/Makefile CFLAGS LIBS
        make -s
        assert_instrumented b/app
    done
}

@test "--revert sees to an instrumented program whose rule has no prerequisites" {
    project
    printf 'app:\n\t$(CC) $(CFLAGS) -DOWN_FLAG -o $@ app.c work.c -lm\n' >Makefile
    prof-adapt --apply --rebuild
    assert_instrumented
    run -0 prof-adapt --revert
    assert_output --partial 'deleted app'
    make -s
    assert_plain
    # Such a recipe may be meant to run once.
    printf '\tdate >>log\n' >>Makefile
    prof-adapt --apply --rebuild
    run -0 prof-adapt --revert
    assert_output --partial 'app may stay instrumented'
    make -s
    assert_instrumented
    assert_equal "$(wc -l <log)" 1
}

@test "a top Makefile that starts a sub-make only for a newer source follows the switch" {
    project
    mkdir src && mv ./*.c Makefile src
    printf 'APP = src/app\nSOURCES = $(wildcard src/*.c)\n$(APP): $(SOURCES)\n\t$(MAKE) -C src\n' >Makefile
    prof-adapt --apply
    for switch in 1 0 1; do
        make -s PROFWRAP=$switch
        run "-$((1 - switch))" prof-check -q src/app
    done
}

@test "--revert deletes what a sub-make built for such a rule, unless its recipe does more" {
    project
    mkdir src && mv ./*.c Makefile src
    printf 'src/app:\n\t$(MAKE) -C src\n' >Makefile
    prof-adapt --apply --rebuild
    prof-adapt --revert
    make -s
    assert_plain src/app
    printf '\tdate >>log\n' >>Makefile
    prof-adapt --apply --rebuild
    run -0 prof-adapt --revert
    assert_output --partial 'src/app may stay instrumented'
    make -s
    assert_equal "$(wc -l <log)" 1
}

@test "--revert keeps an instrumented program that its rule only asks for" {
    project
    printf 'app: tool\ntool:\n\t@echo build tool by hand\n' >>Makefile
    prof-wrap cc -DOWN_FLAG app.c work.c -o tool -lm
    prof-adapt --apply --intercept
    prof-adapt --revert
    assert_instrumented tool
}
