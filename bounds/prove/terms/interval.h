/* Intervals of real numbers, with outward rounding. Unlike a ball, an interval can end at exactly 0
 * and can be unbounded on one side, which keeps the sign of x^2 and of log x near 0.
 *
 * A result contains the value at every point where the operation is defined. Outputs may not be
 * inputs, except where a function works in place. */
#ifndef TC_BOUNDS_PROVE_TERMS_INTERVAL_H
#define TC_BOUNDS_PROVE_TERMS_INTERVAL_H

#include "bounds/prove/language/statement.h"

typedef struct {
    arf_t lower, upper;
} tc_interval;

void tc_interval_init(tc_interval *x);
void tc_interval_clear(tc_interval *x);
void tc_interval_set(tc_interval *x, const tc_interval *a);
void tc_interval_set_line(tc_interval *x);
void tc_interval_set_ball(tc_interval *x, const arb_t ball, slong precision);
void tc_interval_set_rationals(tc_interval *x, const fmpq_t lower, const fmpq_t upper,
                               slong precision);

/* Rational ends that contain `a`; false if it is unbounded or astronomically large. */
bool tc_interval_get_rationals(fmpq_t lower, fmpq_t upper, const tc_interval *a, slong precision);

tc_signs tc_interval_signs(const tc_interval *a);

void tc_interval_add(tc_interval *x, const tc_interval *a, const tc_interval *b, slong precision);
void tc_interval_multiply(tc_interval *x, const tc_interval *a, const tc_interval *b,
                          slong precision);
void tc_interval_max(tc_interval *x, const tc_interval *a, const tc_interval *b);
void tc_interval_hull(tc_interval *x, const tc_interval *a, const tc_interval *b);

/* In place. The root and the logarithm are for an interval that is not negative. */
void tc_interval_abs(tc_interval *x);
void tc_interval_power(tc_interval *x, slong exponent, slong precision);
void tc_interval_root(tc_interval *x, ulong degree, slong precision);
void tc_interval_exp(tc_interval *x, slong precision);
void tc_interval_log(tc_interval *x, slong precision);

static inline tc_signs tc_sign_of(int sign)
{
    return sign < 0 ? TC_NEGATIVE : sign > 0 ? TC_POSITIVE : TC_ZERO;
}

/* The signs of -a, given those of a. */
static inline tc_signs tc_signs_negated(tc_signs a)
{
    return (a & TC_ZERO) | (a & TC_NEGATIVE) << 2 | (a & TC_POSITIVE) >> 2;
}

static inline tc_signs tc_signs_product(tc_signs a, tc_signs b)
{
    return (a & TC_POSITIVE ? b : 0) | (a & TC_NEGATIVE ? tc_signs_negated(b) : 0) | (a & TC_ZERO);
}

static inline bool tc_signs_within(tc_signs a, tc_signs allowed)
{
    return !(a & ~allowed);
}

#endif
