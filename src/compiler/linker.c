#include "compiler/linker.h"

#include "common/words.h"
#include "compiler/options.h"

static bool is_file_named(const char *word, const char *name)
{
    const char *slash = strrchr(word, '/');
    return g_str_has_prefix(slash ? slash + 1 : word, name);
}

// The value of a one-letter option, joined to it or in the next word; NULL for any other word.
static const char *value_of(const char *option, char *const *word)
{
    return !g_str_has_prefix(*word, option) ? NULL : (*word)[2] ? *word + 2 : word[1];
}

// -Bstatic and -Bdynamic hold for the libraries after them. The C library's decides the link's
// kind.
static void scan_for_libc(CompilerCommand *command)
{
    static const char *const to_static[] = {"-static", "--static", "-Bstatic", "-dn", NULL};
    static const char *const to_dynamic[] = {"-Bdynamic", "-dy", NULL};
    bool only_archives = false;
    for (char **word = command->words; *word && !command->names_libc; word++) {
        only_archives |= g_strv_contains(to_static, *word);
        only_archives &= !g_strv_contains(to_dynamic, *word);
        bool is_option = g_strcmp0(value_of("-l", word), "c") == 0;
        command->is_static = is_file_named(*word, "libc.a") || (is_option && only_archives);
        command->names_libc = is_option || command->is_static || is_file_named(*word, "libc.so");
    }
    command->is_static &= !command->shared;
    // A shared library may count on the program's C library.
    command->freestanding =
        !command->names_libc &&
        (!command->shared || g_strv_contains((const char **)command->words, "-nostdlib"));
}

CompilerCommand *linker_command_new(char *const *argv)
{
    CompilerCommand *command = command_new_unread(argv, 0, NULL);
    command->host_compiler = "cc";
    for (char **word = command->words; *word; word++) {
        command_read_linker_word(command, *word);
        const char *output = g_str_equal(*word, "--output")         ? word[1]
                             : g_str_has_prefix(*word, "--output=") ? strchr(*word, '=') + 1
                                                                    : value_of("-o", word);
        if (output) {
            command->output = output;
            word += output == word[1];
        }
    }
    scan_for_libc(command);
    return command;
}

GPtrArray *linker_possible_files(const CompilerCommand *command)
{
    GPtrArray *paths = words_new();
    for (char **word = command->words; *word; word++) {
        const char *name = value_of("-l", word), *dir;
        if (**word != '-' && *word != command->output)
            words_add(paths, *word, NULL);
        for (char **other = command->words; name && *other; other++)
            if ((dir = value_of("-L", other)))
                words_add_printf(paths, *name == ':' ? "%s/%s" : "%s/lib%s.a", dir,
                                 name + (*name == ':'));
    }
    return paths;
}

static void add_unwrapped(GPtrArray *out, const GPtrArray *lists)
{
    for (unsigned i = 0; i < lists->len; i++) {
        g_auto(GStrv) words = g_strsplit(lists->pdata[i], ",", -1);
        if (g_str_equal(*words, "-Xlinker"))
            words_add(out, lists->pdata[++i], NULL);
        else
            words_add_all(out, words + 1);
    }
}

GStrv linker_rewrite(const CompilerCommand *command, const DefinitionFlags *flags, bool keep_names)
{
    GPtrArray *out = words_new();
    words_add(out, command->argv[0], NULL);
    add_unwrapped(out, flags->link);
    for (char **word = command->words; *word; word++)
        if (!keep_names || option_of_linker(*word) != OPTION_STRIP)
            words_add(out, *word, NULL);
    // The user's last -b or -Bstatic would hold for our files too.
    if (flags->libraries->len)
        words_add(out, "--format=default", "-Bdynamic", NULL);
    add_unwrapped(out, flags->libraries);
    return words_end(out);
}
