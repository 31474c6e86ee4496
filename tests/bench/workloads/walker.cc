// Evaluates a tree of expressions through virtual calls. usage: walker [ROUNDS]
#include <cstdio>
#include <cstdlib>
#include <memory>

struct Expression {
    virtual ~Expression() = default;
    virtual unsigned long value(unsigned long x) const = 0;
};
using Tree = std::unique_ptr<Expression>;

struct Constant : Expression {
    unsigned long number;
    explicit Constant(unsigned long number) : number(number)
    {
    }
    unsigned long value(unsigned long) const override
    {
        return number;
    }
};

struct Variable : Expression {
    unsigned long value(unsigned long x) const override
    {
        return x;
    }
};

template <int OPERATOR> struct Binary : Expression {
    Tree left, right;
    Binary(Tree left, Tree right) : left(std::move(left)), right(std::move(right))
    {
    }
    unsigned long value(unsigned long x) const override
    {
        unsigned long a = left->value(x), b = right->value(x);
        return OPERATOR == 0 ? a + b : OPERATOR == 1 ? a * b : a < b ? b - a : a ^ b;
    }
};

template <int OPERATOR> static Tree join(Tree left, Tree right)
{
    return std::make_unique<Binary<OPERATOR>>(std::move(left), std::move(right));
}

static Tree grow(int depth)
{
    if (!depth)
        return rand() % 2 ? Tree(new Constant(rand())) : Tree(new Variable);
    Tree left = grow(depth - 1), right = grow(depth - 1);
    int choice = rand() % 3;
    return (choice == 0   ? join<0>
            : choice == 1 ? join<1>
                          : join<2>)(std::move(left), std::move(right));
}

int main(int argc, char **argv)
{
    long rounds = argc > 1 ? atol(argv[1]) : 800;
    Tree tree = grow(rounds ? 12 : 0);
    unsigned long sum = 0;
    for (long i = 0; i < 30 * rounds; i++)
        sum += tree->value(i);
    printf("%lu\n", sum);
}
