#include "loops/compile/assembly.h"

#include "common/cli.h"

#include <stdio.h>
#include <string.h>

void assembly_add_section(GString *assembly, const char *name, const char *flags, GBytes *bytes)
{
    enum { WORDS_PER_LINE = 16 };
    size_t size;
    const char *data = g_bytes_get_data(bytes, &size);
    g_string_append_printf(assembly, "\n.pushsection %s, \"%s\", %%progbits", name, flags);
    for (size_t i = 0; i * sizeof(uint64_t) < size; i++) {
        uint64_t word = 0;
        memcpy(&word, data + i * sizeof word, MIN(sizeof word, size - i * sizeof word));
        char text[32];
        snprintf(text, sizeof text, "%s%#" G_GINT64_MODIFIER "x",
                 i % WORDS_PER_LINE ? "," : "\n.8byte ", word);
        g_string_append(assembly, text);
    }
    g_string_append(assembly, "\n.popsection\n");
}

GBytes *pack_unit_or_exit(GBytes *notes, uint32_t flags, Language language)
{
    g_autoptr(GError) error = NULL;
    GBytes *unit = g_bytes_get_size(notes) ? unit_pack(notes, flags, language, &error) : NULL;
    if (error)
        cli_fail("%s; build without --loops and --counts", error->message);
    return unit;
}

// The guard is for link-time optimisation, which joins the assembly of many objects.
void assembly_add_stubs(GString *assembly, const char *const *names)
{
    for (const char *name; (name = *names); names++)
        g_string_append_printf(assembly,
                               ".ifndef %s\n"
                               ".pushsection .text.%s, \"axG\", %%progbits, %s.stub, comdat\n"
                               ".weak %s\n.hidden %s\n.balign 4\n%s: ret\n"
                               ".popsection\n.endif\n",
                               name, name, name, name, name, name);
}

// The rare way stands after the section's other code, and steps over the red zone for its call. The
// labels are numbers that the user's own assembly is unlikely to have.
void assembly_add_count(GString *assembly, CountOperands operands)
{
    const char *scratch = operands.scratch;
    g_string_append_printf(assembly,
                           "movq %zu%s, %s; movq %%fs:(%s), %s; addq %zu%s, %s; jnc 70771f; "
                           "incq %s; 70772: .subsection 1; "
                           "70771: lock incq %s; leaq -128(%%rsp), %%rsp; call " COUNTERS_CLAIM "; "
                           "leaq 128(%%rsp), %%rsp; jmp 70772b; .subsection 0",
                           offsetof(CounterRecord, place.slot), operands.record, scratch, scratch,
                           scratch, offsetof(CounterRecord, place.offset), operands.record, scratch,
                           operands.own, operands.shared);
}
