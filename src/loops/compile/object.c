// objcopy would do this too, but it renumbers the symbols, and so spoils clang's .llvm_addrsig.
#include "loops/compile/object.h"

#include "common/cli.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

static bool append(Elf_Scn *section, const void *bytes, size_t size)
{
    Elf_Data *data = elf_newdata(section);
    if (data)
        *data = (Elf_Data){.d_buf = (void *)bytes,
                           .d_type = ELF_T_BYTE,
                           .d_version = EV_CURRENT,
                           .d_size = size,
                           .d_align = 1};
    return data;
}

static bool add_section(Elf *elf, const char *name, const GString *contents)
{
    // libelf moves only the sections that it has read.
    for (Elf_Scn *old = NULL; (old = elf_nextscn(elf, old));)
        elf_getdata(old, NULL);
    size_t index;
    GElf_Shdr header;
    Elf_Scn *names = elf_getshdrstrndx(elf, &index) == 0 ? elf_getscn(elf, index) : NULL;
    Elf_Scn *section = elf_newscn(elf);
    return gelf_getshdr(names, &header) && append(names, name, strlen(name) + 1) &&
           append(section, contents->str, contents->len) &&
           gelf_update_shdr(section, &(GElf_Shdr){.sh_name = header.sh_size,
                                                  .sh_type = SHT_PROGBITS,
                                                  .sh_addralign = 1}) &&
           elf_flagelf(elf, ELF_C_SET, ELF_F_DIRTY) && elf_update(elf, ELF_C_WRITE) >= 0;
}

void object_add_section(const char *path, const char *name, const GString *contents)
{
    int fd = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDWR) : -1;
    if (fd < 0)
        return;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_RDWR, NULL);
    if (elf_kind(elf) == ELF_K_ELF && !add_section(elf, name, contents)) {
        unlink(path);
        cli_fail("cannot write %s: %s", path, elf_errmsg(-1));
    }
    elf_end(elf);
    close(fd);
}
