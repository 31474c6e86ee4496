#include "binary/dynamic.h"

#include "binary/elf_file.h"

static void read_entry(Dynamic *dynamic, Elf *elf, size_t strings, const GElf_Dyn *entry)
{
    dynamic->has_soname |= entry->d_tag == DT_SONAME;
    dynamic->is_pie |= entry->d_tag == DT_FLAGS_1 && (entry->d_un.d_val & DF_1_PIE);
    if (entry->d_tag != DT_NEEDED && entry->d_tag != DT_RPATH && entry->d_tag != DT_RUNPATH)
        return;
    const char *text = elf_strptr(elf, strings, entry->d_un.d_val);
    char **path = entry->d_tag == DT_RPATH ? &dynamic->rpath : &dynamic->runpath;
    if (text && entry->d_tag == DT_NEEDED)
        g_ptr_array_add(dynamic->needed, g_strdup(text));
    else if (text && !*path)
        *path = g_strdup(text);
}

Dynamic *dynamic_read(Elf *elf)
{
    Dynamic *dynamic = g_new0(Dynamic, 1);
    dynamic->needed = g_ptr_array_new_with_free_func(g_free);
    GElf_Ehdr file;
    if (gelf_getehdr(elf, &file)) {
        dynamic->machine = file.e_machine;
        dynamic->word_class = file.e_ident[EI_CLASS];
    }
    GElf_Shdr header;
    Elf_Scn *section = elf_file_section(elf, SHT_DYNAMIC);
    Elf_Data *data = gelf_getshdr(section, &header) ? elf_getdata(section, NULL) : NULL;
    GElf_Dyn entry;
    for (int i = 0; data && gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++)
        read_entry(dynamic, elf, header.sh_link, &entry);
    return dynamic;
}

void dynamic_free(Dynamic *dynamic)
{
    if (!dynamic)
        return;
    g_ptr_array_unref(dynamic->needed);
    g_free(dynamic->rpath);
    g_free(dynamic->runpath);
    g_free(dynamic);
}
