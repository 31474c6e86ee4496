// The tables of a cross-build, which cannot run prepare-yaml.
#include "definition/config_prepared.h"

const PreparedFile prepared_files[] = {{0}};
const PreparedNode prepared_nodes[] = {{0}};
const unsigned char prepared_bytes[] = {0};
