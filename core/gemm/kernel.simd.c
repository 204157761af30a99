#include "core/gemm/sums.h"

enum {
    LANES = TC_FLOAT_LANES,
    HEIGHT = TC_GEMM_HEIGHT,
    WIDTH = TC_GEMM_WIDTH,
    RUN = 16 /* items of a cache line */
};

TC_INLINE void multiply_vectors(const tc_gemm_tile *tile, int vectors)
{
    tc_sums sums;
    TC_EACH_SUM (r, v, vectors)
        sums[r][v] = tc_vf_all(0);
    const float *panel = tile->panel;
    size_t at = 0, step = tile->step;
    for (size_t runs = tile->depth / RUN; runs > 0; runs--) {
#pragma GCC unroll 6
        for (int r = 0; r < HEIGHT; r++)
            __builtin_prefetch(tile->next_lines[r] + at, 0, 2);
        /* A row of the product in each of the last runs: all at once, they would stall the loads.
         */
        for (int v = 0; runs <= tile->rows && v < vectors; v++)
            __builtin_prefetch(tile->product.values + (runs - 1) * tile->product.stride + v * LANES,
                               1);
#pragma GCC unroll 4
        for (int k = 0; k < RUN; k++, at += step, panel += WIDTH)
            tc_add_terms(sums, tile->lines, at, panel, vectors);
    }
    for (size_t k = tile->depth % RUN; k > 0; k--, at += step, panel += WIDTH)
        tc_add_terms(sums, tile->lines, at, panel, vectors);
    tc_deliver_sums(tile->product, sums, tile->rows, tile->columns, vectors);
}

static void multiply(const tc_gemm_tile *tile)
{
    TC_WITH_VECTORS(tile->columns, multiply_vectors, tile);
}

const tc_gemm_kernel TC_KERNEL(tc_micro_kernel) = {LANES, WIDTH, LANES == 16 ? 384 : 192, multiply};
