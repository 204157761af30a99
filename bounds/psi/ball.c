#include "bounds/psi/ball.h"

#include "bounds/binomial.h"

/* With T(x) = Σ_{w<k} C(b,w) r^w x^(b-w), Ψ = T(p + s) - T(p) - T(s). */

void tc_shares_init(tc_shares *shares)
{
    arb_init(shares->p);
    arb_init(shares->r);
    arb_init(shares->s);
}

void tc_shares_clear(tc_shares *shares)
{
    arb_clear(shares->p);
    arb_clear(shares->r);
    arb_clear(shares->s);
}

/* Subtracts in integers, so that nothing cancels, and skips the cost of lowest terms. */
void tc_shares_set_rationals(tc_shares *shares, const fmpq_t p, const fmpq_t q, slong precision)
{
    fmpz_t above, below;
    fmpz_init(above);
    fmpz_init(below);
    arb_set_fmpq(shares->p, p, precision);
    fmpz_sub(above, fmpq_denref(q), fmpq_numref(q));
    arb_fmpz_div_fmpz(shares->s, above, fmpq_denref(q), precision);
    fmpz_mul(above, fmpq_numref(q), fmpq_denref(p));
    fmpz_submul(above, fmpq_numref(p), fmpq_denref(q));
    fmpz_mul(below, fmpq_denref(p), fmpq_denref(q));
    arb_fmpz_div_fmpz(shares->r, above, below, precision);
    fmpz_clear(above);
    fmpz_clear(below);
}

/* About log2(a / b), for positive balls. */
static slong bits_above(const arb_t a, const arb_t b)
{
    return arf_abs_bound_lt_2exp_si(arb_midref(a)) - arf_abs_bound_lt_2exp_si(arb_midref(b));
}

/* Allows for a factor between (1 - change)^degree and (1 + change)^degree. Overwrites `change`. */
static void widen(arb_t value, mag_t change, ulong degree)
{
    mag_t size;
    mag_init(size);
    mag_mul_ui(change, change, degree);
    mag_expm1(change, change);
    arb_get_mag(size, value);
    mag_addmul(arb_radref(value), size, change);
    mag_clear(size);
}

/* Raises `largest` to an upper bound of above / |below|. */
static void track_ratio(mag_t largest, const mag_t above, const arb_t below)
{
    if (mag_is_zero(above))
        return;
    mag_t ratio;
    mag_init(ratio);
    arb_get_mag_lower(ratio, below);
    mag_div(ratio, above, ratio);
    mag_max(largest, largest, ratio);
    mag_clear(ratio);
}

/* (m + M)^n - m^n - M^n lies between n m M^(n-1) and n m (m + M)^(n-1), so when m is far below M
 * the first-order term is the whole answer. */
static void psi_to_first_order(arb_t value, const arb_t small, const arb_t r, const arb_t large,
                               ulong b, ulong k, slong precision)
{
    mag_t size, change;
    mag_init(size);
    mag_init(change);
    tc_binomial_head(value, b - 1, k, r, large, precision);
    arb_mul(value, value, small, precision);
    arb_mul_ui(value, value, b, precision);
    arb_get_mag(size, small);
    track_ratio(change, size, large);
    widen(value, change, b);
    mag_clear(size);
    mag_clear(change);
}

/* The differences cancel, and would magnify the shares' radii. So they are taken at the midpoints,
 * and the radii enter through the degree of Ψ, none of whose coefficients is negative. */
static void psi_by_differences(arb_t value, const tc_shares *shares, ulong b, ulong k,
                               slong precision)
{
    tc_shares middle;
    arb_t part;
    mag_t change;
    tc_shares_init(&middle);
    arb_init(part);
    mag_init(change);
    arb_get_mid_arb(middle.p, shares->p);
    arb_get_mid_arb(middle.r, shares->r);
    arb_get_mid_arb(middle.s, shares->s);

    arb_add(part, middle.p, middle.s, precision);
    tc_binomial_head(value, b, k, middle.r, part, precision);
    tc_binomial_head(part, b, k, middle.r, middle.p, precision);
    arb_sub(value, value, part, precision);
    tc_binomial_head(part, b, k, middle.r, middle.s, precision);
    arb_sub(value, value, part, precision);

    track_ratio(change, arb_radref(shares->p), middle.p);
    track_ratio(change, arb_radref(shares->r), middle.r);
    track_ratio(change, arb_radref(shares->s), middle.s);
    widen(value, change, b);
    tc_shares_clear(&middle);
    arb_clear(part);
    mag_clear(change);
}

