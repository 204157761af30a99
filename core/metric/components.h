/* Union-find. parents[i] starts as i, and the root of a component is its lowest member. */
#ifndef TC_CORE_METRIC_COMPONENTS_H
#define TC_CORE_METRIC_COMPONENTS_H

#include <stdint.h>

#include "core/runtime/memory.h"

/* NULL if memory ran out. */
static inline uint32_t *tc_new_components(size_t count, tc_context *context)
{
    uint32_t *parents = tc_allocate(count, sizeof *parents, context);
    for (size_t i = 0; parents && i < count; i++)
        parents[i] = (uint32_t)i;
    return parents;
}

static inline uint32_t tc_component_of(uint32_t *parents, uint32_t member)
{
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

/* False if they were one already. */
static inline bool tc_join_components(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = tc_component_of(parents, a);
    b = tc_component_of(parents, b);
    parents[a < b ? b : a] = a < b ? a : b;
    return a != b;
}

#endif
