/* The arguments of Ψ(p, q; b, l) and R(p, l; b, c). docs/bounds.md has the definitions. */
#ifndef TC_BOUNDS_PSI_CASE_H
#define TC_BOUNDS_PSI_CASE_H

#include <stdbool.h>

#include "core/numbers/flint.h"

enum { TC_MAX_B = 1000000 };

/* Each function says which fields it reads. The caller sees to it that those are in the domain:
 * 0 <= p <= q <= 1, 0 <= c <= 1, 1 <= b <= TC_MAX_B and l >= 1. The rationals are borrowed. */
typedef struct {
    const fmpq *p, *q, *c;
    ulong b, l;
} tc_case;

/* What can be evaluated at (p, q, b, l). Each is a polynomial with no negative coefficient in p,
 * r = q - p and s = 1 - q, so none is negative. */
typedef enum {
    TC_PSI,
    TC_PSI_COMPLEMENT, /* 1 - Ψ */
    TC_PSI_RISE,       /* ∂Ψ/∂p */
    TC_PSI_FALL        /* -∂Ψ/∂q */
} tc_psi_form;

/* k, the number of terms: Ψ is constant in l from l = b - 1. */
static inline ulong tc_psi_terms(ulong b, ulong l)
{
    return l < b ? l : b - 1;
}

/* Reads p, q, b. */
static inline bool tc_psi_vanishes(const tc_case *at)
{
    return at->b == 1 || fmpq_is_zero(at->p) || fmpq_is_one(at->q);
}

/* result = 1 - value */
static inline void tc_one_minus(fmpq_t result, const fmpq_t value)
{
    fmpz_sub(fmpq_numref(result), fmpq_denref(value), fmpq_numref(value));
    fmpz_set(fmpq_denref(result), fmpq_denref(value));
}

#endif
