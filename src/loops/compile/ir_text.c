// Cuts IR into lines, and reads what single ones say. The syntax is in LLVM's language reference.
#include "loops/compile/ir_text.h"

#include <stdlib.h>
#include <string.h>

// A switch, an invoke and a landingpad go on in lines that are indented further. So are the
// records of debug information, which start with #.
static bool continues_instruction(const char *line)
{
    return g_str_has_prefix(line, "  ]") || (g_str_has_prefix(line, "    ") && line[4] != '#');
}

Ir *ir_read(const char *text)
{
    Ir *ir = g_new(Ir, 1);
    *ir = (Ir){g_strdup(text), g_ptr_array_new(), g_hash_table_new(NULL, NULL),
               g_hash_table_new(NULL, NULL)};
    for (char *line = ir->text, *end = line; (end = strchr(end, '\n'));) {
        if (continues_instruction(++end))
            continue;
        end[-1] = '\0';
        g_ptr_array_add(ir->lines, line);
        if (*line == '!' && g_ascii_isdigit(line[1])) {
            guint number = strtoul(line + 1, &line, 10);
            g_hash_table_insert(ir->metadata, GUINT_TO_POINTER(number), line);
        }
        line = end;
    }
    return ir;
}

void ir_free(Ir *ir)
{
    g_free(ir->text);
    g_ptr_array_unref(ir->lines);
    g_hash_table_unref(ir->metadata);
    g_hash_table_unref(ir->files);
    g_free(ir);
}

// What follows the first `key` in the text; NULL if there is none, or no text.
static const char *field(const char *text, const char *key)
{
    const char *found = text ? strstr(text, key) : NULL;
    return found ? found + strlen(key) : NULL;
}

static const char *metadata_at(const Ir *ir, const char *number)
{
    return number ? g_hash_table_lookup(ir->metadata, GUINT_TO_POINTER(strtoul(number, NULL, 10)))
                  : NULL;
}

// Up to the closing quote. An escape is \\ or a backslash and two hexadecimal digits.
static char *unquote(const char *text)
{
    GString *plain = g_string_new(NULL);
    for (; text && *text && *text != '"'; text++) {
        if (*text == '\\' && g_ascii_isxdigit(text[1]) && g_ascii_isxdigit(text[2])) {
            g_string_append_c(plain,
                              g_ascii_xdigit_value(text[1]) << 4 | g_ascii_xdigit_value(text[2]));
            text += 2;
        } else {
            text += text[0] == '\\' && text[1] == '\\';
            g_string_append_c(plain, *text);
        }
    }
    return g_string_free(plain, FALSE);
}

static const char *path_of(const Ir *ir, const char *file)
{
    const char *path = g_hash_table_lookup(ir->files, file);
    if (file && !path) {
        g_autofree char *name = unquote(field(file, "filename: \""));
        g_autofree char *folder = unquote(field(file, "directory: \""));
        g_autofree char *absolute =
            g_canonicalize_filename(name, g_path_is_absolute(folder) ? folder : NULL);
        path = g_intern_string(absolute);
        g_hash_table_insert(ir->files, (char *)file, (char *)path);
    }
    return path;
}

const char *ir_location(const char *line)
{
    return field(line, " !dbg !");
}

Place ir_place(const Ir *ir, const char *line)
{
    const char *location = metadata_at(ir, ir_location(line));
    const char *number = field(location, "line: ");
    if (!number || *number == '0' || field(location, "inlinedAt: ") ||
        field(location, "isImplicitCode: true"))
        return (Place){0};
    const char *scope =
        field(location, "!DILocation(") ? metadata_at(ir, field(location, "scope: !")) : location;
    return (Place){path_of(ir, metadata_at(ir, field(scope, "file: !"))),
                   strtoul(number, NULL, 10)};
}

const char *ir_opcode(const char *line)
{
    if (!g_str_has_prefix(line, "  ") || line[2] == ' ')
        return NULL;
    return line[2] == '%' ? field(line, " = ") : line + 2;
}

const char *ir_function_name(const char *line)
{
    const char *start = field(line, " @");
    g_autofree char *name =
        *start == '"' ? unquote(start + 1) : g_strndup(start, strcspn(start, "("));
    return g_intern_string(name + (*name == '\1')); // which marks a name given by `asm`
}

// "for.cond:    ; preds = %for.inc, %entry"
GStrv ir_predecessors(const char *line)
{
    return g_strsplit(field(line, "; preds = %") ?: "", ", %", -1);
}
