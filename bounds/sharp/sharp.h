/* The sharp bound: the least q for which some masses of l shells, summing to q - p, make b draws
 * occupy consecutive cells with a chance of at least c. No better bound holds. */
#ifndef TC_BOUNDS_SHARP_SHARP_H
#define TC_BOUNDS_SHARP_SHARP_H

#include "bounds/sharp/shells.h"
#include "core/numbers/enclosure.h"

/* Splits have TC_SPLIT_BITS bits, and the chance is flat to second order at the best of them. */
enum { TC_MAX_SHARP_DIGITS = 20 };

/* Reads p, l, b, c, with l <= TC_MAX_SHELLS. After `seconds` it returns TC_LIMIT, with an
 * enclosure that is true but wider than asked. */
tc_status tc_sharp_mass(tc_enclosure *mass, const tc_case *at, slong digits, double seconds,
                        tc_context *context);

#endif
