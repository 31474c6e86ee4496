// Macros are not expanded, so this knows brackets and keywords, and takes everything else for a
// statement that ends at a semicolon.
#include "loops/outline/c.h"

#include "loops/outline/c_tokens.h"

typedef struct {
    const CToken *tokens;
    guint count;
    guint *last;        // for each token, the last one of a statement that starts there
    GHashTable *labels; // of the current function: name -> 1 + its index in the outline
    guint latest_if;    // its token
    guint latest_body;  // the first token inside the latest loop
    GArray *outline;
} CParser;

static bool is(const CParser *parser, guint index, const char *text)
{
    return c_token_is(&parser->tokens[index], text);
}

static guint line_of(const CParser *parser, guint index)
{
    return parser->tokens[index].line;
}

static bool opens(const CParser *parser, guint index)
{
    return is(parser, index, "(") || is(parser, index, "[") || is(parser, index, "{");
}

// The parenthesis that closes the head of the if, for, while or switch at `index`; else 0.
static guint head_end(const CParser *parser, guint index)
{
    if (!is(parser, index, "if") && !is(parser, index, "for") && !is(parser, index, "while") &&
        !is(parser, index, "switch"))
        return 0;
    guint open = index + 1 + is(parser, index + 1, "constexpr");
    return is(parser, open, "(") ? parser->tokens[open].partner : 0;
}

static bool is_label(const CParser *parser, guint index)
{
    return c_token_is_word(&parser->tokens[index]) && is(parser, index + 1, ":");
}

// Statements after `index` are known already, so nothing here recurses.
static guint find_last(const CParser *parser, guint index)
{
    const guint *last = parser->last;
    guint head = head_end(parser, index);
    if (head) {
        guint body = last[head + 1];
        return is(parser, index, "if") && is(parser, body + 1, "else") ? last[body + 2] : body;
    }
    if (is(parser, index, "do"))
        return last[last[index + 1] + 1];
    if (is(parser, index, ";") || is(parser, index, "}"))
        return index;
    if (!opens(parser, index))
        return last[index + 1];
    guint closing = parser->tokens[index].partner;
    return is(parser, index, "{") && !is(parser, closing + 1, "catch") ? closing
                                                                       : last[closing + 1];
}

static guint inside_braces(const CParser *parser, guint index)
{
    return index + is(parser, index, "{");
}

// The line of the jump that the statement at `index` starts with, or 0.
static guint jump_line(const CParser *parser, guint index)
{
    index = inside_braces(parser, index);
    bool jumps = is(parser, index, "break") || is(parser, index, "continue") ||
                 is(parser, index, "goto") ||
                 (is(parser, index, "return") && is(parser, index + 1, ";"));
    return jumps ? line_of(parser, index) : 0;
}

static bool is_operator(const CParser *parser, guint index)
{
    return is(parser, index, "&&") || is(parser, index, "||") || is(parser, index, "?") ||
           is(parser, index, "and") || is(parser, index, "or");
}

static bool is_call(const CParser *parser, guint index)
{
    return c_token_is_word(&parser->tokens[index]) && is(parser, index + 1, "(");
}

// By custom, its name has no small letters.
static bool is_macro_call(const CParser *parser, guint index)
{
    const CToken *name = &parser->tokens[index];
    for (guint i = 0; i < name->length; i++)
        if (g_ascii_islower(name->text[i]))
            return false;
    return is_call(parser, index);
}

static bool starts_line(const CParser *parser, guint index)
{
    guint line = line_of(parser, index);
    for (guint looked = 0; index > 0 && line_of(parser, index - 1) == line; looked++) {
        index--;
        if (index > 0 && is_label(parser, index - 1))
            index--;
        else if (!is(parser, index, "{") && !is(parser, index, "}") && !is(parser, index, "else"))
            return false;
        if (looked > C_TOKENS_PADDING)
            return false;
    }
    return true;
}

