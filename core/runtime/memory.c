#include "core/runtime/memory.h"

#include <string.h>

static tc_status out_of_memory(size_t count, size_t item_bytes, tc_context *context)
{
    return tc_fail(context, TC_NO_MEMORY, "out of memory: %.0f MB more is needed",
                   (double)count * (double)item_bytes / 1e6);
}

void *tc_allocate(size_t count, size_t item_bytes, tc_context *context)
{
    void *items = calloc(count ? count : 1, item_bytes);
    if (!items)
        out_of_memory(count, item_bytes, context);
    return items;
}

tc_status tc_reserve(void *items, size_t *capacity, size_t needed, size_t item_bytes,
                     tc_context *context)
{
    if (needed <= *capacity)
        return TC_OK;
    size_t grown = *capacity + *capacity / 2 + 16;
    if (grown < needed)
        grown = needed;

    void *old;
    memcpy(&old, items, sizeof old);
    void *moved = reallocarray(old, grown, item_bytes);
    if (!moved)
        return out_of_memory(grown, item_bytes, context);
    memcpy(items, &moved, sizeof moved);
    *capacity = grown;
    return TC_OK;
}
