// Call-dense C: evaluates random expression trees through function pointers, with recursion, tail
// calls and allocation.
#include <stdio.h>
#include <stdlib.h>

#define REAL_CALL __attribute__((noinline))

struct term {
    long (*evaluate)(const struct term *);
    struct term *left, *right;
    long value;
};

static long variables[64];

REAL_CALL static unsigned next_random(void)
{
    static unsigned long state = 1;
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    return state >> 33;
}

REAL_CALL static long wrap(long value)
{
    return value % 1000003;
}

static long constant(const struct term *term)
{
    return term->value;
}

static long load(const struct term *term)
{
    return variables[term->value % 64];
}

static long store(const struct term *term)
{
    return variables[term->value % 64] = term->left->evaluate(term->left);
}

static long add(const struct term *term)
{
    return wrap(term->left->evaluate(term->left) + term->right->evaluate(term->right));
}

static long multiply(const struct term *term)
{
    return wrap(term->left->evaluate(term->left) * term->right->evaluate(term->right));
}

static long choose(const struct term *term)
{
    const struct term *next = term->left->evaluate(term->left) & 1 ? term->left : term->right;
    return next->evaluate(next);
}

REAL_CALL static struct term *build(int depth)
{
    static long (*const kinds[])(const struct term *) = {constant, load,     store,
                                                         add,      multiply, choose};
    struct term *term = calloc(1, sizeof *term);
    if (!term)
        exit(1);
    term->value = next_random() % 1000;
    term->evaluate = kinds[depth ? 2 + next_random() % 4 : next_random() % 2];
    if (depth) {
        term->left = build(depth - 1);
        term->right = build(depth - 1);
    }
    return term;
}

REAL_CALL static void destroy(struct term *term)
{
    if (term->left) {
        destroy(term->left);
        destroy(term->right);
    }
    free(term);
}

int main(void)
{
    long sum = 0;
    for (int round = 0; round < 15000; round++) {
        struct term *program = build(9);
        for (int i = 0; i < 20; i++)
            sum += program->evaluate(program);
        destroy(program);
    }
    printf("%ld\n", sum);
    return 0;
}
