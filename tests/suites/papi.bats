#!/usr/bin/env bats
# PROFWRAP_EVENTS with the real libpapi. Software-defined events work where there are no hardware
# counters, and have exact values.

load ../helpers
load ../tables

APPLES=sde:::orchard::apples PEARS=sde:::orchard::pears

setup_file() {
    export XDG_CACHE_HOME=$BATS_FILE_TMPDIR/cache EVENTS=$BATS_FILE_TMPDIR/events
    cd "$BATS_FILE_TMPDIR" || return
    prof-wrap gcc -O2 -pthread "$FIXTURES/papi/events.c" -lsde -o "$EVENTS"
}

# count EVENT FUNCTION [OPTION...]: that cell of the CSV, or "no column".
count() {
    prof-report --format csv "${@:3}" 2>/dev/null | awk -F, -v event="$1" -v name="$2" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == event) column = i }
        $1 == name { print column ? $column : "no column" }'
}

@test "each event is a column, counted per thread; short calls share the count of their caller" {
    run env PROFWRAP_EVENTS="$APPLES,$PEARS,$APPLES" "$EVENTS"
    assert_success
    assert_output ''
    assert_equal "$(count $APPLES pick)" 1270
    assert_equal "$(count $PEARS pick)" 3
    assert_equal "$(count $APPLES pick --thread 1)" 70
    assert_equal "$(count $APPLES pick --view tree | sort -n | xargs)" '70 1200'
    assert_equal "$(prof-report --format csv | awk -F, -v event=$APPLES '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == event) column = i }
        NR > 1 { sum += $column } END { print sum }')" 6270
    assert_equal "$(count $APPLES main)" 0
    # PAPI's own reading of /proc is not the program's I/O.
    run rows io 1
    assert_output ''
    run prof-report
    assert_line --regexp 'apples +pears +function'
}

@test "PAPI is not loaded unless it is asked for" {
    run env LD_DEBUG=files "$EVENTS"
    refute_output --partial libpapi
    assert_equal "$(count $APPLES pick)" 'no column'
}

@test "a program that starts and shuts down PAPI itself is not disturbed, nor does it disturb" {
    prof-wrap gcc -O2 -pthread -DUSES_PAPI "$FIXTURES/papi/events.c" -lpapi -lsde -o own
    PROFWRAP_EVENTS=$APPLES ./own
    assert_equal "$(count $APPLES pick)" 1270
}

@test "PAPI_TOT_INS is counted where the hardware allows, and otherwise named in one line" {
    run env PROFWRAP_EVENTS="PAPI_TOT_INS,$APPLES" "$EVENTS"
    assert_success
    if prof-wrap --list-events | grep -q '^ *PAPI_TOT_INS '; then
        assert [ "$(count PAPI_TOT_INS many_tiny)" -gt 5000 ]
    else
        assert_output --regexp '^profwrap: PAPI_TOT_INS is not counted [^'$'\n'']*$'
        assert_equal "$(count PAPI_TOT_INS pick)" 'no column'
    fi
    assert_equal "$(count $APPLES pick)" 1270
}

@test "an unknown event gets one line, and one that never has a value gets no zeros" {
    run env PROFWRAP_EVENTS=NO_SUCH_EVENT "$EVENTS"
    assert_success
    assert_output --regexp '^profwrap: NO_SUCH_EVENT is not counted .*--list-events'
    assert_calls pick=3
    run prof-report --width 0
    assert_line --partial 'PROFWRAP_EVENTS: NO_SUCH_EVENT is not counted'

    PROFWRAP_EVENTS=sde:::orchard::plums,$APPLES "$EVENTS"
    assert_equal "$(count $APPLES pick)" 1270
    assert_equal "$(count sde:::orchard::plums pick)" ''
    run prof-report --width 0
    assert_line 'PAPI never gave a count for sde:::orchard::plums.'
}

# A stand-in for another release: the real PAPI behind a libpapi.so that wants another version.
@test "any major version of PAPI works" {
    echo '#include <dlfcn.h>
        #include <papi.h>
        int PAPI_library_init(int version) {
            int (*real)(int) = dlsym(RTLD_NEXT, "PAPI_library_init");
            return version == WANTED && real(PAPI_VER_CURRENT) > 0 ? version : PAPI_EINVAL;
        }' >other.c
    for version in 5,7 9,1; do
        gcc -shared -fPIC -D_GNU_SOURCE -DWANTED="PAPI_VERSION_NUMBER($version,0,0)" other.c \
            -Wl,--no-as-needed -lpapi -o other.so
        mv other.so libpapi.so
        LD_LIBRARY_PATH=$PWD PROFWRAP_EVENTS=$APPLES "$EVENTS"
        assert_equal "$(count $APPLES pick)" 1270
        rm libpapi.so
    done
}

@test "a library that lacks a symbol, or cannot be loaded, gets one line; the program is profiled" {
    gcc -shared -xc /dev/null -o libpapi.so
    run env LD_LIBRARY_PATH="$PWD" PROFWRAP_EVENTS=PAPI_TOT_CYC "$EVENTS"
    assert_success
    assert_output --regexp '^profwrap: no events are counted: .* has no PAPI_library_init; .*needed$'
    assert_calls pick=3

    # A damaged file under each of its names hides the real one.
    for name in $(PATH=$PATH:/sbin ldconfig -p | awk '$1 ~ /^libpapi\.so/ { print $1 }'); do
        echo damaged >"$name"
    done
    run env LD_LIBRARY_PATH="$PWD" PROFWRAP_EVENTS=PAPI_TOT_CYC "$EVENTS"
    assert_success
    assert_output --regexp '^profwrap: no events are counted: cannot load libpapi.so; .*PATH$'
    assert_calls pick=3
    run -2 env LD_LIBRARY_PATH="$PWD" prof-wrap --list-events
    assert_output --partial 'cannot load libpapi.so'
}

@test "--list-events shows the processor, and what PAPI itself finds" {
    run -0 prof-wrap --list-events
    assert_line --regexp '^PAPI [0-9]+\.[0-9]+$'
    assert_line --regexp '^Processor: .*CPUs: [1-9]'
    assert_line --regexp '^perf_event: '

    echo '#include <sde_lib.h>
        __attribute__((constructor)) static void define(void) {
            static long long count;
            papi_handle_t shop = papi_sde_init("shop");
            papi_sde_register_counter(shop, "sales", PAPI_SDE_RO, PAPI_SDE_long_long, &count);
            papi_sde_describe_counter(shop, "sales", "What was sold");
        }' >shop.c
    gcc -shared -fPIC shop.c -lsde -o shop.so
    run -0 env LD_PRELOAD="$PWD/shop.so" ASAN_OPTIONS=verify_asan_link_order=0 \
        prof-wrap --list-events
    assert_line --regexp '^  sde:::shop::sales +What was sold$'
}
