// No word is reserved in Fortran, so a statement is known by its whole shape.
#include "loops/outline/fortran.h"

#include "loops/outline/fortran_statements.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    guint position;
    unsigned label; // of its last statement, or 0 if it ends at END DO
} OpenDo;

// A position is 1 + an index in the outline, so that 0 is none.
typedef struct {
    GArray *outline;
    GArray *open_dos;          // OpenDo
    GArray *open_ifs;          // the position of each block IF's latest IF or ELSE IF
    GArray *open_selects;      // the position of each
    GHashTable *labels;        // of the current procedure: number -> position
    unsigned open_others;      // ASSOCIATE, BLOCK, WHERE and FORALL
    unsigned open_definitions; // of interfaces and types, in which no procedure ends
    unsigned latest_if;        // its line
    unsigned latest_outermost; // the line of a statement that is in no construct
    unsigned latest_case;      // its line, until a statement follows it
    // What the previous statement was, for the one that follows it:
    guint after_loop_start; // a DO or a label, perhaps with a CONTINUE
    unsigned after_simple;  // the line of one that always goes on to the next
    guint after_while;
    guint after_then;
    guint after_else;
} FortranParser;

static Statement *at(const FortranParser *parser, guint position)
{
    return &g_array_index(parser->outline, Statement, position - 1);
}

