#include "loops/outline/c_tokens.h"

#include <string.h>

typedef struct {
    const char *at;
    const char *end;
    guint line;
    guint directive;
    GArray *tokens;
    GArray *open;         // the indexes of the brackets that are not closed yet
    GArray *open_at_test; // how many of those there were at each enclosing #if
} CLexer;

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || byte & 0x80;
}

bool c_token_is(const CToken *token, const char *text)
{
    return token->length == strlen(text) && memcmp(token->text, text, token->length) == 0;
}

bool c_token_is_word(const CToken *token)
{
    return token->length && is_word_byte(*token->text) && !g_ascii_isdigit(*token->text);
}

static bool sees(const CLexer *lexer, const char *text)
{
    size_t length = strlen(text);
    return (size_t)(lexer->end - lexer->at) >= length && memcmp(lexer->at, text, length) == 0;
}

static void advance(CLexer *lexer, size_t count)
{
    for (; count && lexer->at < lexer->end; count--)
        lexer->line += *lexer->at++ == '\n';
}

static void skip_past(CLexer *lexer, const char *text)
{
    const char *found = memmem(lexer->at, lexer->end - lexer->at, text, strlen(text));
    advance(lexer, found ? (size_t)(found - lexer->at) + strlen(text) : G_MAXSIZE);
}

// One character, or a backslash with what it escapes.
static void skip_character(CLexer *lexer)
{
    advance(lexer, sees(lexer, "\\\r\n") ? 3 : *lexer->at == '\\' ? 2 : 1);
}

// Stops at the end of the line too, since text under `#if 0` may hold a lone apostrophe.
static void skip_until(CLexer *lexer, char closing)
{
    while (lexer->at < lexer->end && *lexer->at != closing && *lexer->at != '\n')
        skip_character(lexer);
}

static bool skip_comment(CLexer *lexer)
{
    if (sees(lexer, "//")) {
        skip_until(lexer, '\n');
        return true;
    }
    if (!sees(lexer, "/*"))
        return false;
    advance(lexer, 2);
    skip_past(lexer, "*/");
    return true;
}

static void skip_literal(CLexer *lexer)
{
    char quote = *lexer->at++;
    skip_until(lexer, quote);
    advance(lexer, lexer->at < lexer->end && *lexer->at == quote);
}

static void skip_raw_string(CLexer *lexer)
{
    enum { LONGEST_DELIMITER = 16 };
    const char *delimiter = lexer->at + 1;
    const char *open = memchr(delimiter, '(', MIN(lexer->end - delimiter, LONGEST_DELIMITER + 1));
    if (!open)
        return;
    g_autofree char *closing = g_strdup_printf(")%.*s\"", (int)(open - delimiter), delimiter);
    skip_past(lexer, closing);
}

static void skip_blanks(CLexer *lexer)
{
    while (sees(lexer, " ") || sees(lexer, "\t"))
        lexer->at++;
}

static void read_directive(CLexer *lexer)
{
    lexer->at++;
    skip_blanks(lexer);
    GArray *tests = lexer->open_at_test;
    if (sees(lexer, "if")) {
        g_array_append_val(tests, lexer->open->len);
    } else if (sees(lexer, "el") && tests->len) {
        // Both branches may open the same brace; the last one's is paired.
        guint before = g_array_index(tests, guint, tests->len - 1);
        g_array_set_size(lexer->open, MIN(lexer->open->len, before));
    } else if (sees(lexer, "endif") && tests->len) {
        g_array_set_size(tests, tests->len - 1);
    } else if (sees(lexer, "pragma")) {
        advance(lexer, strlen("pragma"));
        skip_blanks(lexer);
        if (sees(lexer, "omp"))
            lexer->directive = lexer->line;
    }
    while (lexer->at < lexer->end && *lexer->at != '\n') {
        if (*lexer->at == '"')
            skip_literal(lexer);
        else if (!skip_comment(lexer))
            skip_character(lexer);
    }
}

static void pair_bracket(CLexer *lexer, char bracket)
{
    GArray *open = lexer->open;
    if (bracket == '(' || bracket == '[' || bracket == '{') {
        g_array_append_val(open, lexer->tokens->len);
    } else if ((bracket == ')' || bracket == ']' || bracket == '}') && open->len) {
        guint opening = g_array_index(open, guint, open->len - 1);
        g_array_index(lexer->tokens, CToken, opening).partner = lexer->tokens->len;
        g_array_set_size(open, open->len - 1);
    }
}

static void read_token(CLexer *lexer)
{
    CToken token = {.text = lexer->at, .line = lexer->line, .directive = lexer->directive};
    char first = *lexer->at;
    if (is_word_byte(first)) {
        while (lexer->at < lexer->end &&
               (is_word_byte(*lexer->at) || (*lexer->at == '\'' && g_ascii_isdigit(first))))
            lexer->at++;
        if (lexer->at[-1] == 'R' && sees(lexer, "\""))
            skip_raw_string(lexer);
    } else if (first == '"' || first == '\'') {
        skip_literal(lexer);
    } else {
        pair_bracket(lexer, first);
        advance(lexer, sees(lexer, "&&") || sees(lexer, "||") || sees(lexer, "::") ? 2 : 1);
    }
    token.length = lexer->at - token.text;
    g_array_append_val(lexer->tokens, token);
    lexer->directive = 0;
}

GArray *c_tokens_read(const char *text, size_t size)
{
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) open_at_test = g_array_new(FALSE, FALSE, sizeof(guint));
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(CToken));
    CLexer lexer = {text, text + size, 1, 0, tokens, open, open_at_test};
    while (lexer.at < lexer.end) {
        if (g_ascii_isspace(*lexer.at) || *lexer.at == '\\')
            advance(&lexer, 1);
        else if (*lexer.at == '#')
            read_directive(&lexer);
        else if (!skip_comment(&lexer))
            read_token(&lexer);
    }

    guint end = tokens->len;
    CToken padding = {.text = "", .line = lexer.line};
    for (int i = 0; i < C_TOKENS_PADDING; i++)
        g_array_append_val(tokens, padding);
    for (guint i = 0; i < tokens->len; i++)
        if (!g_array_index(tokens, CToken, i).partner)
            g_array_index(tokens, CToken, i).partner = end;
    return tokens;
}
