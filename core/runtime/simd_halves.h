/* Exchanges of halves between two vectors of floats. */
#ifndef TC_CORE_RUNTIME_SIMD_HALVES_H
#define TC_CORE_RUNTIME_SIMD_HALVES_H

#include "core/runtime/simd_float.h"

/* Swaps the upper half of *a with the lower half of *b. */
TC_INLINE void tc_vf_swap_halves(tc_vf *a, tc_vf *b)
{
    tc_vf x = *a, y = *b;
#if defined(__AVX512F__)
    *a = _mm512_shuffle_f32x4(x, y, 0x44);
    *b = _mm512_shuffle_f32x4(x, y, 0xEE);
#elif defined(__AVX2__)
    *a = _mm256_permute2f128_ps(x, y, 0x20);
    *b = _mm256_permute2f128_ps(x, y, 0x31);
#else
    *a = (tc_vf){x[0], x[1], y[0], y[1]};
    *b = (tc_vf){x[2], x[3], y[2], y[3]};
#endif
}

#endif
