#include "trainer/layers/convolution/product.h"

#include "core/gemm/sums.h"
#include "trainer/layers/lanes.h"

/* A narrow tile is taller, to keep enough sums in flight. */
enum { TALL = 8 };

#define EACH_SUM(r, v)                                                                             \
    _Pragma("GCC unroll 8") for (int(r) = 0; (r) < height; (r)++)                                  \
        _Pragma("GCC unroll 4") for (int(v) = 0; (v) < vectors; (v)++)

TC_INLINE void deliver(const tc_strided_product *p, size_t row, tc_vf sums[TALL][TC_GEMM_VECTORS],
                       int height, int vectors)
{
    size_t last = p->columns - (size_t)(vectors - 1) * LANES, to_row = p->to_row;
    if (p->start) {
        const float *start = p->start + row * p->start_row;
        EACH_SUM(r, v)
        sums[r][v] += tc_vf_load(start + r * p->start_row + v * LANES);
    }
    float *to = p->to + row * to_row;
    if (last == LANES) {
        EACH_SUM(r, v)
        tc_vf_store(to + r * to_row + v * LANES, sums[r][v]);
    } else {
        EACH_SUM(r, v)
        tc_vf_store_first(to + r * to_row + v * LANES, sums[r][v], v + 1 < vectors ? LANES : last);
    }
}

TC_INLINE void multiply_tile(const tc_strided_product *p, size_t row, int height, int vectors)
{
    tc_vf sums[TALL][TC_GEMM_VECTORS];
    EACH_SUM(r, v)
    sums[r][v] = tc_vf_all(0);
    size_t a_row = p->a_row, a_step = p->a_step, b_step = p->b_step, run = 0;
    do {
        const float *a = p->a + row * a_row + run * p->a_run, *b = p->b + run * p->b_run;
        const float *end = b + p->depth * b_step;
        do {
            EACH_SUM(r, v)
            sums[r][v] =
                tc_vf_mul_add(tc_vf_all(a[r * a_row]), tc_vf_load(b + v * LANES), sums[r][v]);
            a += a_step;
            b += b_step;
        } while (b != end);
    } while (++run < p->runs);
    deliver(p, row, sums, height, vectors);
}

TC_INLINE void multiply_rows(const tc_strided_product *p, int vectors)
{
    int height = vectors < TC_GEMM_VECTORS ? TALL : TC_GEMM_HEIGHT;
    size_t row = 0;
    for (; row + (size_t)height <= p->rows; row += (size_t)height)
        multiply_tile(p, row, height, vectors);
    if (row + 4 <= p->rows) {
        multiply_tile(p, row, 4, vectors);
        row += 4;
    }
    if (row + 2 <= p->rows) {
        multiply_tile(p, row, 2, vectors);
        row += 2;
    }
    if (row < p->rows)
        multiply_tile(p, row, 1, vectors);
}

void TC_KERNEL(tc_multiply_strided)(const tc_strided_product *product)
{
    TC_WITH_VECTORS(product->columns, multiply_rows, product);
}
