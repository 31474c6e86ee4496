#include "compiler/options.h"

#include <glib.h>
#include <string.h>

#include "compiler/inputs.h"

const OptionRow option_table[] = {
    {"--", 0, OPTION_END},
    {"--analyze", 0, OPTION_SYNTAX},
    {"--assemble", 0, OPTION_ASSEMBLY},
    {"--compile", 0, OPTION_OBJECT},
    {"--config", VALUE_NEXT, OPTION_PLAIN},
    {"--define-macro", VALUE_NEXT, OPTION_PREPROCESSOR},
    {"--dependencies", 0, OPTION_PREPROCESS},
    {"--entry", VALUE_NEXT, OPTION_PLAIN},
    {"--for-linker", VALUE_NEXT, OPTION_LINKER},
    {"--for-linker=", VALUE_JOINED, OPTION_LINKER},
    {"--help", VALUE_JOINED, OPTION_QUERY},
    {"--include", VALUE_NEXT, OPTION_PREPROCESSOR},
    {"--include-directory", VALUE_NEXT, OPTION_PREPROCESSOR},
    {"--language", VALUE_NEXT, OPTION_LANGUAGE},
    {"--language=", VALUE_JOINED, OPTION_LANGUAGE},
    {"--library-directory", VALUE_NEXT, OPTION_PLAIN},
    {"--no-standard-libraries", 0, OPTION_NO_LIBC},
    {"--output", VALUE_NEXT, OPTION_OUTPUT},
    {"--output=", VALUE_JOINED, OPTION_OUTPUT},
    {"--param", VALUE_NEXT, OPTION_PLAIN},
    {"--precompile", 0, OPTION_SYNTAX},
    {"--preprocess", 0, OPTION_PREPROCESS},
    {"--print-", VALUE_JOINED, OPTION_QUERY},
    {"--serialize-diagnostics", VALUE_NEXT, OPTION_PLAIN},
    {"--shared", 0, OPTION_SHARED},
    {"--showme", VALUE_JOINED, OPTION_QUERY},
    {"--specs", VALUE_NEXT, OPTION_PLAIN},
    {"--static", 0, OPTION_STATIC},
    {"--static-pie", 0, OPTION_STATIC},
    {"--std", VALUE_NEXT, OPTION_PLAIN},
    {"--sysroot", VALUE_NEXT, OPTION_PLAIN},
    {"--target-help", 0, OPTION_QUERY},
    {"--target=", VALUE_JOINED, OPTION_TARGET},
    {"--undefine-macro", VALUE_NEXT, OPTION_PREPROCESSOR},
    {"--user-dependencies", 0, OPTION_PREPROCESS},
    {"--version", 0, OPTION_QUERY},
    {"-A", VALUE_NEXT, OPTION_PLAIN},
    {"-B", VALUE_NEXT, OPTION_PLAIN},
    {"-D", VALUE_NEXT | VALUE_JOINED, OPTION_PREPROCESSOR},
    {"-E", 0, OPTION_PREPROCESS},
    {"-F", VALUE_NEXT, OPTION_PLAIN},
    {"-I", VALUE_NEXT | VALUE_JOINED, OPTION_PREPROCESSOR},
    {"-J", VALUE_NEXT, OPTION_PLAIN},
    {"-L", VALUE_NEXT, OPTION_PLAIN},
    {"-M", 0, OPTION_PREPROCESS},
    {"-MF", VALUE_NEXT, OPTION_PLAIN},
    {"-MJ", VALUE_NEXT, OPTION_PLAIN},
    {"-MM", 0, OPTION_PREPROCESS},
    {"-MQ", VALUE_NEXT, OPTION_PLAIN},
    {"-MT", VALUE_NEXT, OPTION_PLAIN},
    {"-S", 0, OPTION_ASSEMBLY},
    {"-T", VALUE_NEXT, OPTION_PLAIN},
    {"-Tbss", VALUE_NEXT, OPTION_PLAIN},
    {"-Tdata", VALUE_NEXT, OPTION_PLAIN},
    {"-Ttext", VALUE_NEXT, OPTION_PLAIN},
    {"-U", VALUE_NEXT | VALUE_JOINED, OPTION_PREPROCESSOR},
    {"-V", 0, OPTION_QUERY},
    {"-Wl,", VALUE_JOINED, OPTION_LINKER_LIST},
    {"-Xanalyzer", VALUE_NEXT, OPTION_PLAIN},
    {"-Xarch_device", VALUE_NEXT, OPTION_PLAIN},
    {"-Xarch_host", VALUE_NEXT, OPTION_PLAIN},
    {"-Xassembler", VALUE_NEXT, OPTION_PLAIN},
    {"-Xclang", VALUE_NEXT, OPTION_PLAIN},
    {"-Xcompiler", VALUE_NEXT, OPTION_PLAIN},
    {"-Xcuda-ptxas", VALUE_NEXT, OPTION_PLAIN},
    {"-Xflang", VALUE_NEXT, OPTION_PLAIN},
    {"-Xlinker", VALUE_NEXT, OPTION_LINKER},
    {"-Xopenmp-target", VALUE_NEXT, OPTION_PLAIN},
    {"-Xpreprocessor", VALUE_NEXT, OPTION_PLAIN},
    {"-Xptxas", VALUE_NEXT, OPTION_PLAIN},
    {"-arch", VALUE_NEXT, OPTION_PLAIN},
    {"-aux-info", VALUE_NEXT, OPTION_PLAIN},
    {"-c", 0, OPTION_OBJECT},
    {"-cc1", 0, OPTION_QUERY},
    {"-cc1as", 0, OPTION_QUERY},
    {"-cc=", VALUE_JOINED, OPTION_TARGET},
    {"-ccbin", VALUE_NEXT, OPTION_PLAIN},
    {"-compile-info", 0, OPTION_QUERY},
    {"-compile_info", 0, OPTION_QUERY},
    {"-cxx-isystem", VALUE_NEXT, OPTION_PLAIN},
    {"-cxx=", VALUE_JOINED, OPTION_TARGET},
    {"-dc", 0, OPTION_OBJECT},
    {"-dumpbase", VALUE_NEXT, OPTION_PLAIN},
    {"-dumpbase-ext", VALUE_NEXT, OPTION_PLAIN},
    {"-dumpdir", VALUE_NEXT, OPTION_PLAIN},
    {"-dumpfullversion", 0, OPTION_QUERY},
    {"-dumpmachine", 0, OPTION_QUERY},
    {"-dumpspecs", 0, OPTION_QUERY},
    {"-dumpversion", 0, OPTION_QUERY},
    {"-e", VALUE_NEXT, OPTION_PLAIN},
    {"-emit-ast", 0, OPTION_SYNTAX},
    {"-f77=", VALUE_JOINED, OPTION_TARGET},
    {"-f90=", VALUE_JOINED, OPTION_TARGET},
    {"-fc1", 0, OPTION_QUERY},
    {"-fc=", VALUE_JOINED, OPTION_TARGET},
    {"-ffreestanding", 0, OPTION_FREESTANDING},
    {"-fintrinsic-modules-path", VALUE_NEXT, OPTION_PLAIN},
    {"-flto", 0, OPTION_LTO},
    {"-flto=", VALUE_JOINED, OPTION_LTO},
    {"-fno-lto", 0, OPTION_NO_LTO},
    {"-fsyntax-only", 0, OPTION_SYNTAX},
    {"-gcc-toolchain", VALUE_NEXT, OPTION_PLAIN},
    {"-gencode", VALUE_NEXT, OPTION_PLAIN},
    {"-h", VALUE_NEXT, OPTION_PLAIN},
    {"-help", 0, OPTION_QUERY},
    {"-idirafter", VALUE_NEXT | VALUE_JOINED, OPTION_PREPROCESSOR},
    {"-imacros", VALUE_NEXT, OPTION_PREPROCESSOR},
    {"-imultiarch", VALUE_NEXT, OPTION_PLAIN},
    {"-imultilib", VALUE_NEXT, OPTION_PLAIN},
    {"-include", VALUE_NEXT, OPTION_PREPROCESSOR},
    {"-include-pch", VALUE_NEXT, OPTION_PLAIN},
    {"-iprefix", VALUE_NEXT, OPTION_PLAIN},
    {"-iquote", VALUE_NEXT | VALUE_JOINED, OPTION_PREPROCESSOR},
    {"-isysroot", VALUE_NEXT, OPTION_PLAIN},
    {"-isystem", VALUE_NEXT | VALUE_JOINED, OPTION_PREPROCESSOR},
    {"-isystem-after", VALUE_NEXT, OPTION_PLAIN},
    {"-ivfsoverlay", VALUE_NEXT, OPTION_PLAIN},
    {"-iwithprefix", VALUE_NEXT, OPTION_PLAIN},
    {"-iwithprefixbefore", VALUE_NEXT, OPTION_PLAIN},
    {"-iwithsysroot", VALUE_NEXT, OPTION_PLAIN},
    {"-l", VALUE_NEXT | VALUE_JOINED, OPTION_LIBRARY},
    {"-link-info", 0, OPTION_QUERY},
    {"-link_info", 0, OPTION_QUERY},
    {"-m16", 0, OPTION_TARGET},
    {"-m32", 0, OPTION_TARGET},
    {"-m64", 0, OPTION_TARGET},
    {"-masm=", VALUE_JOINED, OPTION_TARGET},
    {"-mllvm", VALUE_NEXT, OPTION_PLAIN},
    {"-module", VALUE_NEXT, OPTION_PLAIN},
    {"-module-dir", VALUE_NEXT, OPTION_PLAIN},
    {"-mx32", 0, OPTION_TARGET},
    {"-nodefaultlibs", 0, OPTION_NO_LIBC},
    {"-nolibc", 0, OPTION_NO_LIBC},
    {"-nostdlib", 0, OPTION_NO_LIBC},
    {"-o", VALUE_NEXT | VALUE_JOINED, OPTION_OUTPUT},
    {"-object", VALUE_JOINED, OPTION_PLAIN},
    {"-openmp", VALUE_JOINED, OPTION_PLAIN},
    {"-opt", VALUE_JOINED, OPTION_PLAIN},
    {"-print-", VALUE_JOINED, OPTION_QUERY},
    {"-r", 0, OPTION_PARTIAL},
    {"-resource-dir", VALUE_NEXT, OPTION_PLAIN},
    {"-rpath", VALUE_NEXT, OPTION_PLAIN},
    {"-s", 0, OPTION_STRIP},
    {"-serialize-diagnostics", VALUE_NEXT, OPTION_PLAIN},
    {"-shared", 0, OPTION_SHARED},
    {"-show", 0, OPTION_QUERY},
    {"-show-", VALUE_JOINED, OPTION_QUERY},
    {"-show_", VALUE_JOINED, OPTION_QUERY},
    {"-showme", VALUE_JOINED, OPTION_QUERY},
    {"-specs", VALUE_NEXT, OPTION_PLAIN},
    {"-static", 0, OPTION_STATIC},
    {"-static-pie", 0, OPTION_STATIC},
    {"-target", VALUE_NEXT, OPTION_TARGET},
    {"-u", VALUE_NEXT, OPTION_PLAIN},
    {"-wrapper", VALUE_NEXT, OPTION_PLAIN},
    {"-x", VALUE_NEXT | VALUE_JOINED, OPTION_LANGUAGE},
    {"-z", VALUE_NEXT, OPTION_PLAIN},
    {0},
};

