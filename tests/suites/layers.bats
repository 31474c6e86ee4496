#!/usr/bin/env bats
# The runtime's includes point one way.

load ../helpers

# Lines of "FILE INCLUDED", both relative to src/runtime.
includes() {
    (cd "$TESTS/../src/runtime" && grep -r --include='*.[chS]' '^#include "runtime/' .) |
        sed 's|^\./\(.*\):#include "runtime/\(.*\)".*|\1 \2|'
}

@test "no layer of the runtime includes one above it" {
    # The hooks' header is the interface that programs are linked against, and needs no layer.
    # shellcheck disable=SC2016
    run -0 awk -v order="hooks base code record output sources lifecycle" '
        BEGIN { for (count = split(order, names); count; count--) height[names[count]] = count }
        { split($1, from, "/"); split($2, to, "/") }
        !(from[1] in height) || height[to[1]] > height[from[1]] { print }
        END { if (NR < 100) print "too few includes were found" }' < <(includes)
    assert_output ""
}

@test "no files of the runtime include each other, however indirectly" {
    run -0 tsort < <(includes | sed 's/\.[chS]\b//g')
}

@test "of the rest of profwrap, the runtime includes only the formats" {
    run -1 grep -rP '^#include "(?!runtime/|format/)' "$TESTS/../src/runtime"
}
