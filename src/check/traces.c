#include "check/traces.h"

#include <fnmatch.h>
#include <string.h>

#include "binary/elf_file.h"

static const char wildcards[] = "*?[\\";

enum {
    KEY_LENGTH = 4, // patterns are filed under their first bytes
    BUCKETS = 512,
    LARGEST_STUB = 8, // bytes: a landing pad and a return
    SHORTEST_BITCODE_NAME = 6,
};

struct TraceIndex {
    GSList *buckets[BUCKETS];
    // The patterns that have a wildcard among those bytes: for any symbol, or for undefined ones.
    GSList *unfiled, *unfiled_calls;
};

struct Traces {
    const BinaryContent *content;
    GPtrArray *names[TRACE_TEXT]; // the strings belong to the file, or to `copies`
    GArray *read_only;            // of Elf_Scn *
    GPtrArray *copies;
    bool stripped;
};

static unsigned bucket_of(const char *name)
{
    uint32_t key = 0;
    for (int i = 0; i < KEY_LENGTH && name[i]; i++)
        key = key << 8 | (unsigned char)name[i];
    return (key * 2654435761u >> 16) % BUCKETS;
}

static bool pattern_matches(const char *pattern, const char *name)
{
    // Nearly all names fail within the plain beginning of a pattern.
    for (; *pattern != '*' && *pattern != '?' && *pattern != '[' && *pattern != '\\'; pattern++) {
        if (*pattern != *name++)
            return false;
        if (*pattern == '\0')
            return true;
    }
    // The usual forms are "plain*", "*plain" and "*plain*", and fnmatch() is slow at them.
    const char *plain = pattern + 1;
    size_t length = strcspn(plain, wildcards);
    if (*pattern == '*' && plain[length] == '\0')
        return g_str_has_suffix(name, plain);
    if (*pattern == '*' && strcmp(plain + length, "*") == 0)
        return memmem(name, strlen(name), plain, length) != NULL;
    return fnmatch(pattern, name, 0) == 0;
}

bool patterns_match(const char *const *patterns, const char *name)
{
    CONFIG_EACH (pattern, patterns)
        if (pattern_matches(*pattern, name))
            return true;
    return false;
}

TraceIndex *trace_index_new(void)
{
    return g_new0(TraceIndex, 1);
}

void trace_index_free(TraceIndex *index)
{
    for (int i = 0; i < BUCKETS; i++)
        g_slist_free(index->buckets[i]);
    g_slist_free(index->unfiled);
    g_slist_free(index->unfiled_calls);
    g_free(index);
}

void trace_index_add(TraceIndex *index, const Signature *signature)
{
    for (int kind = TRACE_CALLS; kind <= TRACE_STUB; kind++) {
        CONFIG_EACH (pattern, signature->patterns[kind]) {
            size_t plain = strcspn(*pattern, wildcards);
            bool filed = plain >= KEY_LENGTH || (*pattern)[plain] == '\0';
            GSList **unfiled = kind == TRACE_CALLS ? &index->unfiled_calls : &index->unfiled;
            GSList **list = filed ? &index->buckets[bucket_of(*pattern)] : unfiled;
            *list = g_slist_prepend(*list, (void *)*pattern);
        }
    }
    CONFIG_EACH (part, signature->with)
        trace_index_add(index, *part);
    CONFIG_EACH (part, signature->unless)
        trace_index_add(index, *part);
}

static bool list_matches(const GSList *patterns, const char *name)
{
    for (; patterns; patterns = patterns->next)
        if (pattern_matches(patterns->data, name))
            return true;
    return false;
}

static bool is_wanted(const TraceIndex *index, const char *name, bool defined)
{
    return list_matches(index->buckets[bucket_of(name)], name) ||
           list_matches(index->unfiled, name) ||
           (!defined && list_matches(index->unfiled_calls, name));
}

static void add(Traces *traces, TraceKind kind, const char *name)
{
    g_ptr_array_add(traces->names[kind], (void *)name);
}

static const char *keep(Traces *traces, const char *text, size_t length)
{
    char *copy = g_strndup(text, length);
    g_ptr_array_add(traces->copies, copy);
    return copy;
}

// Of the libraries that define hooks, only the C library gives its symbols a version.
static bool has_version(Elf *elf, size_t symbol)
{
    GElf_Versym version;
    Elf_Data *versions = elf_getdata(elf_file_section(elf, SHT_GNU_versym), NULL);
    return versions && gelf_getversym(versions, (int)symbol, &version) && version > VER_NDX_GLOBAL;
}

static size_t read_symbols(Traces *traces, const TraceIndex *index, GElf_Word type)
{
    Elf *elf = traces->content->elf;
    SymbolTable table = elf_file_symbols(elf, type);
    for (size_t i = 1; i < table.count; i++) {
        GElf_Sym symbol;
        const char *name = symbol_table_get(&table, i, &symbol);
        bool defined = symbol.st_shndx != SHN_UNDEF;
        if (!is_wanted(index, name, defined) || GELF_ST_TYPE(symbol.st_info) == STT_FILE)
            continue;
        if (!defined && GELF_ST_BIND(symbol.st_info) == STB_WEAK)
            continue;
        add(traces, defined ? TRACE_DEFINES : TRACE_CALLS, name);
        if (defined ? symbol.st_size <= LARGEST_STUB : type == SHT_DYNSYM && has_version(elf, i))
            add(traces, TRACE_STUB, name);
    }
    return table.count;
}

