# Hooks that only return: the least that any profiler with hooks can cost.
    .text
    .globl __profwrap_enter, __return__
    .hidden __profwrap_enter, __return__
    .p2align 6
__profwrap_enter:
    ret
    .p2align 6
__return__:
    ret
    .section .note.GNU-stack, "", @progbits
