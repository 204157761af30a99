#include "core/gemm/panel.h"

#include <string.h>
#include <sys/param.h>

enum { HEIGHT = TC_GEMM_HEIGHT };

static const float *take(tc_lookahead *ahead, size_t floats)
{
    const float *values = ahead->regions[ahead->done].values;
    floats = MIN(floats, ahead->regions[ahead->done].floats);
    ahead->regions[ahead->done].values += floats;
    ahead->regions[ahead->done].floats -= floats;
    ahead->done += ahead->regions[ahead->done].floats == 0;
    return values;
}

static void multiply_naively(tc_product product, const tc_operand *a, const tc_gemm_panel *b)
{
    for (size_t row = 0; b->bias && row < a->count; row++)
        memcpy(product.values + row * product.stride, b->bias, b->columns * sizeof *b->bias);
    product.accumulate |= b->bias != NULL;
    tc_context never_cancelled = {.threads = 1};
    (void)tc_gemm_naive(product, *a,
                        (tc_operand){b->values, b->columns, a->depth, 1, b->step, NULL},
                        &never_cancelled);
}

void tc_multiply_panel(tc_product product, const tc_operand *a, const tc_gemm_panel *b,
                       tc_lookahead *ahead, const tc_gemm_kernel *kernel)
{
    if (!kernel) {
        multiply_naively(product, a, b);
        return;
    }
    tc_gemm_tile tile;
    tile.product = product;
    tile.panel = *b;
    tile.depth = a->depth;
    tile.step = 1;
    for (size_t row = 0; row < a->count; row += HEIGHT) {
        tile.product.values = product.values + row * product.stride;
        tile.rows = MIN(HEIGHT, a->count - row);
        for (size_t r = 0; r < HEIGHT; r++) {
            tile.lines[r] = tc_line(a, MIN(row + r, a->count - 1));
            tile.next_lines[r] = ahead->done < ahead->count
                                     ? take(ahead, roundup(a->depth, TC_GEMM_RUN))
                                     : tile.lines[r];
        }
        kernel->multiply(&tile);
    }
}
