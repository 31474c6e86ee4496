#include "binary/dynamic.h"

#include "binary/elf_file.h"

static void read_entry(Dynamic *dynamic, Elf *elf, size_t strings, const GElf_Dyn *entry)
{
    dynamic->is_pie |= entry->d_tag == DT_FLAGS_1 && (entry->d_un.d_val & DF_1_PIE);
    char **single = entry->d_tag == DT_RPATH     ? &dynamic->rpath
                    : entry->d_tag == DT_RUNPATH ? &dynamic->runpath
                    : entry->d_tag == DT_SONAME  ? &dynamic->soname
                                                 : NULL;
    if (!single && entry->d_tag != DT_NEEDED)
        return;
    const char *text = elf_strptr(elf, strings, entry->d_un.d_val);
    if (text && !single)
        g_ptr_array_add(dynamic->needed, g_strdup(text));
    else if (text && !*single)
        *single = g_strdup(text);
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

Dynamic *dynamic_read_file(const char *path)
{
    g_autoptr(Elf) elf = elf_file_open(path, NULL);
    return dynamic_read(elf);
}

bool soname_is_mpi(const char *soname)
{
    return g_str_has_prefix(soname, "libmpi.so.") || g_str_has_prefix(soname, "libmpich.so.") ||
           g_str_has_prefix(soname, "libmpi_cray.so.");
}

const char *dynamic_needed_mpi(const Dynamic *dynamic)
{
    for (unsigned i = 0; i < dynamic->needed->len; i++)
        if (soname_is_mpi(dynamic->needed->pdata[i]))
            return dynamic->needed->pdata[i];
    return NULL;
}

void dynamic_free(Dynamic *dynamic)
{
    if (!dynamic)
        return;
    g_ptr_array_unref(dynamic->needed);
    g_free(dynamic->soname);
    g_free(dynamic->rpath);
    g_free(dynamic->runpath);
    g_free(dynamic);
}
