#include "binary/marks.h"

#include <string.h>

#include "binary/elf_file.h"

static void add_mark(GArray *marks, uint64_t number)
{
    Mark mark = mark_unpack(number);
    g_array_append_val(marks, mark);
}

static bool read_notes(GArray *marks, Elf *elf, Elf_Data *data)
{
    bool big_endian = elf_getident(elf, NULL)[EI_DATA] == ELFDATA2MSB;
    bool linked = false;
    GElf_Nhdr note;
    size_t name, description;
    for (size_t next = 0; (next = gelf_getnote(data, next, &note, &name, &description));) {
        const char *bytes = data->d_buf;
        uint64_t number;
        if (note.n_namesz != sizeof MARK_OWNER ||
            memcmp(bytes + name, MARK_OWNER, sizeof MARK_OWNER) != 0)
            continue;
        linked |= note.n_type == MARK_NOTE_LINKED;
        if (note.n_type != MARK_NOTE_OBJECT || note.n_descsz < sizeof number)
            continue;
        memcpy(&number, bytes + description, sizeof number);
        add_mark(marks, big_endian ? GUINT64_FROM_BE(number) : GUINT64_FROM_LE(number));
    }
    return linked;
}

bool is_mark_symbol(const char *name, const GElf_Sym *symbol)
{
    return symbol->st_shndx == SHN_ABS && strcmp(name, MARK_SYMBOL) == 0;
}

static void read_symbols(GArray *marks, Elf *elf)
{
    SymbolTable table = elf_file_symbols(elf, SHT_SYMTAB);
    for (size_t i = 0; i < table.first_global; i++) {
        GElf_Sym symbol;
        const char *name = symbol_table_get(&table, i, &symbol);
        if (is_mark_symbol(name, &symbol))
            add_mark(marks, symbol.st_value);
    }
}

void marks_read_bitcode(GArray *marks, const char *bytes, size_t size)
{
    enum { DIGITS = 16 };
    const char *text = memmem(bytes, size, MARK_TEXT, strlen(MARK_TEXT));
    if (!text || (size_t)(bytes + size - text) < strlen(MARK_TEXT) + DIGITS)
        return;
    g_autofree char *digits = g_strndup(text + strlen(MARK_TEXT), DIGITS);
    guint64 number;
    if (g_ascii_string_to_unsigned(digits, 16, 0, UINT64_MAX, &number, NULL))
        add_mark(marks, number);
}

bool marks_read_elf(GArray *marks, Elf *elf)
{
    bool linked = false;
    // Any note section will do: a linker script may gather them under another name.
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_NOTE)
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        if (data && data->d_buf)
            linked |= read_notes(marks, elf, data);
    }
    GElf_Ehdr file;
    if (marks->len == 0 && gelf_getehdr(elf, &file) && file.e_type == ET_REL)
        read_symbols(marks, elf);
    return linked;
}
