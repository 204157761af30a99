/* The critical mass: the root in [0, 1/2] of p^b + (1 - p)^b = c. R(p) > p exactly when p lies
 * strictly between it and 1 minus it. */
#ifndef TC_BOUNDS_PSI_CRITICAL_H
#define TC_BOUNDS_PSI_CRITICAL_H

#include "bounds/psi/case.h"
#include "core/numbers/enclosure.h"

/* There is one when b >= 2 and c >= 2^(1-b). At b = 1 no mass grows, whatever c is. */
bool tc_critical_exists(ulong b, const fmpq_t c);

#define TC_NO_CRITICAL_MASS "there is no critical mass when b = 1 or c < 2^(1−b): R = p for every p"

/* Reads b, c. TC_BAD_INPUT if there is none. */
tc_status tc_critical(tc_enclosure *mass, const tc_case *at, slong digits, tc_context *context);

#endif
