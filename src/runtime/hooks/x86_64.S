// The hooks for x86-64. A function calls one before its first instruction, and the other just
// before its ret or tail jump. They keep every register, so they are right whatever the caller's
// convention, pragmas or interprocedural register allocation assume. Hot functions soon stop
// calling them: see code/rooms.h.

.macro label name
    .globl \name
    .hidden \name
    .type \name, @function
\name:
.endm

.macro call_recorder function
    .cfi_startproc
    // A room keeps %rcx in the word below our return address.
    lea -8(%rsp), %rsp
    .cfi_adjust_cfa_offset 8
    .irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rbp
    push %\register
    .cfi_adjust_cfa_offset 8
    .endr
    .cfi_rel_offset %rbp, 0
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    and $-16, %rsp
    xor %edi, %edi
    lea 88(%rbp), %rsi
    mov (%rsi), %rdx
    lea profwrap_module(%rip), %rcx
    call *\function@GOTPCREL(%rip)
    mov %rbp, %rsp
    .cfi_def_cfa_register %rsp
    .irp register, rbp, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
    pop %\register
    .cfi_adjust_cfa_offset -8
    .cfi_restore %rbp
    .endr
    lea 8(%rsp), %rsp
    .cfi_adjust_cfa_offset -8
    ret
    .cfi_endproc
.endm

    .text
    .hidden profwrap_module
    .p2align 6
label profwrap_hooks_begin
// GCC takes any name for the entry hook, and clang only this one.
label __fentry__
label __profwrap_enter
    call_recorder profwrap_hook_enter
    .size __profwrap_enter, . - __profwrap_enter

    .p2align 6
label profwrap_exit_hook
label __return__
    call_recorder profwrap_hook_leave
    .size __return__, . - __return__
label profwrap_hooks_end

    .section .note.GNU-stack, "", @progbits
