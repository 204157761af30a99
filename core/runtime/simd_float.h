/* Vectors in single precision. */
#ifndef TC_CORE_RUNTIME_SIMD_FLOAT_H
#define TC_CORE_RUNTIME_SIMD_FLOAT_H

#include "core/runtime/simd.h"

enum { TC_FLOAT_LANES = TC_VECTOR_BYTES / 4 };

typedef float tc_vf __attribute__((vector_size(TC_VECTOR_BYTES)));
/* 32-bit integers. Comparing two tc_vf gives one of these: a mask, with -1 where true. */
typedef int tc_vf_mask __attribute__((vector_size(TC_VECTOR_BYTES)));

TC_INLINE tc_vf tc_vf_all(float value)
{
    return value - (tc_vf){0};
}

TC_INLINE tc_vf tc_vf_load(const float *from)
{
    tc_vf vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

TC_INLINE void tc_vf_store(float *to, tc_vf vector)
{
    memcpy(to, &vector, sizeof vector);
}

/* a b + c, with one rounding where TC_HAS_FMA and two elsewhere. */
TC_INLINE tc_vf tc_vf_mul_add(tc_vf a, tc_vf b, tc_vf c)
{
#if defined(__AVX512F__)
    return _mm512_fmadd_ps(a, b, c);
#elif defined(__AVX2__)
    return _mm256_fmadd_ps(a, b, c);
#elif defined(__aarch64__)
    return vfmaq_f32(c, a, b);
#else
    return a * b + c;
#endif
}

/* Where either is NaN, the minimum is b. */
TC_INLINE tc_vf tc_vf_min(tc_vf a, tc_vf b)
{
#if defined(__AVX512F__)
    return _mm512_min_ps(a, b);
#elif defined(__AVX2__)
    return _mm256_min_ps(a, b);
#else
    tc_vf_mask less = a < b;
    return (tc_vf)((less & (tc_vf_mask)a) | (~less & (tc_vf_mask)b));
#endif
}

/* No lane is NaN. */
TC_INLINE float tc_vf_least(tc_vf a)
{
#if defined(__AVX512F__)
    return _mm512_reduce_min_ps(a);
#else
    float least = a[0];
#pragma GCC unroll 8
    for (int lane = 1; lane < TC_FLOAT_LANES; lane++)
        least = a[lane] < least ? a[lane] : least;
    return least;
#endif
}

/* Bit i is lane i of the mask. */
TC_INLINE unsigned tc_vf_mask_bits(tc_vf_mask mask)
{
#if defined(__AVX512F__)
    return _mm512_movepi32_mask((__m512i)mask);
#elif defined(__AVX2__)
    return (unsigned)_mm256_movemask_ps((__m256)mask);
#elif defined(__SSE2__)
    return (unsigned)_mm_movemask_ps((__m128)mask);
#else
    return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

#endif
