#include "core/gemm/sums.h"

enum {
    LANES = TC_FLOAT_LANES,
    HEIGHT = TC_GEMM_HEIGHT,
    WIDTH = TC_GEMM_WIDTH,
    RUN = 16 /* items of a cache line */
};

static void deliver_part(const tc_gemm_tile *tile, const float *sums)
{
    for (size_t r = 0; r < tile->rows; r++, sums += WIDTH) {
        float *row = tile->product.values + r * tile->product.stride;
        size_t c = 0;
        for (; c + LANES <= tile->columns; c += LANES) {
            tc_vf sum = tc_vf_load(sums + c);
            tc_vf_store(row + c, tile->product.accumulate ? sum + tc_vf_load(row + c) : sum);
        }
        for (; c < tile->columns; c++)
            row[c] = tile->product.accumulate ? sums[c] + row[c] : sums[c];
    }
}

TC_INLINE void deliver(const tc_gemm_tile *tile, tc_sums sums, int vectors)
{
    float part[HEIGHT * WIDTH];
    bool whole = tile->rows == HEIGHT && tile->columns == (size_t)vectors * LANES;
    tc_product to = whole ? tile->product : (tc_product){part, WIDTH, false};
    TC_EACH_SUM (r, v, vectors) {
        float *entries = to.values + r * to.stride + v * LANES;
        tc_vf_store(entries, to.accumulate ? sums[r][v] + tc_vf_load(entries) : sums[r][v]);
    }
    if (!whole)
        deliver_part(tile, part);
}

TC_INLINE void multiply_vectors(const tc_gemm_tile *tile, int vectors)
{
    tc_sums sums;
    TC_EACH_SUM (r, v, vectors) {
        sums[r][v] = tc_vf_all(0);
        if ((size_t)r < tile->rows)
            __builtin_prefetch(tile->product.values + r * tile->product.stride + v * LANES, 1);
    }
    const float *panel = tile->panel;
    size_t at = 0, step = tile->step;
    for (size_t runs = tile->depth / RUN; runs > 0; runs--) {
#pragma GCC unroll 6
        for (int r = 0; r < HEIGHT; r++)
            __builtin_prefetch(tile->next_lines[r] + at, 0, 2);
#pragma GCC unroll 4
        for (int k = 0; k < RUN; k++, at += step, panel += WIDTH)
            tc_add_terms(sums, tile->lines, at, panel, vectors);
    }
    for (size_t k = tile->depth % RUN; k > 0; k--, at += step, panel += WIDTH)
        tc_add_terms(sums, tile->lines, at, panel, vectors);
    deliver(tile, sums, vectors);
}

static void multiply(const tc_gemm_tile *tile)
{
    TC_WITH_VECTORS(tile->columns, multiply_vectors, tile);
}

const tc_gemm_kernel TC_KERNEL(tc_micro_kernel) = {LANES, WIDTH, LANES == 16 ? 384 : 192, multiply};