static void psi(arb_t value, const tc_shares *shares, ulong b, ulong k, slong precision)
{
    if (k == 0 || arb_is_zero(shares->p) || arb_is_zero(shares->s)) {
        arb_zero(value);
        return;
    }
    slong gap = bits_above(shares->p, shares->s);
    if (gap > precision)
        psi_to_first_order(value, shares->s, shares->r, shares->p, b, k, precision);
    else if (-gap > precision)
        psi_to_first_order(value, shares->p, shares->r, shares->s, b, k, precision);
    else
        psi_by_differences(value, shares, b, k, precision + FLINT_ABS(gap));
}

static void complement(arb_t value, const tc_shares *shares, ulong b, ulong k, slong precision)
{
    if (k == 0 || arb_is_zero(shares->p) || arb_is_zero(shares->s)) {
        arb_one(value);
        return;
    }
    arb_t part;
    arb_init(part);
    arb_add(part, shares->p, shares->s, precision);
    tc_binomial_tail(value, b, k, shares->r, part, precision);
    tc_binomial_head(part, b, k, shares->r, shares->p, precision);
    arb_add(value, value, part, precision);
    tc_binomial_head(part, b, k, shares->r, shares->s, precision);
    arb_add(value, value, part, precision);
    arb_clear(part);
}

/* (p + s)^n - s^n */
static void power_gain(arb_t value, const arb_t p, const arb_t s, ulong n, slong precision)
{
    arb_t power;
    arb_init(power);
    arb_pow_ui(power, s, n, precision);
    if (arb_is_zero(s) || bits_above(s, p) < 6) {
        arb_add(value, p, s, precision);
        arb_pow_ui(value, value, n, precision);
        arb_sub(value, value, power, precision);
    } else {
        arb_div(value, p, s, precision);
        arb_log1p(value, value, precision);
        arb_mul_ui(value, value, n, precision);
        arb_expm1(value, value, precision);
        arb_mul(value, value, power, precision);
    }
    arb_clear(power);
}

/* -∂Ψ/∂q. With p and s swapped it is ∂Ψ/∂p. */
static void fall(arb_t value, const arb_t p, const arb_t r, const arb_t s, ulong b, ulong k,
                 slong precision)
{
    if (k == 0 || arb_is_zero(p)) {
        arb_zero(value);
        return;
    }
    arb_t part;
    arb_init(part);
    power_gain(value, p, s, b - k, precision);
    arb_pow_ui(part, r, k - 1, precision);
    arb_mul(value, value, part, precision);
    tc_binomial_coefficient(part, b - 1, k - 1, precision);
    arb_mul(value, value, part, precision);
    tc_binomial_head(part, b - 1, k - 1, r, p, precision);
    arb_add(value, value, part, precision);
    arb_mul_ui(value, value, b, precision);
    arb_clear(part);
}

void tc_psi_of_shares(arb_t value, tc_psi_form form, const tc_shares *shares, ulong b, ulong l,
                      slong precision)
{
    ulong k = tc_psi_terms(b, l);
    if (form == TC_PSI)
        psi(value, shares, b, k, precision);
    else if (form == TC_PSI_COMPLEMENT)
        complement(value, shares, b, k, precision);
    else if (form == TC_PSI_FALL)
        fall(value, shares->p, shares->r, shares->s, b, k, precision);
    else
        fall(value, shares->s, shares->r, shares->p, b, k, precision);
}

void tc_psi_ball(arb_t value, tc_psi_form form, const tc_case *at, slong precision)
{
    precision += tc_psi_guard_bits(at->b);
    tc_shares shares;
    tc_shares_init(&shares);
    tc_shares_set_rationals(&shares, at->p, at->q, precision);
    tc_psi_of_shares(value, form, &shares, at->b, at->l, precision);
    tc_shares_clear(&shares);
}