// In GCC's LTO symbol table, each entry is a name, a COMDAT group's name, a kind and 13 more bytes.
static void read_lto_symbols(Traces *traces, const Elf_Data *data)
{
    enum { KIND_UNDEFINED = 2, KIND_WEAK_UNDEFINED = 3, FIXED_BYTES = 14 };
    const char *name = data->d_buf, *end = name + data->d_size;
    while (name < end) {
        const char *name_end = memchr(name, '\0', end - name);
        const char *group_end = name_end ? memchr(name_end + 1, '\0', end - name_end - 1) : NULL;
        if (!group_end || end - group_end <= FIXED_BYTES)
            return;
        if (group_end[1] != KIND_WEAK_UNDEFINED)
            add(traces, group_end[1] == KIND_UNDEFINED ? TRACE_CALLS : TRACE_DEFINES, name);
        name = group_end + 1 + FIXED_BYTES;
    }
}

// The options stand as the shell would quote them.
static void read_lto_options(Traces *traces, const Elf_Data *data)
{
    g_auto(GStrv) options = NULL;
    g_autofree char *line = g_strndup(data->d_buf, data->d_size);
    if (g_shell_parse_argv(line, NULL, &options, NULL))
        CONFIG_EACH (option, options)
            add(traces, TRACE_OPTION, keep(traces, *option, strlen(*option)));
}

static void read_sections(Traces *traces, const Binary *binary)
{
    Elf *elf = traces->content->elf;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header))
            continue;
        const char *name = elf_file_section_name(elf, &header);
        add(traces, TRACE_SECTION, name);
        if (g_str_has_prefix(name, ".rodata"))
            g_array_append_val(traces->read_only, section);
        if (binary->kind != BINARY_LTO_OBJECT)
            continue;
        Elf_Data *data = elf_rawdata(section, NULL);
        if (data && data->d_buf && g_str_has_prefix(name, ".gnu.lto_.symtab"))
            read_lto_symbols(traces, data);
        else if (data && data->d_buf && g_str_equal(name, ".gnu.lto_.opts"))
            read_lto_options(traces, data);
    }
}

Traces *traces_read(const TraceIndex *index, const Binary *binary, const BinaryContent *content)
{
    Traces *traces = g_new0(Traces, 1);
    traces->content = content;
    for (int kind = 0; kind < TRACE_TEXT; kind++)
        traces->names[kind] = g_ptr_array_new();
    traces->read_only = g_array_new(FALSE, FALSE, sizeof(Elf_Scn *));
    traces->copies = g_ptr_array_new_with_free_func(g_free);
    if (binary->dynamic)
        g_ptr_array_extend(traces->names[TRACE_NEEDS], binary->dynamic->needed, NULL, NULL);
    if (content->elf) {
        read_sections(traces, binary);
        read_symbols(traces, index, SHT_DYNSYM);
        traces->stripped = read_symbols(traces, index, SHT_SYMTAB) == 0;
    }
    return traces;
}

void traces_free(Traces *traces)
{
    for (int kind = 0; kind < TRACE_TEXT; kind++)
        g_ptr_array_unref(traces->names[kind]);
    g_array_unref(traces->read_only);
    g_ptr_array_unref(traces->copies);
    g_free(traces);
}

bool traces_stripped(const Traces *traces)
{
    return traces->stripped;
}

// The longest part of a glob pattern that has no wildcard.
static size_t longest_plain_part(const char *pattern, const char **part)
{
    size_t longest = 0;
    *part = pattern;
    while (*pattern) {
        size_t length = strcspn(pattern, wildcards);
        if (length > longest) {
            longest = length;
            *part = pattern;
        }
        pattern += length;
        if (*pattern == '[')
            break;
        pattern += *pattern != '\0';
    }
    return longest;
}

static const char *find_string(Traces *traces, const char *bytes, size_t size, const char *pattern)
{
    const char *part, *end = bytes + size;
    size_t length = longest_plain_part(pattern, &part);
    for (const char *hit; bytes < end && (hit = memmem(bytes, end - bytes, part, length));) {
        const char *start = hit;
        while (start > bytes && g_ascii_isprint(start[-1]))
            start--;
        const char *stop = memchr(hit, '\0', end - hit);
        if (!stop)
            break;
        if (fnmatch(pattern, start, 0) == 0)
            return keep(traces, start, strcspn(start, "\n"));
        bytes = stop + 1;
    }
    return NULL;
}

static const char *find_text(Traces *traces, const char *pattern)
{
    const char *found = NULL;
    for (unsigned i = 0; !found && i < traces->read_only->len; i++) {
        Elf_Data *data = elf_rawdata(g_array_index(traces->read_only, Elf_Scn *, i), NULL);
        if (data && data->d_buf)
            found = find_string(traces, data->d_buf, data->d_size, pattern);
    }
    return found;
}

// Bitcode keeps its symbols' names as plain bytes, but with nothing between them.
static const char *find_in_bitcode(Traces *traces, const char *pattern)
{
    const char *part;
    size_t length = longest_plain_part(pattern, &part);
    bool found = length >= SHORTEST_BITCODE_NAME &&
                 memmem(traces->content->bytes, traces->content->size, part, length);
    return found ? pattern : NULL;
}

const char *traces_find(Traces *traces, TraceKind kind, const char *const *patterns)
{
    if (kind == TRACE_TEXT || (kind == TRACE_CALLS && !traces->content->elf)) {
        CONFIG_EACH (pattern, patterns) {
            const char *found = kind == TRACE_TEXT ? find_text(traces, *pattern)
                                                   : find_in_bitcode(traces, *pattern);
            if (found)
                return found;
        }
        return NULL;
    }
    for (unsigned i = 0; i < traces->names[kind]->len; i++)
        if (patterns_match(patterns, traces->names[kind]->pdata[i]))
            return traces->names[kind]->pdata[i];
    return NULL;
}
