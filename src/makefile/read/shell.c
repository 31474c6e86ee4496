#include "makefile/read/shell.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include "common/error.h"
#include "common/words.h"

typedef struct {
    const char *at;
    GString *word;
    bool computed;
} ShellLexer;

static bool at_line_end(const ShellLexer *lexer)
{
    return !*lexer->at || *lexer->at == '\n';
}

static void copy_character(ShellLexer *lexer)
{
    g_string_append_c(lexer->word, *lexer->at++);
}

static bool skip_continuation(ShellLexer *lexer)
{
    bool found = lexer->at[0] == '\\' && lexer->at[1] == '\n';
    lexer->at += found ? 2 : 0;
    return found;
}

// Copies $NAME's dollar, or a whole $(...) or `...`.
static void read_substitution(ShellLexer *lexer)
{
    char open = *lexer->at == '`' ? '`' : '(', close = open == '`' ? '`' : ')';
    lexer->computed = true;
    if (*lexer->at == '$')
        copy_character(lexer);
    if (*lexer->at != open)
        return;
    copy_character(lexer);
    for (size_t depth = 1; depth && !at_line_end(lexer);) {
        if (skip_continuation(lexer))
            continue;
        if (*lexer->at == close)
            depth--;
        else if (*lexer->at == open)
            depth++;
        copy_character(lexer);
    }
}

static void read_word(ShellLexer *lexer)
{
    g_string_truncate(lexer->word, 0);
    char quote = '\0';
    while (!at_line_end(lexer)) {
        size_t plain = strcspn(lexer->at, " \t\r\n;&|()<>\\'\"$`");
        char next = *lexer->at;
        if (plain) {
            g_string_append_len(lexer->word, lexer->at, (gssize)plain);
            lexer->at += plain;
        } else if (skip_continuation(lexer)) {
            continue;
        } else if (quote ? next == quote : next == '\'' || next == '"') {
            quote = quote ? '\0' : next;
            lexer->at++;
        } else if (quote != '\'' && (next == '$' || next == '`')) {
            read_substitution(lexer);
        } else if (quote != '\'' && next == '\\' && lexer->at[1]) {
            lexer->at += !quote || strchr("\"\\$`", lexer->at[1]);
            copy_character(lexer);
        } else if (quote || next == '\\') {
            copy_character(lexer);
        } else {
            break;
        }
    }
}

static bool precedes_command(const char *word)
{
    static const char *const keywords[] = {"if", "then", "else", "elif", "fi",   "while", "until",
                                           "do", "done", "{",    "}",    "esac", "!",     NULL};
    size_t name = strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    return (name && word[name] == '=') || g_strv_contains(keywords, word);
}

static void skip_redirection(ShellLexer *lexer)
{
    lexer->at += strspn(lexer->at, G_CSET_DIGITS);
    lexer->at += strspn(lexer->at, "<>&|");
    lexer->at += strspn(lexer->at, " \t");
    read_word(lexer);
}

// Reads up to the next operator.
static ShellCommand read_command(ShellLexer *lexer)
{
    GPtrArray *words = g_ptr_array_sized_new(16);
    lexer->computed = false;
    while (!at_line_end(lexer) && !strchr(";&|()", *lexer->at)) {
        char after_digit = lexer->at[g_ascii_isdigit(*lexer->at)];
        if (strchr(" \t\r", *lexer->at)) {
            lexer->at++;
        } else if (*lexer->at == '#') {
            lexer->at = strchrnul(lexer->at, '\n');
        } else if (after_digit == '<' || after_digit == '>') {
            skip_redirection(lexer);
        } else if (!skip_continuation(lexer)) {
            read_word(lexer);
            if (words->len || !precedes_command(lexer->word->str))
                g_ptr_array_add(words, g_strdup(lexer->word->str));
        }
    }
    g_ptr_array_add(words, NULL);
    return (ShellCommand){(char **)g_ptr_array_free(words, false), lexer->computed};
}

static void clear_command(void *command)
{
    g_strfreev(((ShellCommand *)command)->words);
}

GArray *shell_read_line(const char **text)
{
    GArray *commands = g_array_new(false, false, sizeof(ShellCommand));
    g_array_set_clear_func(commands, clear_command);
    g_autoptr(GString) word = g_string_new(NULL);
    ShellLexer lexer = {.at = *text, .word = word};
    while (!at_line_end(&lexer)) {
        ShellCommand command = read_command(&lexer);
        if (command.words[0])
            g_array_append_val(commands, command);
        else
            clear_command(&command);
        lexer.at += strspn(lexer.at, ";&|()");
    }
    *text = *lexer.at ? lexer.at + 1 : lexer.at;
    return commands;
}

char *shell_join(char *const *words)
{
    GString *text = g_string_new(NULL);
    for (; *words; words++) {
        g_autofree char *quoted = shell_word(*words);
        g_string_append_printf(text, "%s%s", text->len ? " " : "", quoted);
    }
    return g_string_free(text, false);
}

bool shell_run(const char *const *argv, int highest_status, GError **error)
{
    int status = 0;
    fflush(stdout);
    return g_spawn_sync(NULL, (char **)argv, NULL, SHELL_SPAWN | G_SPAWN_CHILD_INHERITS_STDIN, NULL,
                        NULL, NULL, NULL, &status, error) &&
           ((WIFEXITED(status) && WEXITSTATUS(status) <= highest_status) ||
            error_set(error, "%s failed", argv[0]));
}
