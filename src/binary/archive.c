#include "binary/archive.h"

#include <ar.h>
#include <limits.h>
#include <string.h>

bool archive_is_plain(const char *bytes, size_t size)
{
    return size >= SARMAG && memcmp(bytes, ARMAG, SARMAG) == 0;
}

bool archive_is_thin(const char *bytes, size_t size)
{
    return size >= SARMAG && memcmp(bytes, "!<thin>\n", SARMAG) == 0;
}

static uint64_t decimal(const char *field, size_t width)
{
    uint64_t number = 0;
    for (size_t i = 0; i < width && g_ascii_isdigit(field[i]); i++)
        number = number * 10 + (field[i] - '0');
    return number;
}

// A name ends with "/". One that does not fit is "/OFFSET", into the table of long names.
static char *member_name(const struct ar_hdr *header, const ArchiveMember *long_names)
{
    const char *name = header->ar_name;
    size_t room = sizeof header->ar_name;
    if (name[0] == '/') {
        uint64_t offset = decimal(name + 1, room - 1);
        if (offset >= long_names->size)
            return NULL;
        name = long_names->bytes + offset;
        room = MIN(long_names->size - offset, PATH_MAX);
    }
    const char *newline = memchr(name, '\n', room);
    char *text = g_strchomp(g_strndup(name, newline ? (size_t)(newline - name) : room));
    if (g_str_has_suffix(text, "/"))
        text[strlen(text) - 1] = '\0';
    return text;
}

static void clear_member(void *member)
{
    g_free(((ArchiveMember *)member)->name);
}

GArray *archive_members(const char *bytes, size_t size)
{
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(ArchiveMember));
    g_array_set_clear_func(members, clear_member);
    bool thin = archive_is_thin(bytes, size);
    ArchiveMember long_names = {0};
    for (size_t offset = SARMAG; offset < size; offset += offset % 2) {
        const struct ar_hdr *header = (const struct ar_hdr *)(bytes + offset);
        if (size - offset < sizeof *header || memcmp(header->ar_fmag, ARFMAG, 2) != 0)
            return NULL;
        ArchiveMember member = {
            .header_offset = offset,
            .date = decimal(header->ar_date, sizeof header->ar_date),
            .size = decimal(header->ar_size, sizeof header->ar_size),
        };
        offset += sizeof *header;
        bool is_table = header->ar_name[0] == '/' && !g_ascii_isdigit(header->ar_name[1]);
        if (is_table || !thin) {
            if (member.size > size - offset)
                return NULL;
            member.bytes = bytes + offset;
            offset += member.size;
        }
        if (is_table && header->ar_name[1] == '/')
            long_names = member;
        if (is_table)
            continue;
        member.name = member_name(header, &long_names);
        if (!member.name)
            return NULL;
        g_array_append_val(members, member);
    }
    return g_steal_pointer(&members);
}
