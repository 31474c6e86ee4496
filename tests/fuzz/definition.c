// Any bytes as a profiler's definition: loaded, and then applied to a command.
#include <stdint.h>

#include "profiler/measure.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    config_file *file = config_parse("own.yaml", (const char *)data, size, &error);
    g_autoptr(profiler) definition = file ? profiler_read(file, "own.yaml", &error) : NULL;
    if (!definition) {
        g_assert_true(g_str_has_prefix(error->message, "own.yaml:"));
        return 0;
    }
    char *install[] = {"prefix=/a b", "tool=/a b/it's", "libs=-lx '-L/a b'", "bad='", NULL};
    const char *arguments[] = {"-pthread", "-D\xff", "", NULL};
    struct profiler_command command = {size | FACT_LINK, size % 2 ? "gcc" : NULL,
                                       .arguments = arguments};
    profiler_flags_free(profiler_flags_for(definition, install, &command));
    profiler_steps_free(profiler_steps_for(definition, install, "a.out", &command));
    return 0;
}
