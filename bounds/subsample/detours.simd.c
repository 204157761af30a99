#include "bounds/subsample/detours.h"

#include "core/runtime/simd.h"

enum { LANES = TC_DOUBLE_LANES, ROWS = 4, VECTORS = LANES == 8 ? 4 : 2 };

TC_INLINE void shorten(double *shortest, const double *out, const double *back, size_t side,
                       size_t stops)
{
    tc_vd best[ROWS * VECTORS];
#pragma GCC unroll 16
    for (size_t at = 0; at < ROWS * VECTORS; at++)
        best[at] = tc_vd_load(shortest + at / VECTORS * side + at % VECTORS * LANES);
    for (size_t k = 0; k < stops; k++) {
#pragma GCC unroll 16
        for (size_t at = 0; at < ROWS * VECTORS; at++)
            best[at] = tc_vd_min(best[at], tc_vd_load(back + k * side + at % VECTORS * LANES) +
                                               out[at / VECTORS * side + k]);
    }
#pragma GCC unroll 16
    for (size_t at = 0; at < ROWS * VECTORS; at++)
        tc_vd_store(shortest + at / VECTORS * side + at % VECTORS * LANES, best[at]);
}

void TC_KERNEL(tc_shorten_by_detours)(double *shortest, const double *out, const double *back,
                                      size_t side, size_t stops)
{
    for (size_t j = 0; j < side; j += VECTORS * LANES)
        for (size_t i = 0; i < side; i += ROWS)
            shorten(shortest + i * side + j, out + i * side, back + j, side, stops);
}
