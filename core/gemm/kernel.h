/* The micro-kernel, which computes one tile of a product in registers. */
#ifndef TC_CORE_GEMM_KERNEL_H
#define TC_CORE_GEMM_KERNEL_H

#include "core/gemm/gemm.h"

enum { TC_GEMM_HEIGHT = 6 };

/* For r < rows and c < columns, the kernel starts from zero and adds lines[r][k * step] times
 * panel[k * width + c], for k from 0 to depth - 1 in that order. It then stores the sum in the
 * product, or adds it to what is there.
 *
 * It reads all TC_GEMM_HEIGHT lines and may read the panel's whole width, but what lies past `rows`
 * and `columns` reaches no result, and no other entry of the product is read or written. Nothing
 * needs alignment. `next_lines` are as long as `lines`, and are only fetched into the cache. */
typedef struct {
    tc_product product;
    size_t rows, columns; /* from 1 to TC_GEMM_HEIGHT, and from 1 to the kernel's width */
    size_t depth, step;
    const float *lines[TC_GEMM_HEIGHT], *next_lines[TC_GEMM_HEIGHT];
    const float *panel;
} tc_gemm_tile;

typedef struct {
    size_t lanes;         /* of a vector */
    size_t width;         /* of a panel; it divides TC_PACKED_GROUP */
    size_t block_columns; /* so many, at the depth of a block, stay in the second-level cache */
    void (*multiply)(const tc_gemm_tile *tile);
} tc_gemm_kernel;

TC_DECLARE_KERNEL(const tc_gemm_kernel, tc_micro_kernel);

#endif
