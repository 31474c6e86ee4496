// The hooks for x86-64. They count calls that are not timed, and leave the rest to the recorder.
//
// GCC calls __profwrap_enter as a function's first instruction, and __return__ just before its ret
// or tail jump. Only %r11 is free at entry, and nothing at exit, so they save what they use in the
// red zone. A signal handler may run its own hooks between any two instructions here: the stack of
// frames grows before a frame is written, so that the handler's frames never overwrite ours.
#include "runtime/hooks/layout.h"

#define RET 0xc3
#define JMP_REL32 0xe9
#define JMP_INDIRECT 0xff
#define THROUGH_RIP_SLOT 0x25

.macro begin name
    .p2align 6
    .globl \name
    .hidden \name
    .type \name, @function
\name:
    .cfi_startproc
.endm

.macro end name
    .cfi_endproc
    .size \name, . - \name
.endm

// Leaves in %r11 the slot where the search for \key starts, among the children of slot \parent.
.macro first_slot key, parent
    mov \key, %r11
    add %r11d, %r11d
    and SLOT_CHILD_MASK(\parent), %r11d
    add SLOT_CHILDREN(\parent), %r11
.endm

// Searches on after slot %r11.
.macro later_slot key, parent, found, missing
1:  cmpq $0, SLOT_KEY(%r11)
    je \missing
    sub SLOT_CHILDREN(\parent), %r11
    add $SLOT_SIZE, %r11d
    and SLOT_CHILD_MASK(\parent), %r11d
    add SLOT_CHILDREN(\parent), %r11
    cmp \key, SLOT_KEY(%r11)
    je \found
    jmp 1b
.endm

// %r11: the callee's slot; %rax: the frame below the new one.
.macro count_and_fill_frame
    incq SLOT_CALLS(%r11)
    mov %r11, FRAME_SIZE + FRAME_SLOT(%rax)
    mov %rsp, FRAME_SIZE + FRAME_POSITION(%rax)
.endm

// Calls a slow path for the hook that was just entered, keeping every register.
.macro call_recorder function, key
    .irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rbp
    push %\register
    .cfi_adjust_cfa_offset 8
    .endr
    .cfi_rel_offset %rbp, 0
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    and $-16, %rsp
    lea 80(%rbp), %rsi
    mov (%rsi), %rdx
    mov \key, %rdi
    lea profwrap_module(%rip), %rcx
    call *\function@GOTPCREL(%rip)
    mov %rbp, %rsp
    .cfi_def_cfa_register %rsp
    .irp register, rbp, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
    pop %\register
    .cfi_adjust_cfa_offset -8
    .cfi_restore %rbp
    .endr
.endm

    .text
    .hidden profwrap_module
    .globl profwrap_hooks_begin, profwrap_hooks_end
    .hidden profwrap_hooks_begin, profwrap_hooks_end
    .p2align 6
profwrap_hooks_begin:

begin __profwrap_enter
    mov HOOK_STATE@gottpoff(%rip), %r11
    mov %rax, -8(%rsp)
    mov %rdx, -16(%rsp)
    mov %fs:STATE_TOP(%r11), %rax
    cmp %fs:STATE_LIMIT(%r11), %rax
    jae .Lenter_slowly
.Lcheck_parent:
    cmp %rsp, FRAME_POSITION(%rax)
    jbe .Lparent_has_left
    lea FRAME_SIZE(%rax), %rdx
    mov %rdx, %fs:STATE_TOP(%r11)
    mov FRAME_SLOT(%rax), %rdx
    first_slot (%rsp), %rdx
    mov (%rsp), %rdx
    cmp %rdx, SLOT_KEY(%r11)
    jne .Lenter_collision
.Lenter_found:
    count_and_fill_frame
    mov -8(%rsp), %rax
    mov -16(%rsp), %rdx
    ret

.Lparent_has_left:
    // The common case is a tail call, which came either here or to code without hooks.
    cmpq $0, FRAME_POSITION(%rax)
    jne .Lenter_slowly
    cmp %rsp, FRAME_TAIL_POSITION(%rax)
    jne .Lenter_slowly
    mov 8(%rsp), %rdx
    cmp %rdx, FRAME_TAIL_RETURN(%rax)
    je .Lsame_caller
    sub $FRAME_SIZE, %rax
    mov %rax, %fs:STATE_TOP(%r11)
    jmp .Lcheck_parent
.Lsame_caller:
    // The commonest jumps of record/tail_calls.c.
    mov FRAME_TAIL_JUMP(%rax), %rdx
    cmpb $JMP_REL32, (%rdx)
    jne .Lnot_direct
    movslq 1(%rdx), %r11
    lea 5(%rdx, %r11), %rdx
    mov (%rsp), %r11
    sub %rdx, %r11
    cmp $LONGEST_ENTRY, %r11
    ja .Lenter_slowly
    mov FRAME_SLOT(%rax), %rdx
.Ltake_over_frame:
    first_slot (%rsp), %rdx
    mov (%rsp), %rdx
    cmp %rdx, SLOT_KEY(%r11)
    jne .Lenter_slowly
    sub $FRAME_SIZE, %rax
    jmp .Lenter_found
