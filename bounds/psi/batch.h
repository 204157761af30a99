/* Certified values for many cases at once: the vector kernels first, then Arb and exact arithmetic
 * for whatever those leave. The results are the same as one case at a time. */
#ifndef TC_BOUNDS_PSI_BATCH_H
#define TC_BOUNDS_PSI_BATCH_H

#include "bounds/psi/case.h"
#include "bounds/psi/fast/pairs.h"

/* One for each thread. Starts as {0}, and holds nothing to release. */
typedef struct {
    tc_pair_tables tables;
    size_t slow_cases; /* how many the kernels have left to Arb */
} tc_certifier;

/* As tc_psi_enclose, tc_mass, tc_least_p and tc_critical. `results` holds `count` initialised
 * enclosures. */
tc_status tc_psi_batch(tc_enclosure *results, tc_psi_form form, const tc_case *cases, size_t count,
                       slong digits, tc_certifier *certifier, tc_context *context);
tc_status tc_mass_batch(tc_enclosure *results, const tc_case *cases, size_t count, slong digits,
                        tc_certifier *certifier, tc_context *context);
tc_status tc_least_p_batch(tc_enclosure *results, const tc_case *cases, size_t count, slong digits,
                           tc_certifier *certifier, tc_context *context);
tc_status tc_critical_batch(tc_enclosure *results, const tc_case *cases, size_t count, slong digits,
                            tc_certifier *certifier, tc_context *context);

#endif
