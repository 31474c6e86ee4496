#include "makefile/flag_kinds.h"

const FlagKindInfo flag_kinds[FLAGS_COUNT] = {
    [FLAGS_C] = {"c", "CFLAGS", "C compile", FACT_C, "sample.c"},
    [FLAGS_CXX] = {"c++", "CXXFLAGS", "C++ compile", FACT_CXX, "sample.cc"},
    [FLAGS_FORTRAN] = {"fortran", "FFLAGS", "Fortran compile", FACT_FORTRAN, "sample.f90"},
    [FLAGS_LINK] = {"link", "LDFLAGS", "link", 0, "sample.o"},
};

bool flag_kind_serves(FlagKind kind, const CompilerCommand *command)
{
    if (kind == FLAGS_LINK)
        return command_links(command);
    for (guint i = 0; command_compiles(command) && i < command->inputs->len; i++) {
        const Input *input = command_input(command, i);
        if (input_is_code(input) && input->language == flag_kinds[kind].language)
            return true;
    }
    return false;
}