// What every statement with a head in parentheses has.
static Statement describe_head(const CParser *parser, guint index, guint head)
{
    enum { FURTHEST_LOOK = 2000 }; // tokens; keeps a file of one enormous line linear
    Statement statement = {
        .flags = starts_line(parser, index) ? STATEMENT_STARTS_LINE : 0,
        .line = line_of(parser, index),
        .head_end = line_of(parser, head),
        .end = line_of(parser, parser->last[index]),
    };
    for (guint i = index + 1; i < MIN(head, index + FURTHEST_LOOK); i++) {
        statement.operators += is_operator(parser, i);
        statement.flags |= is_call(parser, i) ? STATEMENT_HEAD_MAY_BRANCH : 0;
    }
    for (guint i = inside_braces(parser, head + 1);
         i < MIN(parser->count, head + FURTHEST_LOOK) && line_of(parser, i) == statement.head_end;
         i++) {
        statement.flags |= STATEMENT_BODY_ON_HEAD;
        if (is_operator(parser, i) || head_end(parser, i) || is_macro_call(parser, i))
            statement.flags |= STATEMENT_BODY_BRANCHES;
        if (is_call(parser, i))
            statement.flags |= STATEMENT_BODY_MAY_BRANCH;
    }
    return statement;
}

static void add_if(CParser *parser, guint index, guint head)
{
    Statement statement = describe_head(parser, index, head);
    statement.kind = STATEMENT_IF;
    if (statement.flags & STATEMENT_STARTS_LINE && index > 1 && is(parser, index - 2, "}") &&
        is(parser, index - 1, "else") && line_of(parser, index - 2) == statement.line)
        statement.flags |= STATEMENT_AFTER_BRACE;
    statement.then_jump = jump_line(parser, head + 1);
    guint next = parser->last[head + 1] + 1;
    if (is(parser, next, "else"))
        statement.else_jump = jump_line(parser, next + 1);
    else if (statement.then_jump)
        statement.else_jump = jump_line(parser, next);
    if (index == parser->latest_body && parser->outline->len)
        g_array_index(parser->outline, Statement, parser->outline->len - 1).flags |=
            STATEMENT_STARTS_WITH_IF;
    g_array_append_val(parser->outline, statement);
    parser->latest_if = index;
}

// Whether the condition that starts at `index` and ends before `closing` is absent or a constant.
static bool is_always_true(const CParser *parser, guint index, const char *closing)
{
    return is(parser, index, closing) ||
           (is(parser, index + 1, closing) &&
            (is(parser, index, "1") || is(parser, index, "true") || is(parser, index, "TRUE")));
}

static void add_loop(CParser *parser, Statement *loop, guint index, guint body)
{
    if (!is(parser, index, "for") || is(parser, index + 2, ";"))
        loop->flags |=
            STATEMENT_NO_SET_UP | (index == parser->latest_body ? STATEMENT_STARTS_BODY : 0);
    parser->latest_body = inside_braces(parser, body);
    g_array_append_val(parser->outline, *loop);
}

static void add_for_or_while(CParser *parser, guint index, guint head)
{
    Statement loop = describe_head(parser, index, head);
    guint start_end = parser->last[index + 2];
    bool endless = is(parser, index, "while")
                       ? is_always_true(parser, index + 2, ")")
                       : start_end < head && is_always_true(parser, start_end + 1, ";");
    loop.kind = endless ? STATEMENT_OPEN_LOOP : STATEMENT_TESTED_LOOP;
    loop.flags |= head == index + 3 ? STATEMENT_MAY_BE_OPEN : 0;
    loop.directive = parser->tokens[index].directive;
    guint inside = inside_braces(parser, head + 1);
    inside += is(parser, inside, ";") && inside > head + 1;
    if (is(parser, head + 1, ";") || is(parser, inside, "}"))
        loop.flags |= STATEMENT_EMPTY;
    add_loop(parser, &loop, index, head + 1);
}

// Returns the index of its `while`.
static guint add_do(CParser *parser, guint index)
{
    guint tail = parser->last[index + 1] + 1;
    Statement loop = {
        .kind = STATEMENT_OPEN_LOOP,
        .flags = starts_line(parser, index) ? STATEMENT_STARTS_LINE : 0,
        .line = line_of(parser, index),
        .head_end = line_of(parser, index),
        .tail = line_of(parser, tail),
        .end = line_of(parser, parser->last[index]),
    };
    bool once =
        (is(parser, tail + 2, "0") || is(parser, tail + 2, "false")) && is(parser, tail + 3, ")");
    if (!once)
        add_loop(parser, &loop, index, index + 1);
    return tail;
}

