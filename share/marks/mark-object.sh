#!/bin/sh
# usage: sh mark-object.sh MARK OBJECT    MARK is a signed decimal number
# Adds the mark of src/format/mark.h to the object of a compiler that cannot do so itself.
# What objcopy cannot read, such as bitcode, stays as it is, and is later named as unmarked.
test -f "$2" || exit 0
{
    printf '\11\0\0\0\10\0\0\0\1\0\0\0profwrap\0\0\0\0'
    for shift in 0 8 16 24 32 40 48 56; do
        printf %b "\\0$(printf %o $(($1 >> shift & 255)))"
    done
} | objcopy --add-section .note.profwrap=/dev/stdin \
    --set-section-flags .note.profwrap=alloc,readonly,contents \
    --add-symbol "profwrap_mark=$1,local" "$2" 2>/dev/null &&
    objcopy --set-section-alignment .note.profwrap=4 "$2"
exit 0