.Lnot_direct:
    cmpb $JMP_INDIRECT, (%rdx)
    jne .Lenter_slowly
    cmpb $THROUGH_RIP_SLOT, 1(%rdx)
    je .Lenter_slowly
    mov FRAME_SLOT(%rax), %rdx
    mov (%rsp), %r11
    cmp %r11, SLOT_KEY(%rdx)
    jne .Ltake_over_frame
    jmp .Lenter_slowly

.Lenter_collision:
    mov %rcx, -24(%rsp)
    mov FRAME_SLOT(%rax), %rcx
    later_slot %rdx, %rcx, .Lenter_found_later, .Lenter_missing
.Lenter_found_later:
    mov -24(%rsp), %rcx
    jmp .Lenter_found
.Lenter_missing:
    mov -24(%rsp), %rcx
    mov HOOK_STATE@gottpoff(%rip), %r11
    mov %rax, %fs:STATE_TOP(%r11)
.Lenter_slowly:
    mov -8(%rsp), %rax
    mov -16(%rsp), %rdx
    mov (%rsp), %r11
    cmpw $POP_STATIC_CHAIN, (%r11)
    je .Lnested_function
    call_recorder profwrap_enter, %rdx
    ret
.Lnested_function:
    // Its push has shifted the position. %r10 is intact, so we start again as if past the pop.
    add $2, %r11
    add $8, %rsp
    mov %r11, (%rsp)
    jmp __profwrap_enter
end __profwrap_enter

begin __return__
    mov %rax, -8(%rsp)
    mov %r11, -16(%rsp)
    mov HOOK_STATE@gottpoff(%rip), %r11
.Lcheck_instruction:
    mov (%rsp), %rax
    cmpb $RET, (%rax)
    mov %fs:STATE_TOP(%r11), %rax
    jne .Ltail_call
    cmp %rsp, FRAME_POSITION(%rax)
    jne .Lother_frame
    sub $FRAME_SIZE, %rax
    mov %rax, %fs:STATE_TOP(%r11)
    mov -8(%rsp), %rax
    mov -16(%rsp), %r11
    ret

.Ltail_call:
    // The frame stays, so that the function jumped to appears beneath this one.
    cmp %rsp, FRAME_POSITION(%rax)
    jne .Lother_frame
    mov (%rsp), %r11
    mov %r11, FRAME_TAIL_JUMP(%rax)
    mov 8(%rsp), %r11
    mov %r11, FRAME_TAIL_RETURN(%rax)
    mov %rsp, FRAME_TAIL_POSITION(%rax)
    movq $0, FRAME_POSITION(%rax)
    mov -8(%rsp), %rax
    mov -16(%rsp), %r11
    ret

.Lother_frame:
    // Perhaps that of a callee whose tail call went to code without hooks.
    cmpq $0, FRAME_POSITION(%rax)
    jne .Lleave_slowly
    cmp %fs:STATE_LIMIT(%r11), %rax
    jae .Lleave_slowly
    sub $FRAME_SIZE, %rax
    mov %rax, %fs:STATE_TOP(%r11)
    jmp .Lcheck_instruction
.Lleave_slowly:
    mov -8(%rsp), %rax
    mov -16(%rsp), %r11
    call_recorder profwrap_leave, $0
    ret
end __return__

// The hooks of -finstrument-functions are ordinary functions, with the key in %rdi.

begin __cyg_profile_func_enter
    mov HOOK_STATE@gottpoff(%rip), %rcx
    mov %fs:STATE_TOP(%rcx), %rax
    cmp %fs:STATE_LIMIT(%rcx), %rax
    jae .Lfunc_enter_slowly
    cmp %rsp, FRAME_POSITION(%rax)
    jbe .Lfunc_enter_slowly
    addq $FRAME_SIZE, %fs:STATE_TOP(%rcx)
    mov FRAME_SLOT(%rax), %rdx
    first_slot %rdi, %rdx
    cmp %rdi, SLOT_KEY(%r11)
    jne .Lfunc_enter_collision
.Lfunc_enter_found:
    count_and_fill_frame
    ret
.Lfunc_enter_collision:
    later_slot %rdi, %rdx, .Lfunc_enter_found, .Lfunc_enter_missing
.Lfunc_enter_missing:
    mov %rax, %fs:STATE_TOP(%rcx)
.Lfunc_enter_slowly:
    mov %rsp, %rsi
    mov (%rsp), %rdx
    lea profwrap_module(%rip), %rcx
    jmp *profwrap_enter@GOTPCREL(%rip)
end __cyg_profile_func_enter

begin __cyg_profile_func_exit
    mov HOOK_STATE@gottpoff(%rip), %rcx
    mov %fs:STATE_TOP(%rcx), %rax
    cmp %rsp, FRAME_POSITION(%rax)
    jne .Lfunc_exit_slowly
    // An inlined function shares its position with its caller.
    mov FRAME_SLOT(%rax), %rax
    cmp %rdi, SLOT_KEY(%rax)
    jne .Lfunc_exit_slowly
    subq $FRAME_SIZE, %fs:STATE_TOP(%rcx)
    ret
.Lfunc_exit_slowly:
    mov %rsp, %rsi
    mov (%rsp), %rdx
    lea profwrap_module(%rip), %rcx
    jmp *profwrap_leave@GOTPCREL(%rip)
end __cyg_profile_func_exit

profwrap_hooks_end:

    .section .note.GNU-stack, "", @progbits
