/* Ψ, its complement and its slopes in ball arithmetic. Results are narrow relative to their own
 * size, however small that is, and cost little more when one share dwarfs another. */
#ifndef TC_BOUNDS_PSI_BALL_H
#define TC_BOUNDS_PSI_BALL_H

#include "bounds/psi/case.h"

/* The three masses p, r = q - p and s = 1 - q. Each is positive or exactly 0, and has a relative
 * radius far below 1 / b. Ψ itself is homogeneous, and does not need them to sum to 1. For a wide
 * box, evaluate at its corners and use monotonicity. */
typedef struct {
    arb_t p, r, s;
} tc_shares;

void tc_shares_init(tc_shares *shares);
void tc_shares_clear(tc_shares *shares);
void tc_shares_set_rationals(tc_shares *shares, const fmpq_t p, const fmpq_t q, slong precision);

/* The relative error is about b 2^-precision. */
void tc_psi_of_shares(arb_t value, tc_psi_form form, const tc_shares *shares, ulong b, ulong l,
                      slong precision);

/* Reads p, q, b, l. The relative error is about 2^-precision. */
void tc_psi_ball(arb_t value, tc_psi_form form, const tc_case *at, slong precision);

/* What an evaluation loses to rounding, in bits. */
static inline slong tc_psi_guard_bits(ulong b)
{
    return (slong)FLINT_BIT_COUNT(b) + 8;
}

#endif
