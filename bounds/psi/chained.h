/* The chained bound: G(0) = p, and G(l) = max over j of R(G(l - j), j). R rises with p, so a chain
 * of lower bounds and a chain of upper bounds enclose it. */
#ifndef TC_BOUNDS_PSI_CHAINED_H
#define TC_BOUNDS_PSI_CHAINED_H

#include "bounds/psi/batch.h"

/* One value takes about l min(l, b) roots. */
enum { TC_MAX_CHAIN = 1000 };

/* Reads p, l, b, c, with l <= TC_MAX_CHAIN. Cases that differ only in l share their work. */
tc_status tc_chained_batch(tc_enclosure *results, const tc_case *cases, size_t count, slong digits,
                           tc_certifier *certifier, tc_context *context);

#endif
