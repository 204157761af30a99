/* R, the guaranteed mass, one case at a time; bounds/psi/batch.h is far faster on many. */
#ifndef TC_BOUNDS_PSI_MASS_H
#define TC_BOUNDS_PSI_MASS_H

#include "bounds/psi/case.h"
#include "core/numbers/enclosure.h"

typedef enum {
    TC_MASS_STAYS, /* R = p, because c <= p^b + (1 - p)^b */
    TC_MASS_FILLS, /* R = 1, because c = 1 */
    TC_MASS_GROWS  /* p < R < 1, and Ψ(p, R) = 1 - c */
} tc_mass_kind;

/* Reads p, b, c. */
tc_status tc_mass_classify(tc_mass_kind *kind, const tc_case *at, tc_context *context);

/* Reads p, l, b, c. */
tc_status tc_mass(tc_enclosure *mass, const tc_case *at, slong digits, tc_context *context);

/* The infimum of the p for which R(p) >= q. It is attained unless c = 1, b >= 2 and q > 0, when it
 * is 0. Reads q, l, b, c. */
tc_status tc_least_p(tc_enclosure *p, const tc_case *at, slong digits, tc_context *context);

/* Either of the two above, where R is known to grow, given the odds r / s at the root to about
 * `seed_bits` bits. The odds for the least p are those of R(1 - q). */
tc_status tc_mass_from_seed(tc_enclosure *root, const tc_case *at, bool least_p, arb_t odds,
                            slong seed_bits, slong digits, tc_context *context);

#endif
