#include "core/gemm/kernel.h"

#include "core/runtime/simd_float.h"

/* The sums take three quarters of the registers: 24 of 32, or 12 of 16. */
enum {
    LANES = TC_FLOAT_LANES,
    HEIGHT = TC_GEMM_HEIGHT,
    VECTORS = LANES == 16 ? 4 : 2,
    WIDTH = VECTORS * LANES,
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

TC_INLINE void deliver(const tc_gemm_tile *tile, tc_vf sums[HEIGHT][VECTORS], int vectors)
{
    float part[HEIGHT * WIDTH];
    bool whole = tile->rows == HEIGHT && tile->columns == (size_t)vectors * LANES;
    tc_product to = whole ? tile->product : (tc_product){part, WIDTH, false};
#pragma GCC unroll 6
    for (int r = 0; r < HEIGHT; r++)
#pragma GCC unroll 4
        for (int v = 0; v < vectors; v++) {
            float *entries = to.values + r * to.stride + v * LANES;
            tc_vf_store(entries, to.accumulate ? sums[r][v] + tc_vf_load(entries) : sums[r][v]);
        }
    if (!whole)
        deliver_part(tile, part);
}

TC_INLINE void add_terms(tc_vf sums[HEIGHT][VECTORS], const tc_gemm_tile *tile, size_t at,
                         const float *items, int vectors)
{
#pragma GCC unroll 6
    for (int r = 0; r < HEIGHT; r++) {
        tc_vf item = tc_vf_all(tile->lines[r][at]);
#pragma GCC unroll 4
        for (int v = 0; v < vectors; v++)
            sums[r][v] = tc_vf_mul_add(item, tc_vf_load(items + v * LANES), sums[r][v]);
    }
}

/* `vectors` is a constant, so that the sums stay in registers. */
TC_INLINE void multiply_vectors(const tc_gemm_tile *tile, int vectors)
{
    tc_vf sums[HEIGHT][VECTORS];
#pragma GCC unroll 6
    for (int r = 0; r < HEIGHT; r++)
#pragma GCC unroll 4
        for (int v = 0; v < vectors; v++) {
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
            add_terms(sums, tile, at, panel, vectors);
    }
    for (size_t k = tile->depth % RUN; k > 0; k--, at += step, panel += WIDTH)
        add_terms(sums, tile, at, panel, vectors);
    deliver(tile, sums, vectors);
}

static void multiply(const tc_gemm_tile *tile)
{
    if (tile->columns <= LANES)
        multiply_vectors(tile, 1);
    else if (VECTORS == 2 || tile->columns <= 2 * LANES)
        multiply_vectors(tile, 2);
    else if (tile->columns <= 3 * LANES)
        multiply_vectors(tile, VECTORS - 1);
    else
        multiply_vectors(tile, VECTORS);
}

const tc_gemm_kernel TC_KERNEL(tc_micro_kernel) = {WIDTH, LANES == 16 ? 384 : 192, multiply};
