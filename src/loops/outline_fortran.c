// The outline of Fortran. No word is reserved there, so a statement is known by its whole shape.
#include "loops/fortran_statements.h"
#include "loops/outline.h"

#include <stdlib.h>
#include <string.h>

struct open_do {
    guint position;
    unsigned label; // of its last statement, or 0 if it ends at END DO
};

// A position is 1 + an index in the outline, so that 0 is none.
struct parser {
    GArray *outline;
    GArray *open_dos;     // struct open_do
    GArray *open_ifs;     // the position of each block IF's latest IF or ELSE IF
    GArray *open_selects; // the position of each
    GHashTable *labels;   // of the current procedure: number -> position
    unsigned latest_if;   // its line
    unsigned latest_case; // its line
    unsigned latest_work; // the line of the latest statement that is no jump, nor part of a SELECT
    // What the previous statement was, for the one that follows it:
    guint after_loop_start; // a DO or a label, perhaps with a CONTINUE
    guint after_while;
    guint after_then;
    guint after_else;
};

static struct statement *at(const struct parser *parser, guint position)
{
    return &g_array_index(parser->outline, struct statement, position - 1);
}

// What follows the prefix; NULL if the text is NULL or starts otherwise.
static const char *after(const char *text, const char *prefix)
{
    return text && g_str_has_prefix(text, prefix) ? text + strlen(prefix) : NULL;
}

// The first of the characters that stands outside all parentheses, or NULL.
static const char *find_outside(const char *text, const char *characters)
{
    for (int depth = 0; *text; text++) {
        if (depth == 0 && strchr(characters, *text))
            return text;
        depth += (*text == '(') - (*text == ')');
    }
    return NULL;
}

// What follows the prefix and the parenthesis that it opens; NULL if the text starts otherwise.
static const char *after_parentheses(const char *text, const char *prefix)
{
    const char *inside = after(text, prefix);
    const char *closing = inside ? find_outside(inside, ")") : NULL;
    return closing ? closing + 1 : NULL;
}

static bool is_keyword_statement(const char *text, const char *keyword)
{
    return after(text, keyword) && !find_outside(text, "=");
}

static bool is_jump(const char *text)
{
    return is_keyword_statement(text, "goto") || is_keyword_statement(text, "exit") ||
           is_keyword_statement(text, "cycle") || is_keyword_statement(text, "return");
}

static const char *without_construct_name(const char *text)
{
    const char *end = text + strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_$");
    return end[0] == ':' && end[1] != ':' ? end + 1 : text;
}

static guint add(struct parser *parser, const struct fortran_statement *source,
                 enum statement_kind kind)
{
    struct statement statement = {
        .kind = kind,
        .flags = (source->starts_line ? STATEMENT_STARTS_LINE : 0) |
                 (source->ends_line ? 0 : STATEMENT_BODY_ON_HEAD | STATEMENT_BODY_BRANCHES),
        .line = source->line,
        .head_end = source->last_line,
        .end = kind == STATEMENT_GOTO_LOOP ? 0 : source->last_line,
    };
    for (const char *dot = source->text; (dot = strchr(dot, '.')); dot++)
        statement.operators += after(dot, ".and.") || after(dot, ".or.");
    g_array_append_val(parser->outline, statement);
    return parser->outline->len;
}

// GOTO 10, GOTO (10, 20) K and the labels of an arithmetic IF.
static void add_jumps_back(struct parser *parser, const char *labels, unsigned line)
{
    for (char *next = (char *)labels; *next == '(' || *next == ',' || g_ascii_isdigit(*next);) {
        next += !g_ascii_isdigit(*next);
        guint label = g_ascii_isdigit(*next) ? strtoul(next, &next, 10) : 0;
        guint position =
            GPOINTER_TO_UINT(g_hash_table_lookup(parser->labels, GUINT_TO_POINTER(label)));
        if (position) {
            at(parser, position)->end = line;
            at(parser, position)->tail = MAX(at(parser, position)->line, parser->latest_if);
        }
    }
}