// The innermost of a list of open positions, or 0.
static guint innermost(const GArray *open)
{
    return open->len ? g_array_index(open, guint, open->len - 1) : 0;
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

static guint add(FortranParser *parser, const FortranStatement *source, StatementKind kind)
{
    Statement statement = {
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
static void add_jumps(FortranParser *parser, const char *labels, unsigned line)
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

static void add_if(FortranParser *parser, const FortranStatement *source, const char *rest,
                   bool is_else)
{
    guint position = add(parser, source, STATEMENT_IF);
    Statement *statement = at(parser, position);
    parser->latest_if = source->line;
    if (is_keyword_statement(rest, "then")) {
        if (is_else && parser->open_ifs->len)
            g_array_set_size(parser->open_ifs, parser->open_ifs->len - 1);
        g_array_append_val(parser->open_ifs, position);
        parser->after_then = position;
    } else if (g_ascii_isdigit(*rest)) {
        statement->flags |= STATEMENT_HEAD_ONLY_JUMPS;
        add_jumps(parser, rest, source->last_line);
    } else if (is_jump(rest)) {
        statement->then_jump = source->last_line;
        parser->after_else = position;
        if (after(rest, "goto"))
            add_jumps(parser, after(rest, "goto"), source->last_line);
    } else {
        // Arrays hide loops; intrinsics and allocatable components hide tests.
        statement->flags |= STATEMENT_BODY_ON_HEAD;
        if (strchr(rest, '('))
            statement->flags |= STATEMENT_BODY_MAY_BRANCH;
        if (strpbrk(rest, ":%") || strstr(rest, ".and.") || strstr(rest, ".or."))
            statement->flags |= STATEMENT_BODY_BRANCHES;
    }
}

static bool add_do(FortranParser *parser, const FortranStatement *source, char *rest)
{
    OpenDo open = {.label = g_ascii_isdigit(*rest) ? strtoul(rest, &rest, 10) : 0};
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
static void close_dos(FortranParser *parser, const FortranStatement *source, bool is_end_do)
{
    GArray *open = parser->open_dos;
    while (open->len) {
        const OpenDo *inner = &g_array_index(open, OpenDo, open->len - 1);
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
           is_keyword_statement(text, "endfunction") || is_keyword_statement(text, "endprogram") ||
           is_keyword_statement(text, "endprocedure");
}

static bool starts_definition(const char *text)
{
    return is_keyword_statement(text, "interface") || strcmp(text, "abstractinterface") == 0 ||
           (is_keyword_statement(text, "type") && !after(text, "type("));
}

// Completes what the previous statement left open.
static void follow_previous(FortranParser *parser, const FortranStatement *source)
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
    parser->after_simple = parser->after_while = parser->after_then = parser->after_else = 0;
}

static bool is_case(const char *text)
{
    static const char *const keywords[] = {"case", "typeis(", "classis(", "classdefault", "rank"};
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
        if (is_keyword_statement(text, keywords[i]))
            return true;
    return false;
}

static void follow_select(FortranParser *parser, const FortranStatement *source, const char *text)
{
    GArray *open = parser->open_selects;
    if (!open->len || strcmp(text, "continue") == 0)
        return;
    Statement *select = at(parser, innermost(open));
    if (is_keyword_statement(text, "endselect")) {
        select->end = source->last_line;
        g_array_set_size(open, open->len - 1);
    } else if (parser->latest_case && !is_case(text)) {
        select->tail = parser->latest_case;
    }
    // gfortran puts .TRUE. before .FALSE., and each TYPE IS before any CLASS.
    if (is_case(text) && select->flags & STATEMENT_HAS_LATE_CASE)
        select->flags |= STATEMENT_REORDERED;
    if (is_keyword_statement(text, "class") || after(text, "case(.false."))
        select->flags |= STATEMENT_HAS_LATE_CASE;
    parser->latest_case = is_case(text) ? source->line : 0;
}

static void follow_outermost(FortranParser *parser, const FortranStatement *source,
                             const char *text)
{
    if (!parser->open_dos->len && !parser->open_ifs->len && !parser->open_selects->len &&
        !parser->open_others && !ends_procedure(text))
        parser->latest_outermost = source->line;
    const char *rest = after_parentheses(text, "where(") ?: after_parentheses(text, "forall(") ?: after_parentheses(text, "associate(");
    if (strcmp(text, "block") == 0 || (rest && !*rest))
        parser->open_others++;
    else if (is_keyword_statement(text, "endblock") || is_keyword_statement(text, "endwhere") ||
             is_keyword_statement(text, "endforall") || is_keyword_statement(text, "endassociate"))
        parser->open_others -= parser->open_others > 0;
}

// `before` is the line of the simple statement before it, or 0.
static void add_other(FortranParser *parser, const FortranStatement *source, const char *text,
                      unsigned before)
{
    if (is_jump(text) && !strchr(text, '(')) {
        guint position = add(parser, source, STATEMENT_JUMP);
        at(parser, position)->tail = source->label ? 0 : before;
    } else if (ends_procedure(text) && !parser->open_definitions) {
        guint position = add(parser, source, STATEMENT_END);
        at(parser, position)->tail = strcmp(text, "contains") == 0 ? parser->latest_outermost : 0;
        g_hash_table_remove_all(parser->labels);
    } else if (source->last_line > source->line) {
        add(parser, source, STATEMENT_CONTINUED);
    }
    if (is_keyword_statement(text, "goto"))
        add_jumps(parser, after(text, "goto"), source->last_line);
    else if (after(text, "endinterface") || is_keyword_statement(text, "endtype"))
        parser->open_definitions -= parser->open_definitions > 0;
    else if (starts_definition(text))
        parser->open_definitions++;
    else if (!is_jump(text) && !is_case(text) && !is_keyword_statement(text, "end"))
        parser->after_simple = source->line;
}

static void visit(const FortranStatement *source, void *data)
{
    FortranParser *parser = data;
    GArray *open_ifs = parser->open_ifs;
    unsigned before = parser->after_simple;
    follow_previous(parser, source);
    guint loop =
        source->label ? add(parser, source, STATEMENT_GOTO_LOOP) : parser->after_loop_start;
    if (source->label)
        g_hash_table_insert(parser->labels, GUINT_TO_POINTER(source->label),
                            GUINT_TO_POINTER(loop));
    parser->after_loop_start = strcmp(source->text, "continue") == 0 ? loop : 0;

    const char *text = without_construct_name(source->text);
    follow_outermost(parser, source, text);
    follow_select(parser, source, text);
    bool is_else = is_keyword_statement(text, "else") && !after(text, "elsewhere");
    const char *guarded = after_parentheses(is_else ? after(text, "else") : text, "if(");
    if (after(text, "do") && add_do(parser, source, (char *)after(text, "do")))
        return;
    if (guarded && *guarded != '=') {
        add_if(parser, source, guarded, is_else);
        if (loop)
            at(parser, loop)->flags |= STATEMENT_STARTS_WITH_IF;
    } else if (is_else && open_ifs->len) {
        parser->after_else = innermost(open_ifs);
    } else if (is_keyword_statement(text, "endif") && open_ifs->len) {
        g_array_set_size(open_ifs, open_ifs->len - 1);
    } else if (is_keyword_statement(text, "select")) {
        guint position = add(parser, source, STATEMENT_SELECT);
        g_array_append_val(parser->open_selects, position);
    } else if (is_keyword_statement(text, "associate(") ||
               (is_case(text) && !after(text, "case"))) {
        add(parser, source, STATEMENT_SCOPE);
    } else {
        add_other(parser, source, text, before);
    }
    close_dos(parser, source, is_keyword_statement(text, "enddo"));
}

void outline_fortran(const char *text, size_t size, bool fixed_form, GArray *outline)
{
    g_autoptr(GArray) open_dos = g_array_new(FALSE, FALSE, sizeof(OpenDo));
    g_autoptr(GArray) open_ifs = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) open_selects = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    FortranParser parser = {.outline = outline,
                            .open_dos = open_dos,
                            .open_ifs = open_ifs,
                            .open_selects = open_selects,
                            .labels = labels};
    fortran_statements_visit(text, size, fixed_form, visit, &parser);
}
