/* The end of a certified number as a double that is still a bound. */
#ifndef TC_CORE_NUMBERS_OUTWARDS_H
#define TC_CORE_NUMBERS_OUTWARDS_H

#include <stdbool.h>

/* The result is never subnormal, since a caller that flushes those to zero would lose the bound. */
double tc_round_outwards(const char *decimal, bool upwards);

#endif
