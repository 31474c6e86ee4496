#include "binary/elf_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/error.h"

static Elf *map_descriptor(int fd, const char *path, GError **error)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) {
        error_set(error, "%s is not a regular file", path);
        return NULL;
    }
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    if (elf)
        elf_cntl(elf, ELF_C_FDDONE);
    else
        error_set(error, "%s is damaged: %s", path, elf_errmsg(-1));
    return elf;
}

Elf *elf_file_open(const char *path, GError **error)
{
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        error_set_errno(error, "cannot read %s", path);
        return NULL;
    }
    Elf *elf = map_descriptor(fd, path, error);
    close(fd);
    return elf;
}

Elf *elf_file_in_memory(const char *bytes, size_t size)
{
    elf_version(EV_CURRENT);
    return elf_memory((char *)bytes, size);
}

Elf_Scn *elf_file_section(Elf *elf, GElf_Word type)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == type)
            return section;
    return NULL;
}

Elf_Scn *elf_file_named_section(Elf *elf, const char *name)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) &&
            g_str_equal(elf_file_section_name(elf, &header), name))
            return section;
    return NULL;
}

const char *elf_file_section_name(Elf *elf, const GElf_Shdr *header)
{
    size_t names;
    const char *name = NULL;
    if (elf_getshdrstrndx(elf, &names) == 0)
        name = elf_strptr(elf, names, header->sh_name);
    return name ? name : "";
}

SymbolTable elf_file_symbols(Elf *elf, GElf_Word type)
{
    GElf_Shdr header;
    Elf_Scn *section = elf_file_section(elf, type);
    if (!section || !gelf_getshdr(section, &header))
        return (SymbolTable){0};
    Elf_Data *entries = elf_getdata(section, NULL);
    Elf_Data *strings = elf_getdata(elf_getscn(elf, header.sh_link), NULL);
    if (!entries || !strings || !strings->d_buf || strings->d_size == 0 ||
        ((const char *)strings->d_buf)[strings->d_size - 1] != '\0')
        return (SymbolTable){0};
    size_t count = entries->d_size / gelf_fsize(elf, ELF_T_SYM, 1, EV_CURRENT);
    return (SymbolTable){entries, count, MIN(header.sh_info, count), strings->d_buf,
                         strings->d_size};
}

const char *symbol_table_get(const SymbolTable *table, size_t index, GElf_Sym *symbol)
{
    if (!gelf_getsym(table->entries, (int)index, symbol))
        *symbol = (GElf_Sym){0};
    return symbol->st_name < table->strings_size ? table->strings + symbol->st_name : "";
}
