#!/usr/bin/env bats
# Finding installs, and users' own definitions.

load ../helpers
load ../profilers

setup_file() {
    install_stand_ins caliper dlio scorep tau
}

setup() {
    enter_scratch
    cp "$FIXTURES"/profilers/app/* .
}

# assert_finds NAME TEXT [VARIABLE=VALUE...]: a link with that profiler has TEXT in it.
assert_finds() {
    run -0 env "${@:3}" prof-wrap -p "$1" --show gcc app.c
    assert_output --partial "$2"
}

@test "--profiler-dir takes a prefix, or a folder or file in it" {
    for place in "" /lib64 /include/ /lib64/libdlio_profiler.so; do
        run -0 prof-wrap -p dlio --profiler-dir "$STAND_INS/dlio$place" --show gcc app.c
        assert_output --partial "-Wl,-rpath,$STAND_INS/dlio/lib64"
    done
}

@test "an install is found by its variable, the search paths, pkg-config and pip" {
    assert_finds scorep "$STAND_INS/scorep/bin/scorep " SCOREP_ROOT="$STAND_INS/scorep"
    assert_finds scorep "$STAND_INS/scorep/bin/scorep " PATH="$STAND_INS/scorep/bin:$PATH"
    assert_finds tau -ltau TAU_MAKEFILE="$STAND_INS/tau/x86_64/lib/Makefile.tau"
    assert_finds dlio "-L$STAND_INS/dlio/lib64" LD_LIBRARY_PATH="$STAND_INS/dlio/lib64"
    assert_finds caliper "-L$STAND_INS/caliper/lib" \
        PKG_CONFIG_PATH="$STAND_INS/caliper/lib/pkgconfig"
    python3 -m venv --without-pip venv
    packages=$(echo "$PWD"/venv/lib/python3*/site-packages)
    cp -r "$STAND_INS/dlio" "$packages/dlio_profiler"
    assert_finds dlio "-L$packages/dlio_profiler/lib64" PATH="$PWD/venv/bin:$PATH"
}

@test "one of TAU's several configurations must be named" {
    cp -r "$STAND_INS/tau" tau
    touch tau/x86_64/lib/Makefile.tau-mpi
    run -2 prof-wrap -p tau --profiler-dir tau --show gcc app.o
    assert_output --regexp 'several configurations.*/Makefile.tau-mpi'
    prof-wrap -p tau --profiler-dir tau/x86_64/lib/Makefile.tau-mpi --show gcc app.o
}

@test "an install whose path has blanks and wildcards works" {
    cp -r "$STAND_INS/dlio" 'my [dlio]*'
    sed -i 's/ LD_PRELOAD=.*//' "$(own_copy dlio)"
    run prof-wrap -p dlio --profiler-dir 'my [dlio]*' make
    measure
    assert_events pass 3
}

# own_copy NAME: copies a shipped definition to the user's folder, and prints the copy's path.
own_copy() {
    mkdir -p "$XDG_CONFIG_HOME/profwrap/profilers"
    cp "$TESTS/../share/profilers/$1.yaml" "$XDG_CONFIG_HOME/profwrap/profilers"
    chmod u+w "$XDG_CONFIG_HOME/profwrap/profilers/$1.yaml"
    echo "$XDG_CONFIG_HOME/profwrap/profilers/$1.yaml"
}

@test "a missing profiler is reported with the places tried, before anything is touched" {
    before=$(ls -lA --full-time)
    run -2 env DLIO_PROFILER_DIR="$PWD" prof-wrap -p dlio make
    assert_line --partial 'DLIO_PROFILER_ROOT: not set'
    assert_line --partial "DLIO_PROFILER_DIR: $PWD has no libdlio_profiler.so"
    assert_line --partial "site-packages"
    assert_line --partial 'pip install dlio_profiler_py'
    run -2 prof-adapt -p gprof --profiler-dir nowhere --apply
    assert_line --partial 'nowhere does not exist'
    assert_equal "$(ls -lA --full-time)" "$before"
}

