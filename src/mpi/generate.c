#include "mpi/generate.h"

#include "mpi/libraries.h"
#include "mpi/prototypes.h"

#include <string.h>

typedef struct {
    Generated out;
    GHashTable *exports;
} Generator;

// SHARED or ARCHIVE; NULL if no library defines the symbol.
static const char *linkage_of(const Generator *generator, const char *symbol)
{
    const char *path = g_hash_table_lookup(generator->exports, symbol);
    return !path ? NULL : libraries_is_archive(path) ? "ARCHIVE" : "SHARED";
}

static void redirect(Generator *generator, const char *symbol)
{
    if (g_str_equal(linkage_of(generator, symbol), "ARCHIVE"))
        g_string_append_printf(generator->out.link_options, "--wrap=%s\n", symbol);
}

// "a0, a1", each name after `type`.
static char *names_after(const char *type, unsigned count)
{
    GString *list = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(list, "%s%sa%u", i ? ", " : "", type, i);
    return g_string_free(list, false);
}

static char *parameters_of(const Prototype *prototype)
{
    GString *list = g_string_new(NULL);
    for (unsigned i = 0; i < prototype->parameters->len; i++)
        g_string_append_printf(list, "%s__typeof__(%s) a%u", i ? ", " : "",
                               (char *)prototype->parameters->pdata[i], i);
    return g_string_free(list, false);
}

// Which FORM_ of templates/mpi/rules.h suits the function.
static const char *form_of(const Prototype *prototype)
{
    const GPtrArray *types = prototype->parameters;
    const char *last = types->len ? types->pdata[types->len - 1] : "";
    if (g_str_has_prefix(last, "MPI_Status"))
        return "STATUS";
    if (!g_str_has_prefix(last, "MPI_Request") && !g_str_has_prefix(last, "MPIO_Request"))
        return "SIMPLE";
    return strstr(prototype->name, "_init") ? "PERSISTENT" : "REQUEST";
}

static bool cut_suffix(char *name, const char *suffix)
{
    bool has_it = g_str_has_suffix(name, suffix);
    if (has_it)
        name[strlen(name) - strlen(suffix)] = '\0';
    return has_it;
}

// The blocking function whose bytes are counted the same way: "send" for MPI_Isend_c.
static char *family_of(const Prototype *prototype, const char *form)
{
    char *family = g_ascii_strdown(strchr(prototype->name, '_') + 1, -1);
    cut_suffix(family, "_c");
    cut_suffix(family, "_init");
    char *verb = family + (g_str_has_prefix(family, "file_") ? strlen("file_") : 0);
    if (g_str_equal(form, "REQUEST") && *verb == 'i')
        memmove(verb, verb + 1, strlen(verb));
    return family;
}

