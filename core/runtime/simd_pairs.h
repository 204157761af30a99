/* Vectors of floats, taken as pairs of adjacent lanes. */
#ifndef TC_CORE_RUNTIME_SIMD_PAIRS_H
#define TC_CORE_RUNTIME_SIMD_PAIRS_H

#include "core/runtime/simd_float.h"

/* Two floats, over and over. */
TC_INLINE tc_vf tc_vf_all_pairs(const float *pair)
{
    typedef int64_t pairs __attribute__((vector_size(TC_VECTOR_BYTES)));
    int64_t bits;
    memcpy(&bits, pair, sizeof bits);
    return (tc_vf)(bits + (pairs){0});
}

/* The sums of a's pairs, then those of b's. */
TC_INLINE tc_vf tc_vf_add_pairs(tc_vf a, tc_vf b)
{
#if defined(__AVX512F__)
    tc_vf_mask even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    return _mm512_permutex2var_ps(a, (__m512i)even, b) +
           _mm512_permutex2var_ps(a, (__m512i)(even + 1), b);
#elif defined(__AVX2__)
    return (tc_vf)_mm256_permute4x64_pd((__m256d)_mm256_hadd_ps(a, b), 0xD8);
#else
    return (tc_vf){a[0], a[2], b[0], b[2]} + (tc_vf){a[1], a[3], b[1], b[3]};
#endif
}

#endif