@test "an install that cannot work is refused" {
    cp -r "$STAND_INS/dlio" a,b
    run -2 prof-wrap -p dlio --profiler-dir a,b make
    assert_output --partial 'a comma'
    cp -r "$STAND_INS/tau" tau
    printf '#!/bin/sh\necho no licence >&2; exit 1\n' >tau/x86_64/bin/tau_cc.sh
    run -2 prof-wrap -p tau --profiler-dir tau make
    assert_output --regexp 'TAU does not work: .*no licence'
}

@test "an unknown name lists the names, and one that is only recognised says so" {
    run -2 prof-wrap -p score-p make
    assert_output --regexp 'no profiler is named "score-p".* scorep '
    run -2 prof-wrap -p darshan make
    assert_output --partial 'only recognised'
}

@test "--list says where each profiler is, or how to get it" {
    run -0 env CALIPER_ROOT="$STAND_INS/caliper" prof-wrap --list
    assert_output --regexp $'\ncaliper [^\n]*\n +installed in '"$STAND_INS/caliper"
    assert_output --regexp $'\nmpip [^\n]*\n +not found; get it: spack'
    assert_output --regexp $'Only recognised[^\n]*\n.* darshan '
}

@test "the manual's definition works" {
    mkdir own
    sed -n '/^.Sh EXAMPLES/,/^.Ed/p' "$TESTS/../man/profwrap-profiler.5" | grep -v '^\.\|^Save' \
        >own/pgo.yaml
    run env PROFWRAP_PROFILER_PATH=own prof-wrap -p pgo make
    measure
    assert_output --partial 'COUNTERS arcs'
}

@test "a user's definition hides the shipped one, and the path hides both" {
    sed -i 's/compile: -pg/& -DFROM_CONFIG/' "$(own_copy gprof)"
    assert_finds gprof -DFROM_CONFIG
    mkdir first
    printf 'title: t\nbuild: [compile: -DFROM_PATH]' >first/gprof.yml
    assert_finds gprof -DFROM_PATH PROFWRAP_PROFILER_PATH=missing::first
}

@test "a definition can replace the compiler and give it an environment" {
    mkdir -p own/bin
    cat >own/bin/own-cc <<'EOF'
#!/bin/sh
exec gcc $OWN_OPTIONS "$@"
EOF
    chmod +x own/bin/own-cc
    cat >own/own.yaml <<'EOF'
title: Own
install: {tool: own-cc}
build: [{when: c, compiler: "${tool}", environment: OWN_OPTIONS=-pg}]
measure: [read: "gprof -b ${program}"]
EOF
    run env PROFWRAP_PROFILER_PATH=own prof-wrap -p own --profiler-dir own make
    measure
    assert_line --regexp ' 21 .* work$'
}

@test "each command names the file, line and column of a mistake" {
    printf 'title: t\nbuild:\n  - complie: -pg\n' >bad.yaml
    export PROFWRAP_PROFILER_PATH=$PWD
    for command in "prof-wrap -p bad make" "prof-wrap --list" "prof-adapt -p bad" \
        "prof-check /bin/sh"; do
        run -2 sh -c "$command"
        assert_output --partial "$PWD/bad.yaml:3:5: unknown key \"complie\""
    done
}

@test "a definition that is huge, or no regular file, is refused unread" {
    truncate -s 1G huge.yaml
    mkfifo pipe.yaml
    run -2 env PROFWRAP_PROFILER_PATH=. prof-wrap -p huge make
    assert_output --partial 'huge.yaml: larger than the limit'
    run -2 env PROFWRAP_PROFILER_PATH=. prof-wrap -p pipe make
    assert_output --partial 'pipe.yaml: not a regular file'
}

@test "a compiler family may be written in capitals" {
    mkdir own
    echo '{title: Mine, build: [{family: GCC, compile: -DMINE}]}' >own/mine.yaml
    assert_finds mine -DMINE PROFWRAP_PROFILER_PATH=own
}
