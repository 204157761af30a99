/* The library's lower bounds on the grown mass, in one form. */
#ifndef TC_ANALYSIS_CLAIMS_OURS_BOUNDS_H
#define TC_ANALYSIS_CLAIMS_OURS_BOUNDS_H

#include "analysis/claims/families/measures.h"
#include "analysis/claims/families/rationals.h"

/* Reads p, l, b, c. */
typedef tc_status tc_mass_bound(tc_enclosure *result, const tc_case *at, tc_context *context);

tc_mass_bound tc_enclose_chained, tc_enclose_sharp;

/* That the bound's lower end is at most the true mass of the set grown by l β. */
tc_status tc_require_mass_bound(tc_inquiry *inquiry, tc_mass_bound *enclose,
                                const tc_small_draws *draws, tc_point_set set, int l);

#endif
