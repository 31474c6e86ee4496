/* Included in each source by clang, which takes no extra assembler file. Adds the mark of
   src/format/mark.h, given as -DPROFWRAP_OBJECT_MARK. */
/* nvcc includes it again when it compiles what it has preprocessed. */
#if !defined PROFWRAP_MARKED && !(defined __NVCC__ && defined __CUDACC__)
#define PROFWRAP_MARKED
#ifdef __ASSEMBLER__
// clang-format off
.set profwrap_mark, PROFWRAP_OBJECT_MARK
// clang-format on
#else
#define PROFWRAP_QUOTE(text) #text
#define PROFWRAP_NOTES(mark) PROFWRAP_NOTES_TEXT(PROFWRAP_QUOTE(mark))
#define PROFWRAP_NOTES_TEXT(mark)                                                                  \
    ".set profwrap_mark, " mark "\n"                                                               \
    ".set profwrap_mark_" mark ", 0\n"                                                             \
    ".if (" mark " & 0xff) == 5\n" /* MARK_FREESTANDING */                                         \
    ".pushsection .note.profwrap_bare, \"\", %note\n.else\n"                                       \
    ".pushsection .note.profwrap, \"a\", %note\n.endif\n"                                          \
    ".balign 4\n.long 9, 8, 1\n.asciz \"profwrap\"\n.balign 4\n.8byte " mark "\n.popsection"
__asm__(PROFWRAP_NOTES(PROFWRAP_OBJECT_MARK));
#endif
#endif