// The longest name that fits wins. Of the names that start a word, that is the last in the table.
static const OptionRow *find_row(const char *word)
{
    const OptionRow *found = NULL;
    for (const OptionRow *row = option_table; row->name; row++)
        if (row->name[1] == word[1] &&
            (row->value & VALUE_JOINED ? g_str_has_prefix(word, row->name)
                                       : g_str_equal(word, row->name)))
            found = row;
    return found;
}

Option option_read(char *const *words)
{
    const OptionRow *row = option_starts(words[0]) ? find_row(words[0]) : NULL;
    if (!row)
        return (Option){OPTION_PLAIN, "", 1};
    const char *joined = words[0] + strlen(row->name);
    // To Intel's compilers, -xHost and -xcore-avx2 name processors.
    if (row->meaning == OPTION_LANGUAGE && *joined && !input_is_language(joined))
        return (Option){OPTION_PLAIN, "", 1};
    if (*joined || !(row->value & VALUE_NEXT))
        return (Option){row->meaning, joined, 1};
    return (Option){row->meaning, words[1], words[1] ? 2 : 1};
}

OptionMeaning option_of_linker(const char *word)
{
    static const struct {
        OptionMeaning meaning;
        const char *names[8];
    } kinds[] = {
        {OPTION_PARTIAL, {"-r", "-i", "-Ur", "--relocatable", "-relocatable"}},
        {OPTION_SHARED, {"-shared", "--shared", "-Bshareable"}},
        {OPTION_QUERY, {"--version", "-version", "--help"}},
        {OPTION_STRIP,
         {"-s", "-S", "-x", "--strip-all", "-strip-all", "--strip-debug", "--discard-all"}},
    };
    for (size_t i = 0; word && i < G_N_ELEMENTS(kinds); i++)
        if (g_strv_contains(kinds[i].names, word))
            return kinds[i].meaning;
    return OPTION_PLAIN;
}
