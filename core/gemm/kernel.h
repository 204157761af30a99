/* The micro-kernel, which computes one tile of a product in registers. */
#ifndef TC_CORE_GEMM_KERNEL_H
#define TC_CORE_GEMM_KERNEL_H

#include "core/gemm/gemm.h"

enum { TC_GEMM_HEIGHT = 6, TC_GEMM_RUN = 16 /* items of a cache line */ };

/* Item k of column c is values[k * step + c]. Its rows and the bias are read in whole vectors. */
typedef struct {
    const float *values;
    size_t columns, step; /* from 1 to the kernel's width of columns */
    const float *bias;    /* what each column's sums start from; NULL for zero */
} tc_gemm_panel;

/* For r < rows, the kernel adds lines[r][k * step] times item k of each column to that column's
 * start, for k from 0 to depth - 1 in that order. It then stores the sum in the product, or adds it
 * to what is there.
 *
 * It reads all TC_GEMM_HEIGHT lines, but what lies past `rows` and the columns reaches no result,
 * and no other entry of the product is read or written. Nothing needs alignment. `next_lines` are
 * as long as `lines`, and are only fetched into the cache. */
typedef struct {
    tc_product product;
    size_t rows; /* from 1 to TC_GEMM_HEIGHT */
    size_t depth, step;
    const float *lines[TC_GEMM_HEIGHT], *next_lines[TC_GEMM_HEIGHT];
    tc_gemm_panel panel;
} tc_gemm_tile;

typedef struct {
    size_t lanes;         /* of a vector */
    size_t width;         /* of a panel; it divides TC_PACKED_GROUP */
    size_t block_columns; /* so many, at the depth of a block, stay in the second-level cache */
    void (*multiply)(const tc_gemm_tile *tile);
} tc_gemm_kernel;

TC_DECLARE_KERNEL(const tc_gemm_kernel, tc_micro_kernel);

#endif