static void add_if(struct parser *parser, const struct fortran_statement *source, const char *rest,
                   bool is_else)
{
    guint position = add(parser, source, STATEMENT_IF);
    struct statement *statement = at(parser, position);
    parser->latest_if = source->line;
    if (is_keyword_statement(rest, "then")) {
        if (is_else && parser->open_ifs->len)
            g_array_set_size(parser->open_ifs, parser->open_ifs->len - 1);
        g_array_append_val(parser->open_ifs, position);
        parser->after_then = position;
    } else if (g_ascii_isdigit(*rest)) {
        statement->flags |= STATEMENT_HEAD_ONLY_JUMPS;
        add_jumps_back(parser, rest, source->last_line);
    } else if (is_jump(rest)) {
        statement->then_jump = source->last_line;
        parser->after_else = position;
        if (after(rest, "goto"))
            add_jumps_back(parser, after(rest, "goto"), source->last_line);
    } else {
        // Arrays hide loops, and intrinsics hide tests, on either side.
        statement->flags |= STATEMENT_BODY_ON_HEAD;
        if (strchr(rest, '('))
            statement->flags |= STATEMENT_BODY_MAY_BRANCH;
        if (strchr(rest, ':') || strstr(rest, ".and.") || strstr(rest, ".or."))
            statement->flags |= STATEMENT_BODY_BRANCHES;
    }
}

// The innermost SELECT that has not ended, or NULL.
static struct statement *open_select(const struct parser *parser)
{
    const GArray *open = parser->open_selects;
    return open->len ? at(parser, g_array_index(open, guint, open->len - 1)) : NULL;
}

static void note_bare_start(struct parser *parser)
{
    struct statement *select = open_select(parser);
    if (select && select->line > parser->latest_work)
        select->flags |= STATEMENT_STARTS_BARE;
}

static bool add_do(struct parser *parser, const struct fortran_statement *source, char *rest)
{
    struct open_do open = {.label = g_ascii_isdigit(*rest) ? strtoul(rest, &rest, 10) : 0};
    rest += *rest == ',';
    const char *after_while = after_parentheses(rest, "while(");
    bool is_while = after_while && !*after_while;
    bool endless = !*rest || strcmp(rest, "while(.true.)") == 0;
    const char *equals = find_outside(rest, "=");
    bool is_concurrent = is_keyword_statement(rest, "concurrent(");
    if (!is_while && !endless && !is_concurrent && !(equals && find_outside(equals, ",")))
        return false;
    open.position = add(parser, source, endless ? STATEMENT_OPEN_LOOP : STATEMENT_TESTED_LOOP);
    at(parser, open.position)->directive = source->directive;
    g_array_append_val(parser->open_dos, open);
    parser->after_loop_start = open.position;
    at(parser, open.position)->flags |= is_while || endless ? STATEMENT_NO_SET_UP : 0;
    if (endless)
        note_bare_start(parser);
    if (is_concurrent) {
        const char *next = find_outside(after(rest, "concurrent("), ",)");
        at(parser, open.position)->flags |=
            STATEMENT_CONCURRENT | (next && *next == ',' ? STATEMENT_MAKES_LOOPS : 0);
    }
    if (is_while)
        parser->after_while = open.position;
    return true;
}

// Several DOs may end at one label.
static void close_dos(struct parser *parser, const struct fortran_statement *source, bool is_end_do)
{
    GArray *open = parser->open_dos;
    while (open->len) {
        const struct open_do *inner = &g_array_index(open, struct open_do, open->len - 1);
        if (inner->label ? inner->label != source->label : !is_end_do)
            return;
        at(parser, inner->position)->end = source->last_line;
        g_array_set_size(open, open->len - 1);
        is_end_do = false;
    }
}

static bool ends_procedure(const char *text)
{
    return strcmp(text, "end") == 0 || strcmp(text, "contains") == 0 ||
           is_keyword_statement(text, "endsubroutine") ||
           is_keyword_statement(text, "endfunction") || is_keyword_statement(text, "endprogram");
}

// Completes what the previous statement left open.
static void follow_previous(struct parser *parser, const struct fortran_statement *source)
{
    if (is_jump(source->text) && !source->label) {
        if (parser->after_then)
            at(parser, parser->after_then)->then_jump = source->line;
        if (parser->after_else)
            at(parser, parser->after_else)->else_jump = source->line;
    }
    if (parser->after_while &&
        (is_keyword_statement(source->text, "enddo") || strcmp(source->text, "continue") == 0))
        at(parser, parser->after_while)->flags |= STATEMENT_EMPTY;
    parser->after_while = parser->after_then = parser->after_else = 0;
}

