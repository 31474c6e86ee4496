#include "compiler/command.h"

#include "common/words.h"
#include "compiler/names.h"
#include "compiler/response.h"

// What is known only while the words are being read.
typedef struct {
    CompilerCommand *command;
    const char *forced_language;
    bool only_files, links_something, no_default_libc;
} WordReader;

static void stop_at(CompilerCommand *command, Stage stage)
{
    command->stage = MIN(command->stage, stage);
}

void command_read_linker_word(CompilerCommand *command, const char *word)
{
    OptionMeaning meaning = option_of_linker(word);
    command->partial |= meaning == OPTION_PARTIAL;
    command->shared |= meaning == OPTION_SHARED;
    if (meaning == OPTION_QUERY)
        stop_at(command, STAGE_NONE);
}

static void read_link_option(WordReader *reader, Option option)
{
    CompilerCommand *command = reader->command;
    if (option.meaning == OPTION_LIBRARY) {
        command->names_libc |= g_str_equal(option.value, "c");
        reader->links_something = true;
    } else if (option.meaning == OPTION_LINKER) {
        command_read_linker_word(command, option.value);
    } else if (option.meaning == OPTION_LINKER_LIST) {
        g_auto(GStrv) words = g_strsplit(option.value, ",", -1);
        for (char **word = words; *word; word++)
            command_read_linker_word(command, *word);
    }
    // Objects may reach the linker through -Wl alone.
    if (option.meaning == OPTION_LINKER || option.meaning == OPTION_LINKER_LIST)
        reader->links_something |= *option.value == '@' || g_str_has_suffix(option.value, ".o") ||
                                   strstr(option.value, ".a");
    command->shared |= option.meaning == OPTION_SHARED;
    command->is_static |= option.meaning == OPTION_STATIC;
    command->partial |= option.meaning == OPTION_PARTIAL;
    reader->no_default_libc |= option.meaning == OPTION_NO_LIBC;
}

static void add_host_words(CompilerCommand *command, const char *list)
{
    g_auto(GStrv) words = g_strsplit_set(list, ", \"", -1);
    for (char **word = words; *word; word++) {
        OptionMeaning meaning = command_option(command, word).meaning;
        command->shared |= meaning == OPTION_SHARED;
        command->is_static |= meaning == OPTION_STATIC;
        if (**word)
            words_add(command->host_words, *word, NULL);
    }
}

static void read_option(WordReader *reader, Option option, char **words)
{
    CompilerCommand *command = reader->command;
    switch (option.value ? option.meaning : OPTION_QUERY) {
    case OPTION_QUERY:
        stop_at(command, STAGE_NONE);
        break;
    case OPTION_PREPROCESS:
        stop_at(command, STAGE_PREPROCESS);
        break;
    case OPTION_SYNTAX:
        stop_at(command, STAGE_SYNTAX);
        break;
    case OPTION_ASSEMBLY:
        stop_at(command, STAGE_ASSEMBLY);
        break;
    case OPTION_OBJECT:
        stop_at(command, STAGE_OBJECT);
        break;
    case OPTION_OUTPUT:
        command->output = option.value;
        break;
    case OPTION_LANGUAGE:
        reader->forced_language = g_str_equal(option.value, "none") ? NULL : option.value;
        break;
    case OPTION_PREPROCESSOR:
        command->opts_out |= words[0][1] == 'D' && g_str_equal(option.value, "PROFWRAP_SKIP");
        break;
    case OPTION_FREESTANDING:
        command->freestanding = true;
        break;
    case OPTION_LTO:
    case OPTION_NO_LTO:
        command->lto = option.meaning == OPTION_LTO;
        break;
    case OPTION_LEVEL:
        command->sets_level = true;
        break;
    case OPTION_OFFLOAD:
        command->offloads = true;
        break;
    case OPTION_HOST_LIST:
        add_host_words(command, option.value);
        break;
    case OPTION_HOST_COMPILER:
    case OPTION_TARGET:
        if (option.meaning == OPTION_HOST_COMPILER &&
            !g_file_test(option.value, G_FILE_TEST_IS_DIR))
            command->host_compiler = option.value;
        for (unsigned i = 0; i < option.length; i++)
            g_ptr_array_add(command->target, words[i]);
        break;
    case OPTION_END:
        reader->only_files = true;
        break;
    default:
        read_link_option(reader, option);
    }
}

static void read_words(CompilerCommand *command)
{
    WordReader reader = {.command = command};
    for (char **word = command->words; *word;) {
        if (reader.only_files || !option_starts(*word)) {
            Input input = input_classify(*word++, reader.forced_language);
            if (*input.path)
                g_array_append_val(command->inputs, input);
            command->offloads |= input_has_device_code(&input);
        } else {
            Option option = command_option(command, word);
            read_option(&reader, option, word);
            word += option.length;
        }
    }
    // libtool links C++ libraries with -nostdlib and then names libc itself.
    command->freestanding |= reader.no_default_libc && !command->names_libc && !command->partial;
    command->is_static &= !command->shared;

    bool translates = command_has_input(command, INPUT_SOURCE) ||
                      command_has_input(command, INPUT_PREPROCESSED) ||
                      command_has_input(command, INPUT_ASSEMBLER);
    bool links = command_has_input(command, INPUT_LINKER) || reader.links_something;
    if (translates || (links && command->stage == STAGE_LINK))
        return;
    stop_at(command, command_has_input(command, INPUT_HEADER) ? STAGE_HEADER : STAGE_NONE);
}

