#include "binary/names.h"

#include <glib.h>
#include <libiberty/demangle.h>
#include <libiberty/hashtab.h>
#include <stdlib.h>
#include <string.h>

// The demangler works on the stack. Its own limit of 1,024 bytes is too low for real templates.
enum { LONGEST_DEMANGLED_NAME = 16384 };

unsigned name_hash(const void *name)
{
    return iterative_hash(name, strlen(name), 0);
}

static bool is_cxx(const char *name)
{
    return name[0] == '_' && name[1] == 'Z';
}

// gfortran's name for the body that a routine shares with its ENTRY statements: master.N.NAME
static const char *shared_entry_body(const char *name)
{
    if (!g_str_has_prefix(name, "master.") || !g_ascii_isdigit(name[strlen("master.")]))
        return NULL;
    const char *dot = strchr(name + strlen("master."), '.');
    return dot && dot[1] && !g_ascii_isdigit(dot[1]) ? dot + 1 : NULL;
}

size_t name_base_length(const char *linker_name)
{
    if (is_cxx(linker_name))
        return strcspn(linker_name, ".@");
    // These hold dots of their own: a source file's name, a submodule's.
    if (linker_name[0] == '.' || g_str_has_prefix(linker_name, "_GLOBAL__"))
        return strlen(linker_name);
    const char *rest = g_str_has_prefix(linker_name, "__") ? strstr(linker_name, "_MOD_")
                                                           : shared_entry_body(linker_name);
    if (!rest)
        rest = linker_name;
    return rest - linker_name + strcspn(rest, ".@");
}

char *name_base(const char *linker_name)
{
    return g_strndup(linker_name, name_base_length(linker_name));
}

bool name_is_clone(const char *linker_name)
{
    const char *suffixes = linker_name + name_base_length(linker_name);
    return *suffixes && (strstr(suffixes, ".isra") || strstr(suffixes, ".constprop") ||
                         strstr(suffixes, ".part."));
}

bool name_depends_on_language(const char *linker_name)
{
    size_t length = linker_name[0] == '_' ? 0 : name_base_length(linker_name);
    return length > 1 && linker_name[length - 1] == '_';
}

bool name_is_fortran_main(const char *linker_name)
{
    if (is_cxx(linker_name))
        return false;
    g_autofree char *base = name_base(linker_name);
    return g_str_equal(base, "MAIN__") || g_str_equal(base, "MAIN_") ||
           g_str_equal(base, "_QQmain");
}

bool name_is_anonymous_openmp(const char *linker_name)
{
    return *linker_name == '.' && (g_str_has_prefix(linker_name, ".omp_outlined") ||
                                   g_str_has_prefix(linker_name, ".omp_task_entry"));
}

static char *demangle_cxx(const char *name)
{
    if (!is_cxx(name) || strlen(name) > LONGEST_DEMANGLED_NAME)
        return NULL;
    return cplus_demangle_v3(name, DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT);
}

// __MODULE_MOD_ROUTINE, or __MODULE.SUBMODULE_MOD_ROUTINE
static char *demangle_gfortran(const char *name)
{
    const char *infix = g_str_has_prefix(name, "__") ? strstr(name + 2, "_MOD_") : NULL;
    if (!infix)
        return NULL;
    g_autofree char *module = g_strndup(name + 2, infix - name - 2);
    // Fortran names are folded to lower case, so a capital shows that this is C.
    for (const char *c = module; *c; c++)
        if (g_ascii_isupper(*c))
            return NULL;
    module[strcspn(module, ".")] = '\0';
    return g_strconcat(module, "::", infix + strlen("_MOD_"), NULL);
}

// _Q, then lower-case names, each after a capital: Module, Submodule, host Function, Procedure.
static char *demangle_flang(const char *name)
{
    if (!g_str_has_prefix(name, "_Q") || !name[2] || !strchr("MFP", name[2]) || !strchr(name, 'P'))
        return NULL;
    GString *text = g_string_new(NULL);
    bool in_submodule = false;
    for (const char *c = name + 2; *c; c++) {
        if (g_ascii_isupper(*c))
            in_submodule = *c == 'S';
        if (in_submodule)
            continue;
        if (!g_ascii_isupper(*c))
            g_string_append_c(text, *c);
        else if (text->len > 0)
            g_string_append(text, "::");
    }
    return g_string_free(text, FALSE);
}

