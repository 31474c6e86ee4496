#include "build/strip.h"

#include "build/stale.h"
#include "common/paths.h"
#include "common/words.h"

static bool is_marked(const char *path)
{
    g_autoptr(Binary) binary = binary_read(path, NULL);
    return binary && binary_is_marked(binary);
}

static bool matches(const char *pattern, const char *word)
{
    return g_regex_match_simple(pattern, word, G_REGEX_RAW, 0);
}

// An object whose hooks were renamed or made local would not call the real ones. objcopy cannot
// except them, so share/marks/mend-hooks.sh runs it and then undoes that.
static GStrv keep_hooks(char *const *argv)
{
    static const char has_value[] =
        "^-[BFGIKLNORWbij]$|^--[^=]*(sym(bol)?s?|section|target|debuglink|flags)$";
    const char *input = NULL, *output = NULL, *prefix = "";
    bool localizes = false;
    for (char *const *word = argv + 1; *word; word++) {
        localizes |= matches("^-[GL]|^--(localize|keep-global)", *word);
        if (g_str_has_prefix(*word, "--prefix-symbols") && (strchr(*word, '=') || word[1]))
            prefix = strchr(*word, '=') ? strchr(*word, '=') + 1 : word[1];
        if (**word != '-' && !matches(has_value, word[-1]))
            output = *word;
        input = input ? input : output;
    }
    g_auto(Product) product = (localizes || *prefix) && input ? product_read(input) : (Product){0};
    g_autofree char *script = paths_data("marks/mend-hooks.sh");
    GPtrArray *words = words_new();
    if (product.kind == PRODUCT_OBJECT || product.kind == PRODUCT_ARCHIVE)
        words_add(words, "/bin/sh", script, output, prefix, NULL);
    words_add_all(words, argv);
    return words_end(words);
}

static GStrv spare_from_objcopy(char *const *argv)
{
    static const char *const stripping[] = {
        "-S", "-g", "-x", "--strip-all", "--strip-debug", "--strip-unneeded", "--discard-all", NULL,
    };
    bool marked = false;
    GPtrArray *kept = words_new();
    for (char *const *word = argv; *word; word++) {
        marked |= word != argv && **word != '-' && is_marked(*word);
        if (!g_strv_contains(stripping, *word))
            words_add(kept, *word, NULL);
    }
    g_auto(GStrv) spared = words_end(kept);
    return marked ? keep_hooks(spared) : g_strdupv((GStrv)argv);
}

static GStrv spare_from_strip(char *const *argv)
{
    static const char with_value[] = "^-[ofFIKNOR]$|^--(remove-(section|relocations)|keep-section|"
                                     "(keep|strip)-symbol|((in|out)put-)?target)$";
    const char *output = NULL, *spared = NULL;
    unsigned others = 0;
    g_autoptr(GPtrArray) kept = words_new();
    words_add(kept, argv[0], NULL);
    for (char *const *word = argv + 1; *word; word++) {
        bool has_value = matches(with_value, *word) && word[1];
        if (g_str_has_prefix(*word, "-o"))
            output = has_value ? word[1] : *word + 2;
        if (**word != '-' && is_marked(*word)) {
            spared = *word;
            continue;
        }
        others += **word != '-';
        words_add_some(kept, word, 1 + has_value);
        word += has_value;
    }
    if (!spared || g_strv_contains((const char **)argv, "--only-keep-debug"))
        return g_strdupv((GStrv)argv);
    if (others)
        return words_end(g_steal_pointer(&kept));
    if (output && !g_str_equal(output, spared))
        return g_strdupv((char *[]){"cp", "-f", "--", (char *)spared, (char *)output, NULL});
    return g_strdupv((char *[]){"true", NULL});
}

GStrv strip_spare_instrumented(char *const *argv)
{
    g_autofree char *name = g_path_get_basename(argv[0]);
    return strstr(name, "objcopy") ? spare_from_objcopy(argv) : spare_from_strip(argv);
}
