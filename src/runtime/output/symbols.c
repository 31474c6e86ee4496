#include "runtime/output/symbols.h"

#include "runtime/base/arena.h"
#include "runtime/base/files.h"
#include "runtime/output/run.h"

#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

// Stripped twins share the build id of the whole file, so each level has a key of its own.
typedef enum { DETAIL_LINES, DETAIL_SYMBOLS, DETAIL_NONE } Detail;
static const char *const key_suffixes[] = {"", ".no-lines", ".stripped"};

typedef struct {
    int fd;
    ElfW(Ehdr) header;
    ElfW(Shdr) * sections; // followed in the same pages by their names
    const char *names;
    size_t names_size, mapped_size;
} ElfFile;

static bool read_exactly(int fd, void *data, size_t size, uint64_t offset)
{
    return file_read_at(fd, data, size, offset) == (ssize_t)size;
}

static bool is_mapped_version(int fd, const Module *module)
{
    uint8_t id[LONGEST_BUILD_ID];
    struct stat status;
    if (module->build_id_size)
        return read_exactly(fd, id, module->build_id_size, module->build_id_offset) &&
               !memcmp(id, module->build_id, module->build_id_size);
    return file_status_of(fd, &status) == 0 && (uint64_t)status.st_size == module->file_size &&
           timespec_to_ns(status.st_mtim) == module->modified_unix_ns;
}

static bool read_sections(ElfFile *file)
{
    const ElfW(Ehdr) *header = &file->header;
    ElfW(Shdr) names;
    if (!read_exactly(file->fd, &file->header, sizeof *header, 0) ||
        header->e_shstrndx >= header->e_shnum ||
        !read_exactly(file->fd, &names, sizeof names,
                      header->e_shoff + header->e_shstrndx * sizeof names))
        return false;
    size_t table_size = header->e_shnum * sizeof names;
    file->names_size = names.sh_size;
    file->mapped_size = table_size + names.sh_size + 1;
    file->sections = pages_map(file->mapped_size);
    if (!file->sections)
        return false;
    file->names = (char *)file->sections + table_size;
    return read_exactly(file->fd, file->sections, table_size, header->e_shoff) &&
           read_exactly(file->fd, (char *)file->names, names.sh_size, names.sh_offset);
}

static bool name_starts(const ElfFile *file, const ElfW(Shdr) * section, const char *start)
{
    return section->sh_name < file->names_size &&
           !strncmp(file->names + section->sh_name, start, strlen(start));
}

static Detail detail_of(const ElfFile *file)
{
    bool has_symbols = false, has_lines = false;
    for (size_t i = 0; i < file->header.e_shnum; i++) {
        has_symbols |= file->sections[i].sh_type == SHT_SYMTAB;
        has_lines |= name_starts(file, &file->sections[i], ".debug_line");
    }
    return !has_symbols ? DETAIL_NONE : has_lines ? DETAIL_LINES : DETAIL_SYMBOLS;
}

static bool is_worth_keeping(const ElfFile *file, const ElfW(Shdr) * section)
{
    ElfW(Word) type = section->sh_type;
    if (section->sh_flags & SHF_ALLOC)
        return type == SHT_NOTE || type == SHT_DYNSYM || type == SHT_STRTAB;
    // Variables' locations and macros are often most of the file.
    return type != SHT_NOBITS && !name_starts(file, section, ".debug_loc") &&
           !name_starts(file, section, ".debug_mac");
}

static void write_copy(Output *output, ElfFile *file)
{
    ElfW(Ehdr) header = file->header;
    header.e_phoff = header.e_phnum = 0;
    output_write(output, &header, sizeof header);
    for (size_t i = 1; i < header.e_shnum; i++) {
        ElfW(Shdr) *section = &file->sections[i];
        uint64_t offset = section->sh_offset;
        section->sh_offset = output_size(output);
        if (is_worth_keeping(file, section))
            output_copy(output, file->fd, offset, section->sh_size);
        else
            section->sh_type = SHT_NOBITS;
        output_align(output);
    }
    header.e_shoff = output_size(output);
    output_write(output, file->sections, header.e_shnum * sizeof *file->sections);
    output_patch(output, 0, &header, sizeof header);
}

// Sets the key and output->path, and tells whether that copy exists.
static bool is_kept(Output *output, Module *module, Detail detail)
{
    char *at = module->key, *end = module->key + sizeof module->key;
    for (size_t i = 0; i < module->build_id_size; i++)
        at += snprintf(at, end - at, "%02x", module->build_id[i]);
    if (!module->build_id_size)
        at += snprintf(at, end - at, "%" PRIx64 "-%" PRIx64, module->modified_unix_ns,
                       module->file_size);
    snprintf(at, end - at, "%s", key_suffixes[detail]);
    struct stat status;
    return !run_symbols_path(output->path, module->key) || file_status(output->path, &status) == 0;
}

static void copy_unless_kept(Output *output, Module *module, ElfFile *file)
{
    Detail own = detail_of(file);
    for (Detail detail = DETAIL_LINES; detail <= own; detail++) {
        if (is_kept(output, module, detail))
            return;
    }
    struct stat status = {0};
    file_status_of(file->fd, &status);
    if (output_open(output, true, rights_with_file(&status))) {
        write_copy(output, file);
        output_close(output);
    }
}

static bool keep_from(Output *output, Module *module, const char *path)
{
    ElfFile file = {.fd = file_open(path, O_RDONLY | O_NONBLOCK)};
    bool is_usable = file.fd >= 0 && is_mapped_version(file.fd, module) && read_sections(&file);
    if (is_usable)
        copy_unless_kept(output, module, &file);
    if (file.sections)
        pages_unmap(file.sections, file.mapped_size);
    if (file.fd >= 0)
        file_close(file.fd);
    return is_usable;
}

void symbols_keep(Output *output, Module *module)
{
    char earlier_key[sizeof module->key];
    memcpy(earlier_key, module->key, sizeof earlier_key);
    module->is_deleted = false;
    // /proc still has a program that was rebuilt while it ran.
    if (is_kept(output, module, DETAIL_LINES) ||
        (module->is_program && keep_from(output, module, "/proc/self/exe")) ||
        keep_from(output, module, module->path) || is_kept(output, module, DETAIL_SYMBOLS) ||
        is_kept(output, module, DETAIL_NONE))
        return;
    // A copy that was made earlier may only be out of reach, as after setuid.
    memcpy(module->key, earlier_key, sizeof earlier_key);
    module->is_deleted = !*earlier_key;
}
