#include "core/gemm/sums.h"

enum { LANES = TC_FLOAT_LANES, HEIGHT = TC_GEMM_HEIGHT, RUN = TC_GEMM_RUN };

TC_INLINE void deliver(const tc_gemm_tile *tile, tc_sums sums, int vectors)
{
    tc_product to = tile->product;
    size_t rows = tile->rows, last = tile->panel.columns - (size_t)(vectors - 1) * LANES;
    TC_EACH_SUM (r, v, vectors) {
        if ((size_t)r >= rows)
            return;
        float *entries = to.values + r * to.stride + v * LANES;
        if (v < vectors - 1 || last == LANES)
            tc_vf_store(entries, to.accumulate ? sums[r][v] + tc_vf_load(entries) : sums[r][v]);
        else
            tc_vf_store_first(
                entries, to.accumulate ? sums[r][v] + tc_vf_load_first(entries, last) : sums[r][v],
                last);
    }
}

TC_INLINE void fetch(const tc_gemm_tile *tile, size_t at)
{
#pragma GCC unroll 6
    for (int r = 0; r < HEIGHT; r++)
        __builtin_prefetch(tile->next_lines[r] + at, 0, 2);
}

TC_INLINE void multiply_vectors(const tc_gemm_tile *tile, int vectors)
{
    tc_sums sums;
    const float *bias = tile->panel.bias;
    TC_EACH_SUM (r, v, vectors) {
        sums[r][v] = bias ? tc_vf_load(bias + v * LANES) : tc_vf_all(0);
        if ((size_t)r < tile->rows)
            __builtin_prefetch(tile->product.values + r * tile->product.stride + v * LANES, 1);
    }
    const float *panel = tile->panel.values;
    size_t at = 0, step = tile->step, panel_step = tile->panel.step;
    for (size_t runs = tile->depth / RUN; runs > 0; runs--) {
        fetch(tile, at);
#pragma GCC unroll 4
        for (int k = 0; k < RUN; k++, at += step, panel += panel_step)
            tc_add_terms(sums, tile->lines, at, panel, vectors);
    }
    if (tile->depth % RUN > 0)
        fetch(tile, at);
    for (size_t k = tile->depth % RUN; k > 0; k--, at += step, panel += panel_step)
        tc_add_terms(sums, tile->lines, at, panel, vectors);
    deliver(tile, sums, vectors);
}

static void multiply(const tc_gemm_tile *tile)
{
    TC_WITH_VECTORS(tile->panel.columns, multiply_vectors, tile);
}

const tc_gemm_kernel TC_KERNEL(tc_micro_kernel) = {LANES, TC_GEMM_WIDTH, LANES == 16 ? 384 : 192,
                                                   multiply};
