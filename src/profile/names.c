#include "profile/names.h"

#include <glib.h>

#define ANONYMOUS "(anonymous namespace)::"
#define ABI_TAG "[abi:cxx11]"

// Tried at most characters of a name, where a call of g_str_has_prefix() would take most of the
// time.
static bool starts_with(const char *text, const char *start)
{
    for (; *start && *text == *start; text++)
        start++;
    return !*start;
}

// The length of the operator's name that starts at `at`, whose brackets pair with nothing; or 0.
static size_t operator_length(const char *name, const char *at)
{
    if (!starts_with(at, "operator") || (at > name && (g_ascii_isalnum(at[-1]) || at[-1] == '_')))
        return 0;
    const char *sign = at + strlen("operator");
    if (starts_with(sign, "()"))
        return sign + 2 - at;
    sign += strspn(sign, "<>=-*");
    return sign + (*sign == ' ') - at;
}

// Just past the bracket that closes the one at `at`; NULL if none does.
static const char *skip_group(const char *name, const char *at)
{
    // Within parentheses, "<" and ">" may be comparisons.
    unsigned angles = 0, parentheses = 0;
    while (*at) {
        size_t length = operator_length(name, at);
        if (length == 0) {
            parentheses += (*at == '(') - (*at == ')' && parentheses > 0);
            angles += parentheses ? 0 : (*at == '<') - (*at == '>');
            if (angles + parentheses == 0)
                return at + 1;
        }
        at += MAX(length, 1);
        at += strcspn(at, "<>()o");
    }
    return NULL;
}

// Only a template function's name starts with its return type, which ends at the last space that
// is outside all brackets and before the parameters.
static const char *skip_return_type(const char *name)
{
    const char *start = name;
    for (const char *at = name; *at && operator_length(name, at) == 0;) {
        if (starts_with(at, ANONYMOUS))
            at += strlen(ANONYMOUS);
        else if (starts_with(at, "decltype ("))
            at = skip_group(name, strchr(at, '('));
        else if (*at == '(')
            return at > name && at[-1] == '>' ? start : name;
        else if (*at == '<')
            at = skip_group(name, at);
        else if (*at++ == ' ')
            start = at;
        if (!at)
            break;
    }
    return strstr(start, ">(") ? start : name;
}

typedef struct {
    unsigned template_depth;
    bool parameters;
    const char *for_templates;
    const char *for_parameters;
} Abridgement;

static char *abridge(const char *name, Abridgement how)
{
    GString *text = g_string_new(NULL);
    unsigned depth = 0;
    for (const char *at = skip_return_type(name); *at;) {
        if (starts_with(at, ANONYMOUS)) {
            at += strlen(ANONYMOUS);
            continue;
        }
        if (starts_with(at, ABI_TAG)) {
            at += strlen(ABI_TAG);
            continue;
        }
        bool templates = *at == '<' && depth >= how.template_depth;
        if (templates || (*at == '(' && !how.parameters && at > name)) {
            const char *end = skip_group(name, at);
            if (!end)
                return g_string_free(g_string_append(text, at), FALSE);
            const char *filler = templates ? how.for_templates : how.for_parameters;
            g_string_append(text, *filler && at[1] == ')' ? "()" : filler);
            at = starts_with(end, " const") && !templates ? end + strlen(" const") : end;
            continue;
        }
        size_t length = operator_length(name, at);
        if (length == 0)
            depth += (*at == '<') - (*at == '>' && depth > 0);
        length = MAX(length, 1);
        length += strcspn(at + length, "<>()[o");
        g_string_append_len(text, at, (gssize)length);
        at += length;
    }
    return g_strchomp(g_string_free(text, FALSE));
}

char *function_name_abridged(const char *name, unsigned template_depth, bool parameters)
{
    return abridge(name, (Abridgement){template_depth, parameters, "<>", "(..)"});
}

char *function_name_bare(const char *name)
{
    return abridge(name, (Abridgement){0, false, "", ""});
}
