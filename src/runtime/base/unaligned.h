// For reading numbers out of machine code and unwind tables.
#pragma once

#include <stdint.h>

typedef uint16_t UnalignedUint16 __attribute__((aligned(1), may_alias));
typedef int32_t UnalignedInt32 __attribute__((aligned(1), may_alias));
