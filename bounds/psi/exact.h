/* Ψ, its complement and its slopes as exact rationals. */
#ifndef TC_BOUNDS_PSI_EXACT_H
#define TC_BOUNDS_PSI_EXACT_H

#include "bounds/psi/case.h"
#include "core/runtime/context.h"

enum { TC_MAX_EXACT_BITS = 1 << 23 };

/* A bound on the length of the exact value's denominator. Reads p, q, b. */
slong tc_psi_exact_bits(const tc_case *at);

/* Reads p, q, b, l. TC_LIMIT past TC_MAX_EXACT_BITS. */
tc_status tc_psi_exact(fmpq_t value, tc_psi_form form, const tc_case *at, tc_context *context);

#endif
