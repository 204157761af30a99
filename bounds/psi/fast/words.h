/* Double-word arithmetic on vectors. On operands that are not negative, each operation has a
 * relative error below TC_PAIR_ERROR.
 *
 * `precise` is a constant at each call. When it is false the low words are dropped, and the same
 * code compiles to plain double arithmetic, for estimates. */
#ifndef TC_BOUNDS_PSI_FAST_WORDS_H
#define TC_BOUNDS_PSI_FAST_WORDS_H

#include <float.h>

#include "core/runtime/simd.h"

#if FLT_EVAL_METHOD != 0 || defined(__FAST_MATH__)
#error "Certified arithmetic needs every operation rounded once, to double."
#endif

typedef struct {
    tc_vd high, low;
} words;

TC_INLINE words single(tc_vd value)
{
    return (words){value, tc_vd_all(0)};
}

TC_INLINE words constant(double value)
{
    return single(tc_vd_all(value));
}

TC_INLINE words choose(tc_vl mask, words if_true, words if_false)
{
    return (words){tc_vd_select(mask, if_true.high, if_false.high),
                   tc_vd_select(mask, if_true.low, if_false.low)};
}

/* Exact, for a power of two. */
TC_INLINE words scaled(words a, tc_vd factor)
{
    return (words){a.high * factor, a.low * factor};
}

/* Exactly large + small. */
TC_INLINE words normalised(tc_vd large, tc_vd small)
{
    tc_vd high = large + small;
    return (words){high, small - (high - large)};
}

/* Exactly a b - product, where product is a b rounded. */
TC_INLINE tc_vd product_error(tc_vd a, tc_vd b, tc_vd product)
{
#if TC_HAS_FMA
    return tc_vd_mul_add(a, b, -product);
#else
    tc_vd a_spread = a * 134217729.0, b_spread = b * 134217729.0;
    tc_vd a_top = a_spread - (a_spread - a), a_rest = a - a_top;
    tc_vd b_top = b_spread - (b_spread - b), b_rest = b - b_top;
    return ((a_top * b_top - product) + a_top * b_rest + a_rest * b_top) + a_rest * b_rest;
#endif
}

TC_INLINE words add(words a, words b, bool precise)
{
    tc_vd sum = a.high + b.high;
    if (!precise)
        return single(sum);
    tc_vd b_part = sum - a.high;
    tc_vd error = (a.high - (sum - b_part)) + (b.high - b_part);
    return normalised(sum, error + (a.low + b.low));
}

TC_INLINE words multiply(words a, words b, bool precise)
{
    tc_vd product = a.high * b.high;
    if (!precise)
        return single(product);
    tc_vd cross = tc_vd_mul_add(a.high, b.low, a.low * b.high);
    return normalised(product, product_error(a.high, b.high, product) + cross);
}

TC_INLINE words inverse(words a, bool precise)
{
    tc_vd guess = 1 / a.high;
    if (!precise)
        return single(guess);
    tc_vd product = a.high * guess;
    tc_vd residual = ((1 - product) - product_error(a.high, guess, product)) - a.low * guess;
    return normalised(guess, guess * residual);
}

/* Of integers below 2^21, which makes the remainder exact. */
TC_INLINE words quotient(tc_vd above, tc_vd below, bool precise)
{
    tc_vd reciprocal = 1 / below, guess = above * reciprocal;
    if (!precise)
        return single(guess);
    tc_vd product = guess * below;
    tc_vd remainder = (above - product) - product_error(guess, below, product);
    return normalised(guess, remainder * reciprocal);
}

/* For integers from 0 to 2^51. */
TC_INLINE tc_vl to_integers(tc_vd value)
{
    return (tc_vl)(value + 0x1p52) - (tc_vl)tc_vd_all(0x1p52);
}

/* floor(log2 value), for a positive normal value. */
TC_INLINE tc_vd exponent_of(tc_vd value)
{
    typedef uint64_t unsigned_lanes __attribute__((vector_size(TC_VECTOR_BYTES)));
    tc_vl biased = (tc_vl)((unsigned_lanes)value >> 52);
    return (tc_vd)(biased | (tc_vl)tc_vd_all(0x1p52)) - (0x1p52 + 1023);
}

/* For an integer exponent, which is first brought within 1000 of 0. */
TC_INLINE tc_vd power_of_two(tc_vd exponent)
{
    exponent = tc_vd_min(tc_vd_max(exponent, tc_vd_all(-1000)), tc_vd_all(1000));
    return (tc_vd)(to_integers(exponent + 1023) << 52);
}

#endif
