#include "compiler/inputs.h"

#include "definition/definition.h"

// Each entry of a list has a blank on both sides.
static const struct {
    const char *suffixes, *forced;
    InputKind kind;
    unsigned language;
} kinds[] = {
    {" c m ", " c objective-c ", INPUT_SOURCE, FACT_C},
    {" cc cp cpp cxx c++ C CC CPP CXX cppm ixx mm cu hip ", " c++ objective-c++ cu cuda hip ",
     INPUT_SOURCE, FACT_CXX},
    {" f for ftn fpp f77 f90 f95 f03 f08 f18 F FOR FTN FPP F77 F90 F95 F03 F08 F18 cuf CUF ",
     " f77 f95 f77-cpp-input f95-cpp-input ", INPUT_SOURCE, FACT_FORTRAN},
    {" i ", " cpp-output ", INPUT_PREPROCESSED, FACT_C},
    {" ii ", " c++-cpp-output ", INPUT_PREPROCESSED, FACT_CXX},
    {" h ", " c-header ", INPUT_HEADER, FACT_C},
    {" hh hp hpp hxx h++ H HPP tcc ", " c++-header c++-system-header c++-user-header ",
     INPUT_HEADER, FACT_CXX},
    {" s S sx ", " assembler assembler-with-cpp ", INPUT_ASSEMBLER, 0},
};

Input input_classify(const char *path, const char *forced)
{
    const char *dot = strrchr(path, '.');
    g_autofree char *key = g_strconcat(" ", forced ? forced : dot ? dot + 1 : "", " ", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (strstr(forced ? kinds[i].forced : kinds[i].suffixes, key))
            return (Input){path, forced, kinds[i].kind, kinds[i].language};
    return (Input){path, forced, forced ? INPUT_SOURCE : INPUT_LINKER, 0};
}

bool input_has_device_code(const Input *input)
{
    static const char *const languages[] = {"cu", "cuda", "hip", NULL};
    const char *dot = strrchr(input->path, '.');
    return g_strv_contains(languages, input->forced ? input->forced : dot ? dot + 1 : "");
}

bool input_is_language(const char *name)
{
    Input input = input_classify("", name);
    return input.language || input.kind == INPUT_ASSEMBLER || g_str_equal(name, "none");
}
