#!/usr/bin/env bats
# What `make install` leaves, staged from this build tree. tests/install/run has the slow tests.

load ../helpers

setup_file() {
    make -s -C "$PROFWRAP_BUILD_DIR" install DESTDIR="$BATS_FILE_TMPDIR/stage" >/dev/null
    local command
    command=$(find "$BATS_FILE_TMPDIR/stage" -type f -name prof-wrap)
    export PREFIX=$BATS_FILE_TMPDIR/moved
    mv "${command%/bin/prof-wrap}" "$PREFIX"
}

# complete_line WORD...: what bash offers for the last word, split as readline would.
complete_line() {
    PATH=$PREFIX/bin:$PATH XDG_DATA_DIRS=$PREFIX/share:/usr/share bash -s -- "$@" <<'END' | sort | xargs
. /usr/share/bash-completion/bash_completion
compopt() { :; }
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"
COMP_LINE=${COMP_LINE/ = /=} && COMP_POINT=${#COMP_LINE}
__load_completion "$1" && _profwrap "$1"
printf '%s\n' "${COMPREPLY[@]}"
END
}

@test "a moved install does the main job" {
    "$TESTS/install/main-job" "$PREFIX"
}

@test "when profwrap moves, dependency files stop no make, and prof-wrap mends the tree" {
    cp -a "$PREFIX" first
    echo 'int main(void) { return 0; }' >app.c
    printf '#include <profwrap.h>\nint other;\n' >other.c
    printf '%s\n' 'CFLAGS = -MD' 'app: app.o other.o' 'app.o: CC = clang' '-include *.d' >Makefile
    first/bin/prof-wrap make
    mv first second
    run -0 make -n
    # As release 0.1 wrote them.
    sed -i '/:$/d' ./*.d
    second/bin/prof-wrap make
    ./app
    assert_calls main=1
    mv second third
    echo 'int other;' >other.c
    third/bin/prof-wrap --off make
    ./app
}

@test "each command has --help, --version and a manual" {
    for command in prof-{wrap,adapt,check,run,report}; do
        run -0 "$PREFIX/bin/$command" --help
        assert_line --partial "$command [OPTION...]"
        run -0 "$PREFIX/bin/$command" --version
        assert_output --regexp "^$command \(profwrap\) [0-9.]+$"
        assert [ -f "$PREFIX/share/man/man1/$command.1" ]
    done
}

@test "every page that the manual refers to is installed, and its links hold" {
    cd "$PREFIX/share/doc/profwrap"
    local page target
    for page in README.md docs/*.md; do
        while read -r target; do
            assert [ -f "$(dirname "$page")/$target" ]
        done < <(grep -oP '\]\(\K[^)#]+' "$page")
    done
    while read -r target; do
        assert [ -f "$target" ]
    done < <(grep -rohP 'docs/\w+\.md' . ../../man | sort -u)
    while read -r page target; do
        assert [ -f "../../man/man$target/$page.$target" ]
    done < <(grep -rohP '^\.Xr \Kprof(-|wrap)\S* \d' ../../man | sort -u)
    assert_equal "$(ls docs)" "$(ls "$TESTS/../docs")"
}

@test "pkg-config finds the header and the definitions of a moved install" {
    PKG_CONFIG_PATH=$(dirname "$(find "$PREFIX" -name profwrap.pc)")
    export PKG_CONFIG_PATH
    read -ra flags < <(pkg-config --cflags --libs profwrap)
    run -0 gcc "${flags[@]}" -M -x c - <<<'#include <profwrap.h>'
    assert_output --partial "$PREFIX/"
    assert [ -f "$(pkg-config --variable=profilersdir profwrap)/builtin.yaml" ]
    assert_equal "prof-wrap (profwrap) $(pkg-config --modversion profwrap)" "$(prof-wrap --version)"
}

@test "bash completes options, profilers, views, formats and the wrapped command" {
    assert_equal "$(complete_line prof-check --j)" --json
    assert_equal "$(complete_line prof-adapt --rev)" --revert
    assert_equal "$(complete_line prof-wrap -p gp)" "gperftools gprof"
    assert_equal "$(complete_line prof-wrap --profiler = sco)" scorep
    assert_equal "$(complete_line prof-report --view tre)" tree
    assert_equal "$(complete_line prof-report --format = c)" "callgrind csv"
    assert_equal "$(complete_line prof-wrap -p gprof prof-ch | xargs -n1 | uniq)" prof-check
    assert_equal "$(complete_line prof-run --label x prof-check --qu)" --quiet
    assert_equal "$(complete_line prof-wrap --loops prof-check --qu)" --quiet
}

@test "configure names each missing library with its package" {
    # A copy, since configure refuses a source tree that is configured already.
    (cd "$TESTS/.." && cp -r --parents configure build-aux src/format "$OLDPWD")
    chmod -R u+w .
    run -1 env PKG_CONFIG_LIBDIR=/nowhere PKG_CONFIG_PATH= ac_cv_lib_iberty_cplus_demangle=no ./configure
    for package in libglib2.0-dev libyaml-dev libelf-dev libdw-dev libjansson-dev libiberty-dev; do
        assert_line --partial "(Debian: $package;"
    done
}