static void close_select(struct parser *parser, unsigned line)
{
    GArray *open = parser->open_selects;
    struct statement *select = open_select(parser);
    g_array_set_size(open, open->len - 1);
    if (!select->end)
        return;
    select->end = line;
    if (!select->tail || select->line > parser->latest_work)
        select->flags |= STATEMENT_IDLE;
    if (open->len) {
        select->flags |= STATEMENT_NESTED;
        open_select(parser)->flags |= select->flags & (STATEMENT_IDLE | STATEMENT_NESTED);
    }
}

// Of the SELECTs, only SELECT CASE keeps an `end`, and so its place in the outline.
static void follow_select(struct parser *parser, const struct fortran_statement *source,
                          const char *text)
{
    GArray *open = parser->open_selects;
    if (is_keyword_statement(text, "case"))
        parser->latest_case = source->line;
    if (is_keyword_statement(text, "select")) {
        note_bare_start(parser);
        guint position = add(parser, source, STATEMENT_SELECT);
        at(parser, position)->end = after(text, "selectcase") ? source->last_line : 0;
        g_array_append_val(open, position);
    } else if (open->len && is_keyword_statement(text, "case(")) {
        open_select(parser)->tail = source->line;
    } else if (open->len && is_keyword_statement(text, "endselect")) {
        close_select(parser, source->last_line);
    } else if (open->len && is_jump(text)) {
        if (parser->latest_case > parser->latest_work)
            open_select(parser)->flags |= STATEMENT_CASE_JUMPS;
    } else if (!is_keyword_statement(text, "casedefault") && strcmp(text, "continue") != 0) {
        parser->latest_work = source->line;
    }
}

static void visit(const struct fortran_statement *source, void *data)
{
    struct parser *parser = data;
    GArray *open_ifs = parser->open_ifs;
    follow_previous(parser, source);
    guint loop =
        source->label ? add(parser, source, STATEMENT_GOTO_LOOP) : parser->after_loop_start;
    if (source->label)
        g_hash_table_insert(parser->labels, GUINT_TO_POINTER(source->label),
                            GUINT_TO_POINTER(loop));
    parser->after_loop_start = strcmp(source->text, "continue") == 0 ? loop : 0;

    const char *text = without_construct_name(source->text);
    bool is_else = is_keyword_statement(text, "else") && !after(text, "elsewhere");
    const char *guarded = after_parentheses(is_else ? after(text, "else") : text, "if(");
    if (after(text, "do") && add_do(parser, source, (char *)after(text, "do")))
        return;
    if (guarded && *guarded != '=') {
        add_if(parser, source, guarded, is_else);
        if (loop)
            at(parser, loop)->flags |= STATEMENT_STARTS_WITH_IF;
    } else if (is_else && open_ifs->len) {
        parser->after_else = g_array_index(open_ifs, guint, open_ifs->len - 1);
    } else if (is_keyword_statement(text, "endif") && open_ifs->len) {
        g_array_set_size(open_ifs, open_ifs->len - 1);
    } else if (is_keyword_statement(text, "goto")) {
        add_jumps_back(parser, after(text, "goto"), source->last_line);
    } else if (ends_procedure(text)) {
        g_hash_table_remove_all(parser->labels);
    }
    follow_select(parser, source, text);
    close_dos(parser, source, is_keyword_statement(text, "enddo"));
}

void outline_fortran(const char *text, size_t size, bool fixed_form, GArray *outline)
{
    g_autoptr(GArray) open_dos = g_array_new(FALSE, FALSE, sizeof(struct open_do));
    g_autoptr(GArray) open_ifs = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) open_selects = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    struct parser parser = {.outline = outline,
                            .open_dos = open_dos,
                            .open_ifs = open_ifs,
                            .open_selects = open_selects,
                            .labels = labels};
    fortran_statements_visit(text, size, fixed_form, visit, &parser);
}
