#include "core/gemm/pack.h"

#include <stdlib.h>

#include "core/gemm/kernel.h"

enum { CACHE_LINE = 64 };

tc_status tc_pack(tc_packed *packed, tc_operand lines, tc_context *context)
{
    size_t width = TC_SELECT_KERNEL(tc_micro_kernel, context->isa)->width;
    size_t needed = (lines.count + width - 1) / width * width * lines.depth;
    if (!packed->values || needed > packed->capacity) {
        tc_packed_clear(packed);
        packed->values =
            aligned_alloc(CACHE_LINE, (needed * sizeof(float) / CACHE_LINE + 1) * CACHE_LINE);
        if (!packed->values)
            return tc_fail(context, TC_NO_MEMORY, "out of memory for a matrix of %zu by %zu",
                           lines.count, lines.depth);
        packed->capacity = needed;
    }
    *packed = (tc_packed){packed->values, lines.count,      lines.depth,
                          width,          packed->capacity, context->isa};
    TC_SELECT_KERNEL(tc_fill_panels, context->isa)(packed, &lines);
    return TC_OK;
}

void tc_packed_clear(tc_packed *packed)
{
    free(packed->values);
    *packed = (tc_packed){0};
}

tc_packed tc_packed_part(const tc_packed *packed, size_t first, size_t count)
{
    return (tc_packed){packed->values + first * packed->depth,
                       count,
                       packed->depth,
                       packed->width,
                       0,
                       packed->isa};
}