// A ProfileMpiRole of format/job_format.h.
static const char *role_of(const Prototype *prototype)
{
    static const char *const roles[][2] = {
        {"ROLE_POINT", "[SR]?send|Recv|Sendrecv(_replace)?|M?probe|Mrecv"},
        {"ROLE_COMPLETION", "Wait(all|any|some)?"},
        {"ROLE_POLL", "Test(all|any|some)?|Im?probe|Parrived|Win_test|Request_get_status\\w*"},
        {"ROLE_COLLECTIVE",
         "Barrier|Bcast|(All)?reduce|Reduce_scatter(_block)?|(Ex)?scan|Scatterv?|"
         "(Neighbor_)?((All)?gatherv?|Alltoall[vw]?)|Comm_(split(_type)?|dup(_with_info)?)|"
         "Comm_create(_group|_from_group)?|Cart_sub|(Cart|Graph)_create|Intercomm_\\w+|"
         "Dist_graph_create(_adjacent)?|Win_(fence|wait|create|allocate(_shared)?|free)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        g_autofree char *pattern = g_strdup_printf("^MPI_(%s)(_c)?$", roles[i][1]);
        if (g_regex_match_simple(pattern, prototype->name, G_REGEX_CASELESS, 0))
            return roles[i][0];
    }
    return "ROLE_LOCAL";
}

static void write_rule(GString *out, const Prototype *prototype, const char *parameters,
                       const char *arguments)
{
    const char *name = prototype->name, *form = form_of(prototype);
    g_autofree char *family = family_of(prototype, form);
    const char *comma = *arguments ? ", " : "";
    g_string_append_printf(out, "#if !defined RULE_%s && defined TRAFFIC_%s\n", name, family);
    g_string_append_printf(out, "#define RULE_%s(run, ...) FORM_%s(run, TRAFFIC_%s(%s), a%d)\n",
                           name, form, family, arguments, (int)prototype->parameters->len - 1);
    g_string_append_printf(out, "#endif\n#ifdef RULE_%s\n", name);
    g_string_append_printf(out, "RULE(%s, (%s), RULE_%s(real(%s)%s%s))\n", name, parameters, name,
                           arguments, comma, arguments);
}

static void declare(Generator *generator, const Prototype *prototype, const char *symbol,
                    const char *parameters)
{
    g_string_append_printf(generator->out.declared, "#undef %s\nDECLARE(%s, %s, %s, (%s))\n",
                           symbol, linkage_of(generator, symbol), prototype->result, symbol,
                           parameters);
}

static void wrap_c(Generator *generator, const Prototype *prototype)
{
    const char *name = prototype->name, *linkage = linkage_of(generator, name);
    g_autofree char *beneath = g_strconcat("P", name, NULL);
    const char *beneath_linkage = linkage_of(generator, beneath);
    g_autofree char *parameters = parameters_of(prototype);
    g_autofree char *arguments = names_after("", prototype->parameters->len);

    declare(generator, prototype, name, parameters);
    redirect(generator, name);
    if (beneath_linkage) {
        declare(generator, prototype, beneath, parameters);
        redirect(generator, beneath);
    }
    g_string_append_printf(generator->out.declared, "#define OWN_%s REAL(%s, %s)\n", name,
                           beneath_linkage ? beneath_linkage : linkage,
                           beneath_linkage ? beneath : name);

    GString *out = generator->out.defined;
    g_string_append_printf(out, "\nCALLEE(%s, %s)\n", name, role_of(prototype));
    write_rule(out, prototype, parameters, arguments);
    g_string_append_printf(out, "WRAP_RULED(%s, %s, (%s), (%s))\n", linkage, name, parameters,
                           arguments);
    if (beneath_linkage)
        g_string_append_printf(out, "WRAP_BENEATH(%s, %s, (%s), (%s))\n", beneath_linkage, name,
                               parameters, arguments);
    g_string_append_printf(out, "#else\nWRAP_PLAIN(%s, %s, %s, (%s), (%s))\n", linkage, name,
                           prototype->result, parameters, arguments);
    if (beneath_linkage)
        g_string_append_printf(out, "PASS_%s(%s, %s, (%s), (%s))\n", beneath_linkage, beneath,
                               prototype->result, parameters, arguments);
    g_string_append(out, "#endif\n");
}

// Fortran adds an error code, and a length for each string.
static unsigned fortran_argument_count(const Prototype *prototype)
{
    unsigned count = prototype->parameters->len + 1;
    for (unsigned i = 0; i < prototype->parameters->len; i++)
        count += strstr(prototype->parameters->pdata[i], "char") != NULL;
    return count;
}

// One procedure, as each compiler may spell it. All the spellings share one wrapper.
static void wrap_procedure(Generator *generator, const Prototype *prototype, const char *procedure)
{
    g_autofree char *upper = g_ascii_strup(procedure, -1);
    g_autofree char *all =
        g_strdup_printf("%s_ %s__ %s %s", procedure, procedure, procedure, upper);
    g_auto(GStrv) spellings = g_strsplit(all, " ", -1);
    const char *first = NULL;
    for (char **spelling = spellings; *spelling; spelling++) {
        const char *linkage = linkage_of(generator, *spelling);
        if (!linkage)
            continue;
        redirect(generator, *spelling);
        if (first) {
            g_string_append_printf(generator->out.defined, "ALSO_SPELLED(%s, %s, %s)\n", linkage,
                                   first, *spelling);
            continue;
        }
        first = *spelling;
        g_autofree char *parameters = names_after("word ", fortran_argument_count(prototype));
        g_autofree char *arguments = names_after("", fortran_argument_count(prototype));
        g_string_append_printf(generator->out.defined, "WRAP_FORTRAN(%s, %s, %s, %s, (%s), (%s))\n",
                               linkage, first, prototype->name,
                               g_str_equal(prototype->result, "double") ? "double" : "word",
                               parameters, arguments);
    }
}

static void wrap_fortran(Generator *generator, const Prototype *prototype)
{
    // The standard's specific procedure names, and MPICH's for large counts.
    static const char *const usual[] = {"", "_cptr", "_fts", "_f08", "_f08ts", NULL};
    static const char *const large[] = {"_c_f08", "_c_f08ts", "_f08_large", "_f08ts_large", NULL};
    g_autofree char *name = g_ascii_strdown(prototype->name, -1);
    for (const char *const *suffix = cut_suffix(name, "_c") ? large : usual; *suffix; suffix++) {
        g_autofree char *procedure = g_strconcat(name, *suffix, NULL);
        wrap_procedure(generator, prototype, procedure);
    }
}

Generated generate_wrappers(const GPtrArray *prototypes, GHashTable *exports)
{
    Generator generator = {
        .out = {g_string_new(NULL), g_string_new(NULL), g_string_new(NULL), 0},
        .exports = exports,
    };
    // A static program must not so much as mention dlopen, or the linker warns.
    if (g_strcmp0(linkage_of(&generator, "MPI_Init"), "SHARED") == 0)
        g_string_append(generator.out.declared, "#define HAS_SHARED\n");
    for (unsigned i = 0; i < prototypes->len; i++) {
        const Prototype *prototype = prototypes->pdata[i];
        if (!linkage_of(&generator, prototype->name))
            continue;
        wrap_c(&generator, prototype);
        wrap_fortran(&generator, prototype);
        generator.out.functions++;
    }
    return generator.out;
}

void generated_clear(Generated *generated)
{
    g_string_free(generated->declared, true);
    g_string_free(generated->defined, true);
    g_string_free(generated->link_options, true);
}
