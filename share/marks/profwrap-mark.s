/* Assembled ahead of each source by GCC (see gcc.specs). Adds the mark of src/format/mark.h. */
.ifndef profwrap_mark
.set profwrap_mark, .Lprofwrap_mark
/* MARK_ASSEMBLER and MARK_FREESTANDING */
.if (profwrap_mark & 0xff) == 3 || (profwrap_mark & 0xff) == 5
.pushsection .note.profwrap_bare, "", %note
.else
.pushsection .note.profwrap, "a", %note
.endif
.balign 4
.long 9, 8, 1
.asciz "profwrap"
.balign 4
.8byte profwrap_mark
.popsection

/* MARK_WEAK_HOOKS, on x86-64. The return is a byte, since an instruction would start a line table
   of the assembler's own. */
.if profwrap_mark & 0x100
.pushsection .text.profwrap_no_hooks, "axG", %progbits, profwrap_no_hooks, comdat
.weak __profwrap_enter, __return__
.hidden __profwrap_enter, __return__
__profwrap_enter:
__return__:
.byte 0xc3
.popsection
.endif
.endif
