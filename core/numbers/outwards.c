#include "core/numbers/outwards.h"

#include <float.h>

#include "core/numbers/flint.h"

/* Both roundings go one way, so the second loses nothing that a single one would keep. */
double tc_round_outwards(const char *decimal, bool upwards)
{
    mpfr_rnd_t direction = upwards ? MPFR_RNDU : MPFR_RNDD;
    MPFR_DECL_INIT(value, DBL_MANT_DIG);
    mpfr_strtofr(value, decimal, NULL, 10, direction);
    if (!mpfr_regular_p(value) || mpfr_get_exp(value) >= DBL_MIN_EXP)
        return mpfr_get_d(value, direction);
    if (mpfr_signbit(value))
        return upwards ? 0 : -DBL_MIN;
    return upwards ? DBL_MIN : 0;
}
