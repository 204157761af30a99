/* Ψ, R and the critical mass, one value a call, for callers who have no FLINT types at hand.
 * docs/bounds.md has the definitions. */
#ifndef TC_BOUNDS_CERTIFIED_H
#define TC_BOUNDS_CERTIFIED_H

#include <stdint.h>

#include "core/runtime/context.h"

/* Starts as {0}. The true value lies between the two decimals, and between the two doubles. */
typedef struct {
    char *lower, *upper; /* each with digits + 1 figures */
    double below, above;
} tc_certified;

void tc_certified_clear(tc_certified *value);

/* p, q and c are exact numbers, such as "0.1", "1/3" or "1e-18". Each function replaces the value,
 * which is left empty on failure. TC_BAD_INPUT unless 0 <= p <= q <= 1, 0 <= c <= 1, and b, l and
 * digits are positive; TC_LIMIT past b = 1000000 or 10000 digits. */
tc_status tc_certify_psi(tc_certified *value, const char *p, const char *q, int64_t b, int64_t l,
                         int digits, tc_context *context);
tc_status tc_certify_mass(tc_certified *value, const char *p, int64_t l, int64_t b, const char *c,
                          int digits, tc_context *context);

/* Also TC_BAD_INPUT where there is no critical mass. */
tc_status tc_certify_critical(tc_certified *value, int64_t b, const char *c, int digits,
                              tc_context *context);

#endif
