#include "binary/marks.h"

#include <string.h>

#include "binary/elf_file.h"
#include "definition/definition.h"

static void add_mark(Binary *binary, uint64_t number)
{
    Mark mark = mark_unpack(number);
    g_array_append_val(binary->marks, mark);
}

static void read_notes(Binary *binary, Elf *elf, Elf_Data *data)
{
    bool big_endian = elf_getident(elf, NULL)[EI_DATA] == ELFDATA2MSB;
    GElf_Nhdr note;
    size_t name, description;
    for (size_t next = 0; (next = gelf_getnote(data, next, &note, &name, &description));) {
        const char *bytes = data->d_buf;
        uint64_t number;
        if (note.n_namesz != sizeof MARK_OWNER ||
            memcmp(bytes + name, MARK_OWNER, sizeof MARK_OWNER) != 0)
            continue;
        binary->linked |= note.n_type == MARK_NOTE_LINKED;
        if (note.n_type != MARK_NOTE_OBJECT || note.n_descsz < sizeof number)
            continue;
        memcpy(&number, bytes + description, sizeof number);
        add_mark(binary, big_endian ? GUINT64_FROM_BE(number) : GUINT64_FROM_LE(number));
    }
}

bool is_mark_symbol(const char *name, const GElf_Sym *symbol)
{
    return symbol->st_shndx == SHN_ABS && strcmp(name, MARK_SYMBOL) == 0;
}

static void read_symbols(Binary *binary, Elf *elf)
{
    SymbolTable table = elf_file_symbols(elf, SHT_SYMTAB);
    for (size_t i = 0; i < table.first_global; i++) {
        GElf_Sym symbol;
        const char *name = symbol_table_get(&table, i, &symbol);
        if (is_mark_symbol(name, &symbol))
            add_mark(binary, symbol.st_value);
    }
}

static void read_text(Binary *binary, const BinaryContent *content)
{
    enum { DIGITS = 16 };
    const char *text = memmem(content->bytes, content->size, MARK_TEXT, strlen(MARK_TEXT));
    if (!text || (size_t)(content->bytes + content->size - text) < strlen(MARK_TEXT) + DIGITS)
        return;
    g_autofree char *digits = g_strndup(text + strlen(MARK_TEXT), DIGITS);
    guint64 number;
    if (g_ascii_string_to_unsigned(digits, 16, 0, UINT64_MAX, &number, NULL))
        add_mark(binary, number);
}

void marks_read(Binary *binary, const BinaryContent *content)
{
    if (!content->elf) {
        read_text(binary, content);
        return;
    }
    // Any note section will do: a linker script may gather them under another name.
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(content->elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_NOTE)
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        if (data && data->d_buf)
            read_notes(binary, content->elf, data);
    }
    if (binary->marks->len == 0 && binary->kind == BINARY_OBJECT)
        read_symbols(binary, content->elf);
}

bool mark_instruments_for(Mark mark, const char *name)
{
    if (mark.state == MARK_LINK_TIME && mark.profiler == 0)
        return g_str_equal(name, PROFILER_BUILTIN);
    return (mark.state == MARK_INSTRUMENTED || mark.state == MARK_LINK_TIME) &&
           mark.profiler == mark_hash(name);
}
