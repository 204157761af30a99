/* Copying an operand into the order in which the micro-kernel reads it. */
#ifndef TC_CORE_GEMM_PACK_H
#define TC_CORE_GEMM_PACK_H

#include "core/gemm/gemm.h"

/* `count` lines from `first`, each cut to `depth` items from `start`. */
static inline tc_operand tc_operand_part(tc_operand lines, size_t first, size_t count, size_t start,
                                         size_t depth)
{
    lines.values += start * lines.step + (lines.picks ? 0 : first * lines.stride);
    lines.picks = lines.picks ? lines.picks + first : NULL;
    lines.count = count;
    lines.depth = depth;
    return lines;
}

/* Fills a tc_packed whose sizes are those of the lines, and whose width is any whole vectors. */
typedef void tc_pack_kernel(const tc_packed *packed, const tc_operand *lines);
TC_DECLARE_KERNEL(tc_pack_kernel, tc_fill_panels);

#endif
