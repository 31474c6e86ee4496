#include "loops/flow/nest.h"

void nest_free(Nest *nest)
{
    g_ptr_array_unref(nest->loops);
    g_free(nest->innermost);
    g_free(nest->closes);
    g_free(nest);
}

bool nest_contains(const Nest *nest, const NestLoop *loop, uint32_t block)
{
    const NestLoop *inner = nest->innermost[block];
    while (inner && inner->depth > loop->depth)
        inner = inner->parent;
    return inner == loop;
}
