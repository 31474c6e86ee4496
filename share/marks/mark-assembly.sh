#!/bin/sh
# usage: sh mark-assembly.sh MARK FILE    FILE is - for standard output
# Adds the mark of src/format/mark.h to what gcc -S wrote, since as(1) may get that directly.
[ "$2" = - ] || exec >>"$2"
echo ".set .Lprofwrap_mark, $1"
cat "${0%/*}/profwrap-mark.s"
