/* Partial sums of the binomial theorem: Σ_{w<k} C(n,w) r^w x^(n-w). With x = 1 - r this is the
 * probability of fewer than k successes in n trials. */
#ifndef TC_BOUNDS_BINOMIAL_H
#define TC_BOUNDS_BINOMIAL_H

#include "core/numbers/flint.h"

/* For 0 <= k <= n + 1 and n < 2^31, with r and x each positive or exactly 0. The relative error is
 * about n 2^-precision, and the number of terms summed grows only as sqrt(n precision). */
void tc_binomial_head(arb_t sum, ulong n, ulong k, const arb_t r, const arb_t x, slong precision);

/* The terms with w >= k. */
void tc_binomial_tail(arb_t sum, ulong n, ulong k, const arb_t r, const arb_t x, slong precision);

void tc_binomial_head_exact(fmpz_t sum, ulong n, ulong k, const fmpz_t r, const fmpz_t x);

/* C(n,k), in time that does not grow with k. */
void tc_binomial_coefficient(arb_t value, ulong n, ulong k, slong precision);

#endif
