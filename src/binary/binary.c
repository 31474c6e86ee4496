#include "binary/binary.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "binary/archive.h"
#include "binary/elf_file.h"
#include "binary/libtool.h"
#include "binary/marks.h"
#include "common/error.h"

enum { LARGEST_COPIED_FILE = 64 * 1024 };

// The linker's name for the header of the running program.
extern const ElfW(Ehdr) __ehdr_start;

typedef struct {
    BinaryVisitor *visit;
    void *data;
    bool in_archive;
} BinaryReader;

static bool read_file(Binary *binary, const BinaryReader *reader, GError **error);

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
    dynamic_free(binary->dynamic);
    g_array_unref(binary->marks);
    g_ptr_array_unref(binary->members);
    g_free(binary->library_path);
    g_free(binary->target);
    g_free(binary->path);
    g_free(binary);
}

static bool damaged(const Binary *binary, GError **error)
{
    return error_set(error, "%s is cut short or damaged; build or copy it again", binary->path);
}

static bool has_interpreter(Elf *elf)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_INTERP)
            return true;
    return false;
}

static BinaryKind linked_kind(Elf *elf, const GElf_Ehdr *header, const Dynamic *dynamic)
{
    if (header->e_type == ET_EXEC)
        return BINARY_PROGRAM;
    // Old linkers do not flag a position-independent program, and libc.so has an interpreter.
    bool runs = dynamic->is_pie || (!dynamic->soname && has_interpreter(elf));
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
        has_lto |= header.e_type == ET_REL && g_str_has_prefix(name, ".gnu.lto_");
    }
    if (header.e_type == ET_REL) {
        binary->kind = has_lto ? BINARY_LTO_OBJECT : BINARY_OBJECT;
    } else if (header.e_type == ET_EXEC || header.e_type == ET_DYN) {
        binary->dynamic = dynamic_read(content->elf);
        binary->kind = linked_kind(content->elf, &header, binary->dynamic);
    }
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
static bool read_content(Binary *binary, const char *bytes, size_t size, const BinaryReader *reader,
                         GError **error)
{
    BinaryContent content = {NULL, bytes, size};
    bool is_elf = starts_with(&content, ELFMAG);
    g_autoptr(Elf) elf = is_elf ? elf_file_in_memory(bytes, size) : NULL;
    content.elf = elf;
    if (is_elf) {
        if (!classify_elf(binary, &content))
            return damaged(binary, error);
    } else if (starts_with(&content, "BC\xc0\xde")) {
        binary->kind = BINARY_LTO_OBJECT;
    } else if (starts_with(&content, "#!")) {
        binary->target = libtool_read_script(binary->path, bytes, size, &binary->library_path);
        binary->kind = binary->target ? BINARY_LIBTOOL_SCRIPT : BINARY_SCRIPT;
    }
    if (binary_has_code(binary)) {
        if (elf)
            binary->linked = marks_read_elf(binary->marks, elf);
        else
            marks_read_bitcode(binary->marks, bytes, size);
        if (reader->visit)
            reader->visit(binary, &content, reader->data);
    }
    return true;
}

static bool read_member(Binary *archive, const ArchiveMember *entry, const BinaryReader *reader,
                        GError **error)
{
    g_autofree char *dir = g_path_get_dirname(archive->path);
    bool beside = !entry->bytes && !g_path_is_absolute(entry->name);
    Binary *member =
        binary_new(beside ? g_build_filename(dir, entry->name, NULL) : g_strdup(entry->name));
    member->header_offset = entry->header_offset;
    member->date = entry->date;
    g_ptr_array_add(archive->members, member);
    if (entry->bytes ? read_content(member, entry->bytes, entry->size, reader, error)
                     : read_file(member, reader, error))
        return true;
    g_prefix_error(error, "in the %s %s: ", binary_kind_name(archive->kind), archive->path);
    return false;
}

static bool read_archive(Binary *archive, const char *bytes, size_t size,
                         const BinaryReader *reader, GError **error)
{
    g_autoptr(GArray) entries = archive_members(bytes, size);
    if (!entries)
        return damaged(archive, error);
    BinaryReader member_reader = {reader->visit, reader->data, true};
    for (unsigned i = 0; i < entries->len; i++) {
        if (!read_member(archive, &g_array_index(entries, ArchiveMember, i), &member_reader, error))
            return false;
        archive->foreign |= ((const Binary *)archive->members->pdata[i])->foreign;
    }
    return true;
}

// Sets errno if it fails.
static GBytes *load_descriptor(int fd, size_t size)
{
    // Copying a small file is quicker than mapping it.
    if (size <= LARGEST_COPIED_FILE) {
        g_autofree char *bytes = g_malloc(size);
        ssize_t count = read(fd, bytes, size);
        return count < 0 ? NULL : g_bytes_new_take(g_steal_pointer(&bytes), count);
    }
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, NULL);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

static GBytes *load_file(const char *path, size_t size, GError **error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    GBytes *bytes = fd < 0 ? NULL : load_descriptor(fd, size);
    if (!bytes)
        error_set_errno(error, "cannot read %s", path);
    if (fd >= 0)
        close(fd);
    return bytes;
}

static bool read_file(Binary *binary, const BinaryReader *reader, GError **error)
{
    struct stat status;
    if (stat(binary->path, &status) != 0)
        return error_set_errno(error, "cannot read %s", binary->path);
    if (S_ISDIR(status.st_mode))
        binary->kind = BINARY_DIRECTORY;
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        return true;
    g_autoptr(GBytes) file = load_file(binary->path, status.st_size, error);
    if (!file)
        return false;
    size_t size;
    const char *bytes = g_bytes_get_data(file, &size);
    bool thin = archive_is_thin(bytes, size);
    if (reader->in_archive || !(thin || archive_is_plain(bytes, size)))
        return read_content(binary, bytes, size, reader, error);
    binary->kind = thin ? BINARY_THIN_ARCHIVE : BINARY_ARCHIVE;
    return read_archive(binary, bytes, size, reader, error);
}

Binary *binary_visit(const char *path, BinaryVisitor *visit, void *data, GError **error)
{
    Binary *binary = binary_new(g_strdup(path));
    if (!read_file(binary, &(BinaryReader){visit, data, false}, error))
        g_clear_pointer(&binary, binary_free);
    return binary;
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
