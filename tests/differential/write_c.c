// Random C and C++: functions with many kinds of parameter, calling convention and control flow,
// which keep values in registers across their calls. Numbers in floating point are small and
// whole, so that no optimisation changes them.
#include "program.h"

#include <stdio.h>

// `make` gives a value from the u64 `x`, and `fold` a u64 from the value `v`.
static const struct {
    const char *name, *make, *fold;
} types[] = {
    {"long", "x", "v"},
    {"int", "x", "v"},
    {"signed char", "x", "v"},
    {"double", "x % 999", "v"},
    {"float", "x % 999", "v"},
    {"long double", "x % 999", "v"},
    {"unsigned __int128", "(unsigned __int128)x * x", "v ^ v >> 64"},
    {"_Complex double", "x % 99 + x % 7 * 1.0i", "__real__ v * 9 + __imag__ v"},
    {"_Complex long double", "x % 99 + x % 7 * 1.0iL", "__real__ v * 9 + __imag__ v"},
    {"Floats", "{(float)(x % 9), 2, 3, (float)(x % 77)}", "v[0] + v[1] * v[2] * v[3]"},
    {"Mixed", "{(long)x, (double)(x % 99)}", "v.a ^ (long)v.b"},
    {"Pair", "{(double)(x % 7), (double)(x % 99)}", "v.a + v.b * 7"},
    {"Large", "{{(long)x, 1, 2, 3, (long)(x >> 9)}}", "v.a[0] ^ v.a[2] ^ v.a[4]"},
    {"Doubles", "{(double)(x % 9), 2, 3, (double)(x % 77)}", "v[0] + v[1] * v[2] * v[3]"},
};
enum { SCALAR_TYPES = 5 }; // those that every calling convention passes

typedef struct {
    int result; // a type; -1 if the function returns its hash through `side`
    int count;
    int parameters[MOST_PARAMETERS];
} Signature;

static Dialect dialect;
static Signature signatures[MOST_FUNCTIONS];

static void write_call(int callee)
{
    printf("f%d(", callee);
    for (int i = 0; i < signatures[callee].count; i++)
        printf("%sMAKE%d(h + %d)", i ? ", " : "", signatures[callee].parameters[i], i);
    printf(")");
}

// In a form, @ is a call of an earlier function, whose result is mixed into `h`.
static void write_form(const char *form, int caller)
{
    for (; *form; form++) {
        int callee = *form == '@' && caller ? below(caller) : -1;
        if (*form != '@') {
            putchar(*form);
        } else if (callee < 0) {
            printf("MIX(side)");
        } else if (signatures[callee].result < 0) {
            printf("(");
            write_call(callee);
            printf(", MIX(side))");
        } else {
            printf("MIX(FOLD%d(", signatures[callee].result);
            write_call(callee);
            printf("))");
        }
    }
    putchar('\n');
}

// The longer choices are split over two lines.
// NOLINTBEGIN(bugprone-suspicious-missing-comma)
static const char *statement(void)
{
    if (dialect.is_cxx && !below(3))
        return PICK(
            "try { Guard guard{h}; MIX(or_throw(h % 9 + 0.0L, h)); @; } catch (u64 x) { MIX(x); }",
            "{ Both both; Right *r = &both; OPAQUE(r); MIX(r->right(h % 5, h)); }",
            "{ auto inner = [&](double x) __attribute__((noinline)) { @; return x + 1; };\n"
            "double x = inner(h % 9); MIX(x); }",
            "{ static u64 once = sum_of(0); MIX(once); }");
    if (!dialect.is_cxx && !dialect.is_clang && !below(6))
        return PICK(
            "{ __attribute__((noinline)) u64 inner(u64 x) { @; return h + x; } MIX(inner(3)); }",
            "{ u64 inner(u64 x) { return h + x; } u64 (*p)(u64) = inner; OPAQUE(p); MIX(p(3)); }");
    return PICK(
        "@;", "@;", "@;", "if (h & 16) @; else MIX(2);", "for (int i = h % 3; i; i--) @;",
        "switch (h % 7) { case 0: @; case 1: MIX(1); break; case 2: h++; case 4: h *= 3; case 5: h "
        "^= 9; }",
        "MIX(sum_of(2, h, 1.0 * (h % 9), h + 1, 7.0));", "MIX(bare(h, 1, 2, 3, 4, h >> 3));",
        "{ volatile char vla[h % 99 + 1]; vla[0] = h; @; MIX(vla[0]); }",
        "{ u64 wide __attribute__((aligned(128))) = h, *p = &wide; OPAQUE(p); @; MIX(*p + (u64)p % "
        "128); }",
        "{ u64 last __attribute__((cleanup(clean_up))) = h; @; }", "ERRNO = h % 99; @; MIX(ERRNO);",
        "MIX(jumping(h));", dialect.counts && !dialect.is_clang ? "" : "CALL_CAREFUL();",
        "if (h % 4096 == 0) { raise(10); MIX(side); }", "MIX(ping(h % 4, h));");
}
// NOLINTEND(bugprone-suspicious-missing-comma)

