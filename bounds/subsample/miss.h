/* p(k) = C(n - k, m) / C(n, m), the chance that m of n points miss a given k, in doubles. */
#ifndef TC_BOUNDS_SUBSAMPLE_MISS_H
#define TC_BOUNDS_SUBSAMPLE_MISS_H

#include <stddef.h>

/* Bounds on one number. */
typedef struct {
    double lower, upper;
} tc_bracket;

/* Steps through k = 0, 1, ... Starts as {n, m, 0, 1}. */
typedef struct {
    size_t n, m, k;
    double value;
} tc_miss;

/* The value stops falling here, far from underflow, and is then only an upper bound. */
#define TC_LEAST_MISS 0x1p-100

/* p(k), for a k that is no less than the last. Each step rounds twice, by at most 2^-52 in any
 * rounding mode, and the margin leaves room for a few more operations by the caller. */
static inline tc_bracket tc_miss_at(tc_miss *self, size_t k)
{
    if (k > self->n - self->m)
        return (tc_bracket){0, 0};
    for (; self->k < k && self->value > TC_LEAST_MISS; self->k++) {
        double left = (double)(self->n - self->k);
        self->value *= (left - (double)self->m) / left;
    }
    double margin = (double)(self->k + 8) * 0x1p-50;
    return self->value > TC_LEAST_MISS
               ? (tc_bracket){self->value * (1 - margin), self->value * (1 + margin)}
               : (tc_bracket){0, TC_LEAST_MISS * (1 + margin)};
}

#endif
