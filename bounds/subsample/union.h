/* The tail of d_H at one radius t, from the sizes of the balls of that radius.
 *
 * Y is m of n points, drawn without replacement. d_H > t exactly when Y misses a ball, and it
 * misses one of k points with probability p(k) = C(n - k, m) / C(n, m). So P(d_H > t) is at most
 * the sum of p over the balls, whatever the distance. A size counts the centre, so it is from 1 to
 * n. */
#ifndef TC_BOUNDS_SUBSAMPLE_UNION_H
#define TC_BOUNDS_SUBSAMPLE_UNION_H

#include <stdint.h>

#include "core/numbers/rational.h"

/* Encloses that sum, which may exceed 1, for the n balls of a space and 1 <= m <= n. */
tc_status tc_union_bound(arb_t sum, const uint32_t *sizes, size_t n, size_t m, tc_context *context);

/* The least m from 1 to n whose sum is at most `risk` >= 0, decided exactly. */
tc_status tc_least_certified_size(size_t *m, const uint32_t *sizes, size_t n, const fmpq_t risk,
                                  tc_context *context);

#endif
