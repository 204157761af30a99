#include "bounds/psi/critical.h"

#include <math.h>

#include "bounds/psi/ball.h"
#include "bounds/psi/value.h"
#include "bounds/root.h"

/* The sign of c - 2^(1-b). */
static int compare_with_least_level(ulong b, const fmpq_t c)
{
    if (fmpq_is_zero(c) || b > fmpz_bits(fmpq_denref(c)))
        return fmpq_is_zero(c) ? -1 : 1;
    fmpz_t scaled;
    fmpz_init(scaled);
    fmpz_mul_2exp(scaled, fmpq_numref(c), b - 1);
    int order = fmpz_cmp(scaled, fmpq_denref(c));
    fmpz_clear(scaled);
    return order;
}

bool tc_critical_exists(ulong b, const fmpq_t c)
{
    return b >= 2 && compare_with_least_level(b, c) >= 0;
}

/* The odds are p / (1/2 - p). Sets the shares of (p, p), and `half_gap` to 1/2 - p. */
static void split_by_odds(tc_shares *shares, arb_t half_gap, const arb_t odds, slong precision)
{
    arb_add_ui(half_gap, odds, 1, precision);
    arb_inv(half_gap, half_gap, precision);
    arb_mul_2exp_si(half_gap, half_gap, -1);
    arb_mul(shares->p, half_gap, odds, precision);
    arb_zero(shares->r);
    arb_set_d(shares->s, 0.5);
    arb_add(shares->s, shares->s, half_gap, precision);
}

static void evaluate(arb_t value, arb_t slope, arb_t level, const arb_t odds, const void *data,
                     slong precision)
{
    const tc_case *at = data;
    tc_psi_form form = tc_form_for_level(at->c);
    tc_shares shares;
    tc_shares_init(&shares);
    split_by_odds(&shares, level, odds, precision);
    tc_psi_of_shares(value, form, &shares, at->b, 1, precision);

    /* dΨ/dp = b (s^(b-1) - p^(b-1)), and z dp/dz = 2 p (1/2 - p) */
    arb_pow_ui(slope, shares.s, at->b - 1, precision);
    arb_pow_ui(shares.r, shares.p, at->b - 1, precision);
    arb_sub(slope, slope, shares.r, precision);
    arb_mul(slope, slope, shares.p, precision);
    arb_mul(slope, slope, level, precision);
    arb_mul_si(slope, slope, (form == TC_PSI ? 2 : -2) * (slong)at->b, precision);
    tc_level_ball(level, at->c, precision);
    tc_shares_clear(&shares);
}

static tc_status side(int *sign, const fmpq_t p, const void *data, slong precision,
                      tc_context *context)
{
    const tc_case *at = data;
    *sign = 1;
    if (fmpq_cmp(p, &(fmpq){1, 2}) < 0)
        TC_TRY(tc_psi_compare(sign, &(tc_case){p, p, at->c, at->b, 1}, precision, context));
    *sign = -*sign;
    return TC_OK;
}

/* From (1 - p)^b = c, which is exact to double precision for all but small b. */
static double guess_log_odds(const tc_case *at)
{
    double c = fmin(fmax(fmpq_get_d(at->c), 1e-300), 1 - 1e-15);
    double p = fmin(-expm1(log(c) / (double)at->b), 0.49);
    return log(p / (0.5 - p));
}

tc_status tc_critical(tc_enclosure *mass, const tc_case *at, slong digits, tc_context *context)
{
    if (!tc_critical_exists(at->b, at->c))
        return tc_fail(context, TC_BAD_INPUT, TC_NO_CRITICAL_MASS);
    if (fmpq_is_one(at->c) || compare_with_least_level(at->b, at->c) == 0) {
        tc_enclosure_set_rational(mass, fmpq_is_one(at->c) ? &(fmpq){0, 1} : &(fmpq){1, 2}, digits);
        return TC_OK;
    }
    arb_t odds, half_gap;
    tc_shares shares;
    arb_init(odds);
    arb_init(half_gap);
    tc_shares_init(&shares);

    slong bits = tc_root_bits(digits);
    tc_odds_equation equation = {evaluate, at, at->b + 1, guess_log_odds(at), 1};
    tc_status status = tc_solve_odds(odds, 0, &equation, bits, context);
    if (status == TC_OK) {
        split_by_odds(&shares, half_gap, odds, bits + 8);
        status = tc_enclose_root(mass, shares.p, side, at, digits, context);
    }
    arb_clear(odds);
    arb_clear(half_gap);
    tc_shares_clear(&shares);
    return status;
}
