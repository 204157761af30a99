/* Certified roots of monotone functions. The search is never trusted: the certificate is its last
 * step, of the interval Newton method, or else the signs at the two ends of the enclosure. */
#ifndef TC_BOUNDS_ROOT_H
#define TC_BOUNDS_ROOT_H

#include "core/numbers/enclosure.h"

/* An equation f(z) = level in z > 0, with f and the level positive and f' nowhere 0. Taking odds as
 * the unknown gives a root's distance from either end of its interval to full relative accuracy. */
typedef struct {
    /* Sets f(z), z f'(z) and the level. */
    void (*evaluate)(arb_t value, arb_t slope, arb_t level, const arb_t z, const void *data,
                     slong precision);
    const void *data;
    ulong degree; /* a true bound on |z f'' / f'|, for every z */
    double start; /* a guess at log z */
    double scale; /* a change in log z over which f changes markedly */
} tc_odds_equation;

/* Sets z to a ball that holds the root, with a relative radius below 2^-bits. `seed_bits` is about
 * how many bits of z are right already, or 0. TC_UNDECIDED if a seed was too far out. */
tc_status tc_solve_odds(arb_t z, slong seed_bits, const tc_odds_equation *equation, slong bits,
                        tc_context *context);

/* With so many bits, a ball rarely holds a decimal of digits + 1 figures that is not its root. */
static inline slong tc_root_bits(slong digits)
{
    return tc_bits_for_digits(digits) + 12;
}

/* Sets the sign of root - x, or returns TC_UNDECIDED. */
typedef tc_status tc_root_side(int *sign, const fmpq_t x, const void *data, slong precision,
                               tc_context *context);

/* The narrowest enclosure of a positive root, from a ball that holds it and is well under one unit
 * of the last figure wide. `side` is asked only about a decimal inside the ball. */
tc_status tc_enclose_root(tc_enclosure *root, const arb_t ball, tc_root_side *side,
                          const void *data, slong digits, tc_context *context);

#endif