bool command_is_probe(const CompilerCommand *command, const Compilers *compilers, const char *dir)
{
    const GRegex *probes = compilers->probes;
    for (unsigned i = 0; i < command->inputs->len; i++)
        if (command_input(command, i)->kind != INPUT_LINKER &&
            !g_str_equal(command_input(command, i)->path, "/dev/null") &&
            g_regex_match(probes, command_input(command, i)->path, 0, NULL))
            return true;
    g_autofree char *here = dir ? NULL : g_get_current_dir();
    return (command->output && g_regex_match(probes, command->output, 0, NULL)) ||
           g_regex_match(probes, dir ? dir : here, 0, NULL);
}

// A launcher's first argument is a compiler, whatever its name, unless it is an option or a file
// to compile: then the launcher stands for cc.
static bool is_launched(const Compilers *compilers, char *const *argv)
{
    return names_match(compilers->launchers, argv[0]) && argv[1] && argv[1][0] != '-' &&
           input_classify(argv[1], NULL).kind == INPUT_LINKER && !g_str_has_suffix(argv[1], ".o");
}

CompilerCommand *command_new_unread(char *const *argv, unsigned compiler_index, const char *dir)
{
    CompilerCommand *command = g_new(CompilerCommand, 1);
    *command = (CompilerCommand){
        .argv = g_strdupv((GStrv)argv),
        .compiler_index = compiler_index,
        .words = response_expand(argv + compiler_index + 1, dir),
        .stage = STAGE_LINK,
        .inputs = g_array_new(false, false, sizeof(Input)),
        .target = g_ptr_array_new(),
        .host_words = words_new(),
    };
    return command;
}

CompilerCommand *command_new(const Compilers *compilers, char *const *argv, const char *dir)
{
    static const CompilerRow unlisted = {.language = FACT_C};
    if (!argv[0] ||
        (!compilers_find(compilers, argv[0]) && !names_match(compilers->launchers, argv[0])))
        return NULL;
    unsigned index = 0;
    while (is_launched(compilers, argv + index))
        index++;
    // A launcher with no compiler after it stands for cc.
    bool is_launcher = names_match(compilers->launchers, argv[index]);
    const CompilerRow *row = compilers_find(compilers, is_launcher ? "cc" : argv[index]);

    CompilerCommand *command = command_new_unread(argv, index, dir);
    command->row = row ? row : &unlisted;
    command->dialect = compilers_dialect(compilers, command->row, is_launcher ? "cc" : argv[index]);
    command->offloads = command->row->offloads;
    command->host_compiler = command->dialect->host.compiler;
    read_words(command);
    if (command->stage != STAGE_NONE && command_is_probe(command, compilers, dir))
        command->stage = STAGE_NONE;
    return command;
}

void command_free(CompilerCommand *command)
{
    g_strfreev(command->argv);
    g_strfreev(command->words);
    g_array_unref(command->inputs);
    g_ptr_array_unref(command->target);
    g_ptr_array_unref(command->host_words);
    g_free(command);
}

bool command_has_input(const CompilerCommand *command, InputKind kind)
{
    for (unsigned i = 0; i < command->inputs->len; i++)
        if (command_input(command, i)->kind == kind)
            return true;
    return false;
}

bool command_compiles(const CompilerCommand *command)
{
    return command->stage >= STAGE_ASSEMBLY && (command_has_input(command, INPUT_SOURCE) ||
                                                command_has_input(command, INPUT_PREPROCESSED));
}

bool command_links(const CompilerCommand *command)
{
    return command->stage == STAGE_LINK && !command->partial;
}

bool command_has_host_side(const CompilerCommand *command)
{
    return command->host_compiler ||
           (command->dialect->host.option && command->offloads && command_compiles(command));
}

GStrv command_for_host(const CompilerCommand *command)
{
    GPtrArray *words = words_new();
    words_add(words, command->host_compiler ?: command->argv[command->compiler_index], NULL);
    words_add_all(words, command->words);
    words_extend(words, command->host_words);
    return words_end(words);
}

static char *default_output(const Input *input, Stage stage)
{
    if (input->kind == INPUT_HEADER)
        return g_strconcat(input->path, ".gch", NULL);
    g_autofree char *stem = g_path_get_basename(input->path);
    char *dot = strrchr(stem, '.');
    if (dot)
        *dot = '\0';
    return g_strconcat(stem, stage == STAGE_ASSEMBLY ? ".s" : ".o", NULL);
}

GPtrArray *command_outputs(const CompilerCommand *command)
{
    GPtrArray *outputs = words_new();
    if (command->stage < STAGE_HEADER)
        return outputs;
    if (command->output || command->stage == STAGE_LINK) {
        g_ptr_array_add(outputs, g_strdup(command->output ? command->output : "a.out"));
        return outputs;
    }
    for (unsigned i = 0; i < command->inputs->len; i++)
        if (command_input(command, i)->kind != INPUT_LINKER)
            g_ptr_array_add(outputs, default_output(command_input(command, i), command->stage));
    return outputs;
}
