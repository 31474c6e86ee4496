#include "compiler/rewrite.h"

#include "common/words.h"

// Adds an option whose value is a list for the linker, less the entries that strip.
static void add_unstripping_list(GPtrArray *out, char *const *words, Option option)
{
    g_auto(GStrv) entries = g_strsplit(option.value, ",", -1);
    g_autoptr(GString) kept = g_string_new(NULL);
    for (char **entry = entries; *entry; entry++)
        if (option_of_linker(*entry) != OPTION_STRIP)
            g_string_append_printf(kept, ",%s", *entry);
    if (!kept->len && *option.value)
        return;
    const char *last = words[option.length - 1];
    words_add_some(out, words, option.length - 1);
    words_add_printf(out, "%.*s%s", (int)(option.value - last), last, kept->str + !!kept->len);
}

// The command's expanded words less those that must go. *end is where the options end.
static GPtrArray *kept_words(const CompilerCommand *command, const DefinitionFlags *flags,
                             bool keep_names, unsigned *end)
{
    GPtrArray *kept = words_new();
    char **word = command->words;
    for (Option option; *word && (option = command_option(command, word)).meaning != OPTION_END;
         word += option.length) {
        bool strips =
            option.meaning == OPTION_STRIP ||
            (option.meaning == OPTION_LINKER && option_of_linker(option.value) == OPTION_STRIP);
        if (keep_names && option.meaning == OPTION_LINKER_LIST && option.value)
            add_unstripping_list(kept, word, option);
        else if (!(keep_names && strips) &&
                 !g_ptr_array_find_with_equal_func(flags->conflicts, *word, g_str_equal, NULL))
            words_add_some(kept, word, option.length);
    }
    *end = kept->len;
    words_add_all(kept, word);
    return kept;
}

static bool is_unchanged(const CompilerCommand *command, const GPtrArray *kept)
{
    for (unsigned i = 0; i < kept->len; i++)
        if (g_strcmp0(kept->pdata[i], command->words[i]) != 0)
            return false;
    return !command->words[kept->len];
}

static bool names_file(const CompilerCommand *command, const GPtrArray *flags)
{
    for (unsigned i = 0; i < flags->len && !command->host_compiler; i++)
        if (!option_starts(flags->pdata[i]))
            return true;
    return false;
}

GStrv rewrite_command(const CompilerCommand *command, const DefinitionFlags *flags, bool keep_names)
{
    unsigned end;
    g_autoptr(GPtrArray) kept = kept_words(command, flags, keep_names, &end);
    char **compiler = command->argv + command->compiler_index;

    GPtrArray *out = words_new();
    words_extend(out, flags->prefix);
    // A cache would not know what a profiler's own tool adds, nor that tool a response file.
    bool through_tool = flags->prefix->len || flags->compiler->len;
    if (!through_tool)
        words_add_some(out, command->argv, command->compiler_index);
    if (flags->compiler->len)
        words_extend(out, flags->compiler);
    else
        words_add(out, *compiler, NULL);
    words_extend(out, flags->link);
    bool inserts = end < kept->len && (flags->compile->len || flags->libraries->len);
    if (!through_tool && !inserts && is_unchanged(command, kept)) {
        words_add_all(out, compiler + 1);
        end = kept->len;
    } else {
        words_add_some(out, (char **)kept->pdata, end);
    }
    words_extend(out, flags->compile);
    // A library's path would be compiled under the user's -x.
    if (names_file(command, flags->libraries) && command->inputs->len &&
        command_input(command, command->inputs->len - 1)->forced && end == kept->len)
        words_add(out, "-x", "none", NULL);
    words_extend(out, flags->libraries);
    for (unsigned i = end; i < kept->len; i++)
        words_add(out, kept->pdata[i], NULL);
    return words_end(out);
}

bool rewrite_is_invasive(const CompilerCommand *command, const DefinitionFlags *flags,
                         bool keep_names)
{
    unsigned end;
    g_autoptr(GPtrArray) kept = kept_words(command, flags, keep_names, &end);
    return flags->prefix->len || flags->compiler->len || flags->environment->len ||
           !is_unchanged(command, kept);
}

static GPtrArray *start_with_compiler(const CompilerCommand *command)
{
    GPtrArray *out = words_new();
    words_add_some(out, command->argv, command->compiler_index + 1);
    return out;
}

static bool has_word(const CompilerCommand *command, const char *pattern)
{
    for (char **word = command->words; *word; word++)
        if (g_regex_match_simple(pattern, *word, G_REGEX_RAW, 0))
            return true;
    return false;
}

// -MD takes its file's name and its target from -o, which is about to change.
static void add_dependency_names(GPtrArray *out, const CompilerCommand *command)
{
    if (!command->output || !has_word(command, "^-MM?D$"))
        return;
    const char *dot = strrchr(command->output, '.');
    int stem = dot && !strchr(dot, '/') ? (size_t)(dot - command->output) : strlen(command->output);
    if (!has_word(command, "^-MF"))
        words_add_printf(out, "-MF%.*s.d", stem, command->output);
    if (!has_word(command, "^-M[QT]"))
        words_add(out, "-MQ", command->output, NULL);
}

GStrv rewrite_compile_one(const CompilerCommand *command, unsigned input, const char *object)
{
    GPtrArray *out = start_with_compiler(command);
    Option option;
    for (char **word = command->words;
         *word && (option = command_option(command, word)).meaning != OPTION_END;
         word += option.length)
        if (option_starts(*word) && option.meaning != OPTION_OUTPUT &&
            option.meaning != OPTION_LANGUAGE)
            words_add_some(out, word, option.length);
    if (command->stage == STAGE_LINK) {
        add_dependency_names(out, command);
        words_add(out, "-c", NULL);
    }
    if (object)
        words_add(out, "-o", object, NULL);
    const Input *source = command_input(command, input);
    if (source->forced)
        words_add(out, "-x", source->forced, NULL);
    words_add(out, source->path, NULL);
    return words_end(out);
}

GStrv rewrite_link_objects(const CompilerCommand *command, char *const *objects)
{
    GPtrArray *out = start_with_compiler(command);
    unsigned input = 0;
    Option option;
    for (char **word = command->words; *word; word += option.length) {
        if (input < command->inputs->len && command_input(command, input)->path == *word) {
            option.length = 1;
            words_add(out, objects[input] ? objects[input] : *word, NULL);
            input++;
        } else if ((option = command_option(command, word)).meaning != OPTION_LANGUAGE) {
            words_add_some(out, word, option.length);
        }
    }
    return words_end(out);
}

GStrv rewrite_without_dependencies(const CompilerCommand *command)
{
    GPtrArray *out = start_with_compiler(command);
    unsigned length;
    for (char **word = command->words; *word; word += length) {
        length = command_option(command, word).length;
        if (!g_regex_match_simple("^(-Wp,)?-M(M?D|P$|[FQT])", *word, G_REGEX_RAW, 0))
            words_add_some(out, word, length);
    }
    return words_end(out);
}

GStrv rewrite_only_dependencies(const CompilerCommand *command)
{
    GPtrArray *out = start_with_compiler(command);
    words_add(out, "-fsyntax-only", "-w", NULL);
    words_add_all(out, command->words);
    return words_end(out);
}
