// The tables of a cross-build, which cannot run prepare-yaml.
#include "profiler/config_prepared.h"

const struct prepared_file prepared_files[] = {{0}};
const struct prepared_node prepared_nodes[] = {{0}};
const unsigned char prepared_bytes[] = {0};
