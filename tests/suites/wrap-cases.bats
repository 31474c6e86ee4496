#!/usr/bin/env bats
# The acceptance cases of tests/cases/builds, through prof-wrap.
load ../helpers

try() {
    "$TESTS/cases/run" wrap "$BATS_TEST_DESCRIPTION"
}

@test "every case is listed here" {
    local case
    for case in "$TESTS"/cases/builds/*; do
        grep -q "^@test \"${case##*/}\"" "$BATS_TEST_FILENAME" || fail "${case##*/} is not"
    done
}

@test "builtin-rules" { try; }
@test "clean-destroys-results" { try; }
@test "compiler-absolute-path" { try; }
@test "compiler-behind-ccache" { try; }
@test "compiler-ccache-on-path" { try; }
@test "compiler-clang-werror" { try; }
@test "compiler-hard-coded" { try; }
@test "compiler-name-is-read" { try; }
@test "dependency-files" { try; }
@test "feature-probe" { try; }
@test "flags-pipe" { try; }
@test "generated-by-automake" { try; }
@test "generated-by-cmake" { try; }
@test "generator-program" { try; }
@test "language-cxx" { try; }
@test "language-fortran" { try; }
@test "libs-in-ldflags" { try; }
@test "link-lto" { try; }
@test "link-partial" { try; }
@test "link-static" { try; }
@test "link-stripped" { try; }
@test "mpi-compiler" { try; }
@test "name-gnumakefile-wins" { try; }
@test "name-lowercase" { try; }
@test "name-uppercase" { try; }
@test "objects-outside-directory" { try; }
@test "one-step" { try; }
@test "one-step-shell-loop" { try; }
@test "recursive-line-with-side-effect" { try; }
@test "recursive-literal-make" { try; }
@test "recursive-static-library" { try; }
@test "response-file" { try; }
@test "rules-from-eval" { try; }
@test "rules-in-included-file" { try; }
@test "shared-library" { try; }
@test "tail-owned-by-makedepend" { try; }
@test "text-latin1-no-final-newline" { try; }
@test "variables-copied-early" { try; }
@test "variables-odd-names" { try; }
@test "variables-on-command-line" { try; }
@test "variables-override" { try; }
@test "variables-per-target" { try; }
