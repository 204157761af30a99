#include "analysis/claims/ours/bounds.h"

#include "bounds/psi/chained.h"
#include "bounds/sharp/sharp.h"

/* These small cases take milliseconds. The limit only keeps a broken search from hanging CI. */
enum { SHARP_DIGITS = 4, SHARP_SECONDS = 120 };

tc_status tc_enclose_chained(tc_enclosure *result, const tc_case *at, tc_context *context)
{
    tc_certifier certifier = {0};
    return tc_chained_batch(result, at, 1, TC_GRID_DIGITS, &certifier, context);
}

tc_status tc_enclose_sharp(tc_enclosure *result, const tc_case *at, tc_context *context)
{
    return tc_sharp_mass(result, at, SHARP_DIGITS, SHARP_SECONDS, context);
}

tc_status tc_require_mass_bound(tc_inquiry *inquiry, tc_mass_bound *enclose,
                                const tc_small_draws *draws, tc_point_set set, int l)
{
    fmpq p = tc_ratio_rational(tc_set_mass(draws->measure, set)), c = tc_ratio_rational(draws->c);
    fmpq q = tc_ratio_rational(tc_set_mass(draws->measure, tc_grow_set(draws, set, l, false)));
    fmpq lower = {0, 1};
    tc_enclosure bound = {0};
    tc_status status =
        enclose(&bound, &(tc_case){&p, NULL, &c, (ulong)draws->b, (ulong)l}, inquiry->context);
    tc_decimal_get_rational(&lower, &bound.lower);
    if (status == TC_OK)
        status = tc_require_rationals(inquiry, "the bound", &lower, TC_IS_AT_MOST, "q", &q);
    fmpq_clear(&lower);
    tc_enclosure_clear(&bound);
    return status;
}
