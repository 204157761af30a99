/* Certified statements about Ψ at one point: Arb with rising precision, then exact arithmetic. */
#ifndef TC_BOUNDS_PSI_VALUE_H
#define TC_BOUNDS_PSI_VALUE_H

#include "bounds/psi/case.h"
#include "core/numbers/enclosure.h"

/* Reads p, q, b, l. */
tc_status tc_psi_enclose(tc_enclosure *value, tc_psi_form form, const tc_case *at, slong digits,
                         tc_context *context);

/* The sign of Ψ - (1 - c). Reads every field. `precision` is where to start, and affects only the
 * time. TC_UNDECIDED for a near tie whose exact form is past TC_MAX_EXACT_BITS. */
tc_status tc_psi_compare(int *sign, const tc_case *at, slong precision, tc_context *context);

/* For a tiny c, Ψ is near 1 where it meets 1 - c, and only its complement can be told from c. */
tc_psi_form tc_form_for_level(const fmpq_t c);

/* The level of that form: 1 - c, or c. */
void tc_level_ball(arb_t level, const fmpq_t c, slong precision);

#endif
