#!/bin/sh
# usage: sh mend-hooks.sh OUTPUT PREFIX OBJCOPY ARGUMENT...
# Runs an objcopy that gives all symbols a PREFIX or makes some local, and then undoes that for the
# hooks and the mark in its OUTPUT.
output=$1 prefix=$2 objcopy=$3
shift 2
"$@" || exit
test -f "$output" || exit 0
if [ "$prefix" ]; then
    set --
    for name in __profwrap_enter __return__ __fentry__ __cyg_profile_func_enter \
        __cyg_profile_func_exit __pat_tp_func_entry __pat_tp_func_return profwrap_no_hooks \
        profwrap_mark; do
        set -- "$@" --redefine-sym "$prefix$name=$name"
    done
    "$objcopy" "$@" "$output" || exit
fi
# It takes two runs to make a local symbol weak.
for change in globalize weaken; do
    "$objcopy" "--$change-symbol=__profwrap_enter" "--$change-symbol=__return__" "$output" || exit
done
