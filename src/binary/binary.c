#include "binary/binary.h"

#include <link.h>
#include <string.h>
#include <sys/stat.h>

#include "binary/archive.h"
#include "binary/dynamic.h"
#include "binary/elf_file.h"
#include "binary/libtool.h"
#include "binary/marks.h"
#include "common/error.h"

// The linker's name for the header of the running program.
extern const ElfW(Ehdr) __ehdr_start;

typedef struct {
    BinaryVisitor *visit;
    void *data;
    const char *archive; // its path, while its members are read
} Reader;

static bool read_file(Binary *binary, const Reader *reader, GError **error);

static Binary *binary_new(char *path)
{
    Binary *binary = g_new0(Binary, 1);
    binary->path = path;
    binary->marks = g_array_new(FALSE, FALSE, sizeof(Mark));
    binary->members = g_ptr_array_new_with_free_func((GDestroyNotify)binary_free);
    return binary;
}

void binary_free(Binary *binary)
{
    if (!binary)
        return;
    g_array_unref(binary->marks);
    g_ptr_array_unref(binary->members);
    g_free(binary->library_path);
    g_free(binary->target);
    g_free(binary->path);
    g_free(binary);
}

static bool damaged(const Binary *binary, const Reader *reader, GError **error)
{
    const char *advice = "is cut short or damaged; build or copy it again";
    if (reader->archive)
        return error_set(error, "%s: its member %s %s", reader->archive, binary->path, advice);
    return error_set(error, "%s %s", binary->path, advice);
}

static bool has_interpreter(Elf *elf)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_INTERP)
            return true;
    return false;
}

static BinaryKind linked_kind(Elf *elf, const GElf_Ehdr *header)
{
    if (header->e_type == ET_EXEC)
        return BINARY_PROGRAM;
    // Old linkers do not flag a position-independent program, and libc.so has an interpreter.
    g_autoptr(Dynamic) dynamic = dynamic_read(elf);
    bool runs = dynamic->is_pie || (!dynamic->has_soname && has_interpreter(elf));
    return runs ? BINARY_PROGRAM : BINARY_SHARED_LIBRARY;
}

// Returns false if the file is damaged.
static bool classify_elf(Binary *binary, const BinaryContent *content)
{
    GElf_Ehdr header;
    size_t sections;
    if (!gelf_getehdr(content->elf, &header) || elf_getshdrnum(content->elf, &sections) != 0 ||
        (header.e_shoff != 0 && sections == 0))
        return false;
    bool has_lto = false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(content->elf, section));) {
        GElf_Shdr part;
        if (!gelf_getshdr(section, &part))
            return false;
        const char *name = elf_file_section_name(content->elf, &part);
        if (part.sh_type == SHT_NOBITS && g_str_equal(name, ".text"))
            return true; // only symbols and debug information
        if (part.sh_type != SHT_NOBITS &&
            (part.sh_offset > content->size || part.sh_size > content->size - part.sh_offset))
            return false;
        has_lto |= g_str_has_prefix(name, ".gnu.lto_");
    }
    if (header.e_type == ET_REL)
        binary->kind = has_lto ? BINARY_LTO_OBJECT : BINARY_OBJECT;
    else if (header.e_type == ET_EXEC || header.e_type == ET_DYN)
        binary->kind = linked_kind(content->elf, &header);
    binary->is_static = binary->kind == BINARY_PROGRAM && !has_interpreter(content->elf);
    binary->foreign = header.e_machine != __ehdr_start.e_machine ||
                      header.e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS];
    return true;
}

static bool starts_with(const BinaryContent *content, const char *magic)
{
    return content->size >= strlen(magic) && memcmp(content->bytes, magic, strlen(magic)) == 0;
}