// ROUTINE_, or Intel's MODULE_mp_ROUTINE_
static char *demangle_external_fortran(const char *name)
{
    const char *routine = shared_entry_body(name);
    GString *text = g_string_new(routine ? routine : name);
    g_string_truncate(text, text->len - 1);
    g_string_replace(text, "_mp_", "::", 1);
    if (routine)
        g_string_append(text, " [all entries]");
    return g_string_free(text, FALSE);
}

static char *demangle(const char *base, bool is_fortran)
{
    char *name = demangle_cxx(base);
    if (!name)
        name = demangle_gfortran(base);
    if (!name)
        name = demangle_flang(base);
    if (!name && is_fortran && name_depends_on_language(base) && !name_is_fortran_main(base))
        name = demangle_external_fortran(base);
    return name ? name : g_strdup(base);
}

// Counts from 1; 0 if the suffixes are not those of an OpenMP body.
static unsigned long openmp_body_number(const char *suffixes)
{
    static const char *const markers[] = {"._omp_fn", "._omp_cpyfn", ".omp_outlined", ".extracted"};
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++) {
        const char *marker = strstr(suffixes, markers[i]);
        if (!marker)
            continue;
        const char *dot = strchr(marker + 1, '.');
        return (dot ? strtoul(dot + 1, NULL, 10) : 0) + 1;
    }
    return 0;
}

// What the compiler makes of a coroutine beside the function that starts it, or NULL.
static const char *coroutine_role(const char *suffixes)
{
    if (strstr(suffixes, ".actor") || strstr(suffixes, ".resume"))
        return "resumed";
    return strstr(suffixes, ".destroy") || strstr(suffixes, ".cleanup") ? "destroyed" : NULL;
}

// GCC names those parts after their parameter, a type that ends in the coroutine's own linker name:
// its length, the name, and ".Frame".
static const char *coroutine_within(const char *base)
{
    for (const char *at = base + 1; (at = strstr(at, "_Z")); at++) {
        g_autofree char *length = g_strdup_printf("%zu", strlen(at) + strlen(".Frame"));
        if ((size_t)(at - base) > strlen(length) && g_str_has_prefix(at - strlen(length), length))
            return at;
    }
    return base;
}

char *name_in_source(const char *linker_name, bool is_fortran)
{
    size_t length = name_base_length(linker_name);
    if (!linker_name[length])
        return demangle(linker_name, is_fortran);
    g_autofree char *base = g_strndup(linker_name, length);
    const char *part = is_cxx(base) ? coroutine_role(linker_name + length) : NULL;
    g_autofree char *name = demangle(part ? coroutine_within(base) : base, is_fortran);
    if (part)
        return g_strdup_printf("%s [%s]", name, part);
    unsigned long body = openmp_body_number(linker_name + length);
    if (body == 0)
        return g_steal_pointer(&name);
    const char *role = strstr(linker_name + length, "._omp_cpyfn") ? " copy" : "";
    return g_strdup_printf("%s [OpenMP%s %lu]", name, role, body);
}

// GCC splits these off a function, and only that function enters them.
static bool is_part(const char *suffixes)
{
    return strstr(suffixes, ".part.") || strstr(suffixes, ".cold");
}

bool name_is_part(const char *linker_name)
{
    return is_part(linker_name + name_base_length(linker_name));
}

// Variants of one constructor or destructor differ in one digit: D0 calls D1, which may call D2.
static bool is_inner_variant(const char *caller, const char *callee, size_t length)
{
    size_t at = 0;
    while (at < length && caller[at] == callee[at])
        at++;
    if (at == length || !g_ascii_isdigit(caller[at]) ||
        memcmp(caller + at + 1, callee + at + 1, length - at - 1) != 0)
        return false;
    return is_gnu_v3_mangled_dtor(caller) < is_gnu_v3_mangled_dtor(callee) ||
           is_gnu_v3_mangled_ctor(caller) < is_gnu_v3_mangled_ctor(callee);
}

bool name_may_continue(const char *callee)
{
    g_autofree char *base = g_strndup(callee, name_base_length(callee));
    return name_is_part(callee) || is_gnu_v3_mangled_ctor(base) || is_gnu_v3_mangled_dtor(base);
}

bool name_call_continues(const char *caller, const char *callee)
{
    size_t length = name_base_length(caller);
    if (length != name_base_length(callee))
        return false;
    if (memcmp(caller, callee, length) == 0)
        return is_part(callee + length) && !is_part(caller + length) &&
               openmp_body_number(caller + length) == openmp_body_number(callee + length);
    g_autofree char *caller_base = g_strndup(caller, length);
    g_autofree char *callee_base = g_strndup(callee, length);
    return is_inner_variant(caller_base, callee_base, length);
}
