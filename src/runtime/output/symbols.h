// Keeps a module's symbols and lines in the output folder, so that the run stays readable after
// the file is rebuilt or deleted. Of many processes only the first copies; the code is left out.
#pragma once

#include "runtime/base/output.h"
#include "runtime/code/modules.h"

// Sets module->key. If the mapped file is gone and no copy exists, sets is_deleted instead.
void symbols_keep(Output *output, Module *module);
