// Any bytes as a profiler's definition: loaded, and then applied to a command.
#include <stdint.h>

#include "definition/measure.h"
#include "definition/schema.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    ConfigFile *file = config_parse("own.yaml", (const char *)data, size, &error);
    g_autoptr(Definition) definition = file ? definition_read(file, "own.yaml", &error) : NULL;
    if (!definition) {
        g_assert_true(g_str_has_prefix(error->message, "own.yaml:"));
        return 0;
    }
    char *install[] = {"prefix=/a b", "tool=/a b/it's", "libs=-lx '-L/a b'", "bad='", NULL};
    const char *arguments[] = {"-pthread", "-D\xff", "", NULL};
    DefinitionCommand command = {size | FACT_LINK, size % 2 ? "gcc" : NULL, .arguments = arguments};
    definition_flags_free(definition_flags_for(definition, install, &command));
    definition_steps_free(definition_steps_for(definition, install, "a.out", &command));
    return 0;
}
