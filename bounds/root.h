/* Certified roots of monotone functions. An estimate is made by any means and never trusted: the
 * certificate is the side of the root on which each end of the enclosure is proved to lie. */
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
    ulong degree; /* a bound on |z f'' / f'| */
    double start; /* a guess at log z */
    double scale; /* a change in log z over which f changes markedly */
} tc_odds_equation;

/* Finds z to about `bits` bits. `seed_bits` is how many bits of z are right already, or 0. */
tc_status tc_estimate_odds(arb_t z, slong seed_bits, const tc_odds_equation *equation, slong bits,
                           tc_context *context);

/* Sets the sign of root - x, or returns TC_UNDECIDED. */
typedef tc_status tc_root_side(int *sign, const fmpq_t x, const void *data, slong precision,
                               tc_context *context);

/* Encloses a positive root, given an estimate that is right to a few units in the last figure.
 * TC_UNDECIDED if it was not. */
tc_status tc_enclose_root(tc_enclosure *root, const arb_t estimate, tc_root_side *side,
                          const void *data, slong digits, tc_context *context);

#endif