// A calling convention, or NULL. Those that save registers have no result in older compilers.
static const char *convention(Signature *signature)
{
#ifdef __x86_64__
    if (dialect.is_clang && !below(5)) {
        signature->result = -1;
        return PICK("preserve_most", "preserve_all");
    }
    if (!below(5))
        return dialect.is_clang ? PICK("ms_abi", "regcall", "swiftcall") : "ms_abi";
#endif
    return NULL;
}

static const char *attribute(void)
{
#ifdef __x86_64__
    if (!below(6))
        return PICK("force_align_arg_pointer", dialect.has_avx2 ? "target(\"avx2\")" : "");
#endif
    if (below(2))
        return PICK("", "cold", "hot", "flatten", "aligned(64)", "section(\"own_code\")", "used",
                    "no_instrument_function", "patchable_function_entry(5, 2)");
    return dialect.is_clang ? PICK("", "optnone", "minsize", "disable_tail_calls")
                            : PICK("", "noipa", "optimize(\"O0\")", "optimize(\"O3\")",
                                   "optimize(\"Os\")", "zero_call_used_regs(\"all\")");
}

static void write_head(int index, int tail_callee)
{
    Signature *signature = &signatures[index];
    const char *calling = tail_callee < 0 ? convention(signature) : NULL;
    int type_count = calling ? SCALAR_TYPES : (int)G_N_ELEMENTS(types) - !dialect.uses_avx2;
    if (signature->result >= 0)
        signature->result = tail_callee < 0 ? below(type_count) : signatures[tail_callee].result;
    if (!below(5))
        puts(dialect.is_clang
                 ? PICK("#pragma clang optimize off", "#pragma clang optimize on")
                 : PICK("#pragma GCC optimize(\"O3\")", "#pragma GCC optimize(\"O2,ipa-ra\")",
                        "#pragma GCC optimize(\"O1,no-omit-frame-pointer\")"));
    const char *storage = PICK("static ", ""), *inlining = PICK("noinline", "noinline", "");
    printf("%s__attribute__((%s, %s, %s)) %s f%d(", storage, inlining, calling ?: "", attribute(),
           signature->result < 0 ? "void" : types[signature->result].name, index);
    signature->count = below(MOST_PARAMETERS + 1);
    for (int i = 0; i < signature->count; i++) {
        signature->parameters[i] = below(type_count);
        printf("%s%s p%d", i ? ", " : "", types[signature->parameters[i]].name, i);
    }
    printf("%s)\n{\nu64 h = side + %d;\n", signature->count ? "" : "void", index);
}

static void write_function(int index)
{
    const Signature *signature = &signatures[index];
    int tail_callee = index && !below(4) ? below(index) : -1;
    write_head(index, tail_callee);
    for (int i = 0; i < signature->count; i++)
        printf("MIX(FOLD%d(p%d));\n", signature->parameters[i], i);
    int kept = below(3) * 6;
    for (int i = 0; i < kept; i++)
        printf("u64 k%d = h + %d; OPAQUE(k%d); double d%d = k%d %% 99;\n", i, i, i, i, i);
    for (int count = below(3); count; count--)
        write_form(statement(), index);
    for (int i = 0; i < kept; i++)
        printf("OPAQUE(k%d); MIX(k%d + (long)(d%d * (long)(h %% 4)));\n", i, i, i);
    if (tail_callee >= 0) {
        printf("return ");
        write_call(tail_callee);
    } else if (signature->result < 0) {
        printf("side = h");
    } else {
        printf("return MAKE%d(h)", signature->result);
    }
    printf(";\n}\n");
}

void write_c(Dialect chosen)
{
    dialect = chosen;
    printf("#include \"prelude.h\"\n");
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        printf("#define MAKE%zu(from) ({ u64 x = (from); %s made = %s; made; })\n"
               "#define FOLD%zu(from) ({ %s v = (from); (u64)(%s); })\n",
               i, types[i].name, types[i].make, i, types[i].name, types[i].fold);
    int count = 4 + below(MOST_FUNCTIONS - 3);
    for (int i = 0; i < count; i++)
        write_function(i);
    if (!dialect.is_clang)
        printf("#pragma GCC reset_options\n");
    printf("static __attribute__((noinline)) u64 one_round(u64 h)\n{\n");
    write_form("@; @; @;", count);
    printf("return h;\n}\n");
    int threads = below(2) * 2;
    printf("int main(void) { return run_rounds(one_round, %d, %d, %d); }\n", ROUNDS, threads,
           dialect.tail_calls ? 1000000 : 10);
}