static char *word_at(const CParser *parser, guint index)
{
    return g_strndup(parser->tokens[index].text, parser->tokens[index].length);
}

static void add_label(CParser *parser, guint index)
{
    guint line = line_of(parser, index);
    Statement label = {.kind = STATEMENT_GOTO_LOOP,
                       .flags = starts_line(parser, index) ? STATEMENT_STARTS_LINE : 0,
                       .line = line,
                       .head_end = line};
    add_loop(parser, &label, index, index + 2 + is(parser, index + 2, ";"));
    g_hash_table_insert(parser->labels, word_at(parser, index),
                        GUINT_TO_POINTER(parser->outline->len));
}

static void add_goto(CParser *parser, guint index)
{
    g_autofree char *name = word_at(parser, index + 1);
    guint position = GPOINTER_TO_UINT(g_hash_table_lookup(parser->labels, name));
    if (!position)
        return;
    Statement *loop = &g_array_index(parser->outline, Statement, position - 1);
    loop->end = line_of(parser, index);
    loop->tail = MAX(loop->line, line_of(parser, parser->latest_if));
}

// Whether a statement cannot go on past this token, unless it holds other statements.
static bool ends_part(const CParser *parser, guint start, guint index)
{
    // A word after `NAME(...)` starts the body of a loop that a macro hides.
    bool ends_head = is(parser, start + 1, "(") && parser->tokens[start + 1].partner == index &&
                     c_token_is_word(&parser->tokens[index + 1]);
    bool ends_label = is(parser, index, ":") && (is(parser, start, "case") || index == start + 1);
    return ends_head || ends_label || is(parser, index, ";") || is(parser, index, "{") ||
           is(parser, index, "}") || is(parser, index, "else") || is(parser, index, "do") ||
           index >= parser->count || head_end(parser, index + 1);
}

// Adds the statement that starts here if it is simple and takes several lines. Returns the token
// after which the next may start.
static guint add_if_continued(CParser *parser, guint start)
{
    guint last = start;
    while (!ends_part(parser, start, last))
        last++;
    Statement statement = {.kind = STATEMENT_CONTINUED, .line = line_of(parser, start)};
    statement.end = statement.head_end = line_of(parser, last);
    if (is(parser, last, ";") && statement.end > statement.line)
        g_array_append_val(parser->outline, statement);
    return last;
}

static void add_statements(CParser *parser)
{
    g_autofree bool *is_tail = g_new0(bool, parser->count + C_TOKENS_PADDING);
    guint function_end = 0, next_start = 0;
    for (guint i = 0; i < parser->count; i++) {
        guint head = is_tail[i] ? 0 : head_end(parser, i);
        if (head && is(parser, i, "if")) {
            add_if(parser, i, head);
        } else if (head && is(parser, i, "switch")) {
            Statement statement = describe_head(parser, i, head);
            statement.kind = STATEMENT_SELECT;
            g_array_append_val(parser->outline, statement);
        } else if (head) {
            add_for_or_while(parser, i, head);
        } else if (is(parser, i, "do")) {
            is_tail[add_do(parser, i)] = true;
        } else if (is(parser, i, "goto")) {
            add_goto(parser, i);
        } else if (is_label(parser, i)) {
            add_label(parser, i);
        } else if (i > function_end && is(parser, i, "{") &&
                   (is(parser, i - 1, ")") || is(parser, i - 1, "const") ||
                    is(parser, i - 1, ";"))) {
            function_end = parser->tokens[i].partner;
            g_hash_table_remove_all(parser->labels);
        }
        if (i >= next_start)
            next_start = 1 + (head ?: add_if_continued(parser, i));
    }
}

void outline_c(const char *text, size_t size, GArray *outline)
{
    g_autoptr(GArray) tokens = c_tokens_read(text, size);
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree guint *last = g_new(guint, tokens->len);
    CParser parser = {
        .tokens = &g_array_index(tokens, CToken, 0),
        .count = tokens->len - C_TOKENS_PADDING,
        .last = last,
        .labels = labels,
        .outline = outline,
    };
    for (guint i = tokens->len; i-- > 0;)
        last[i] = i < parser.count ? find_last(&parser, i) : parser.count;
    add_statements(&parser);
}
