# Turns GCC's call of the entry hook into the room of src/runtime/code/rooms.h. The bytes read the
# same in either syntax of the assembler. The first is given as an instruction, since data would get
# no row in the line table, and so would have the previous function's last line.
/^	pushq\{0,1\}	%\{0,1\}r10$/ {
    N
    # A nested function saves its static chain around the call, with no unwind rules for that. Our
    # hooks keep every register.
    /\n1:	call	.*__profwrap_enter/ {
        N
        s/.*/1:	call	__profwrap_enter/
    }
}
/^1:	call	.*__profwrap_enter/ c\
1:	rex64\
	.byte 0x89,0x4c,0x24,0xf0,0xeb,0x13,0x8b,0x0c,0x25,0,0,0,0,0xe3,0x0a\
	.byte 0x48,0xff,0x81,0,0,0,0,0x0f,0x1f,0x84\
	call	__profwrap_enter\
	.byte 0x48,0x8b,0x4c,0x24,0xf0