// Anything but an archive.
static bool read_content(Binary *binary, BinaryContent content, const Reader *reader,
                         GError **error)
{
    if (starts_with(&content, ELFMAG)) {
        if (!classify_elf(binary, &content))
            return damaged(binary, reader, error);
    } else if (starts_with(&content, "BC\xc0\xde")) {
        binary->kind = BINARY_LTO_OBJECT;
        content.elf = NULL;
    } else if (starts_with(&content, "#!")) {
        if (!libtool_read_script(binary, content.bytes, content.size))
            binary->kind = BINARY_SCRIPT;
    }
    if (binary_has_code(binary)) {
        marks_read(binary, &content);
        if (reader->visit)
            reader->visit(binary, &content, reader->data);
    }
    return true;
}

static bool read_member(Binary *archive, const ArchiveMember *entry, const Reader *reader,
                        GError **error)
{
    g_autofree char *dir = g_path_get_dirname(archive->path);
    bool beside = !entry->bytes && !g_path_is_absolute(entry->name);
    Binary *member =
        binary_new(beside ? g_build_filename(dir, entry->name, NULL) : g_strdup(entry->name));
    member->header_offset = entry->header_offset;
    member->date = entry->date;
    g_ptr_array_add(archive->members, member);
    if (!entry->bytes) {
        bool read = read_file(member, reader, error);
        if (!read)
            g_prefix_error(error, "the thin archive %s: ", archive->path);
        return read;
    }
    g_autoptr(Elf) elf = elf_memory((char *)entry->bytes, entry->size);
    return read_content(member, (BinaryContent){elf, entry->bytes, entry->size}, reader, error);
}

static bool read_archive(Binary *archive, const BinaryContent *content, const Reader *reader,
                         GError **error)
{
    g_autoptr(GArray) entries = archive_members(content->bytes, content->size);
    if (!entries)
        return damaged(archive, reader, error);
    Reader member_reader = {reader->visit, reader->data, archive->path};
    for (unsigned i = 0; i < entries->len; i++) {
        if (!read_member(archive, &g_array_index(entries, ArchiveMember, i), &member_reader, error))
            return false;
        archive->foreign |= ((const Binary *)archive->members->pdata[i])->foreign;
    }
    return true;
}

static bool read_file(Binary *binary, const Reader *reader, GError **error)
{
    struct stat status;
    if (stat(binary->path, &status) != 0)
        return error_set_errno(error, "cannot read %s", binary->path);
    if (S_ISDIR(status.st_mode))
        binary->kind = BINARY_DIRECTORY;
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        return true;
    g_autoptr(Elf) elf = elf_file_open(binary->path, error);
    if (!elf)
        return false;
    BinaryContent content = {.elf = elf};
    content.bytes = elf_rawfile(elf, &content.size);
    bool thin = archive_is_thin(content.bytes, content.size);
    if (reader->archive || !(thin || archive_is_plain(content.bytes, content.size)))
        return read_content(binary, content, reader, error);
    binary->kind = thin ? BINARY_THIN_ARCHIVE : BINARY_ARCHIVE;
    return read_archive(binary, &content, reader, error);
}

Binary *binary_visit(const char *path, BinaryVisitor *visit, void *data, GError **error)
{
    g_autoptr(Binary) binary = binary_new(g_strdup(path));
    return read_file(binary, &(Reader){visit, data, NULL}, error) ? g_steal_pointer(&binary) : NULL;
}

Binary *binary_read(const char *path, GError **error)
{
    return binary_visit(path, NULL, NULL, error);
}

bool binary_has_code(const Binary *binary)
{
    return binary->kind >= BINARY_OBJECT;
}

const char *binary_kind_name(BinaryKind kind)
{
    static const char *const names[] = {
        [BINARY_OTHER] = "file",
        [BINARY_DIRECTORY] = "directory",
        [BINARY_SCRIPT] = "script",
        [BINARY_LIBTOOL_SCRIPT] = "libtool script",
        [BINARY_OBJECT] = "object",
        [BINARY_LTO_OBJECT] = "LTO object",
        [BINARY_ARCHIVE] = "archive",
        [BINARY_THIN_ARCHIVE] = "thin archive",
        [BINARY_SHARED_LIBRARY] = "shared library",
        [BINARY_PROGRAM] = "program",
    };
    return names[kind];
}
