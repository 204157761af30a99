#include "bounds/psi/mass.h"

#include <math.h>

#include "bounds/psi/ball.h"
#include "bounds/psi/value.h"
#include "bounds/root.h"

/* Since Ψ(p, q) = Ψ(1 - q, 1 - p), the least p for which R(p) >= q is 1 - R(1 - q). So one equation
 * serves both: its root splits 1 - p into r and s, and the answer is p + r, or s. */

tc_status tc_mass_classify(tc_mass_kind *kind, const tc_case *at, tc_context *context)
{
    int sign;
    TC_TRY(tc_psi_compare(&sign, &(tc_case){at->p, at->p, at->c, at->b, 1}, 48, context));
    *kind = sign <= 0 ? TC_MASS_STAYS : fmpq_is_one(at->c) ? TC_MASS_FILLS : TC_MASS_GROWS;
    return TC_OK;
}

static void split_by_odds(tc_shares *shares, const fmpq_t p, const arb_t odds, slong precision)
{
    fmpq_t rest;
    fmpq_init(rest);
    tc_one_minus(rest, p);
    arb_set_fmpq(shares->p, p, precision);
    arb_set_fmpq(shares->s, rest, precision);
    arb_add_ui(shares->r, odds, 1, precision);
    arb_div(shares->s, shares->s, shares->r, precision);
    arb_mul(shares->r, shares->s, odds, precision);
    fmpq_clear(rest);
}

static void evaluate(arb_t value, arb_t slope, arb_t level, const arb_t odds, const void *data,
                     slong precision)
{
    const tc_case *at = data;
    tc_psi_form form = tc_form_for_level(at->c);
    tc_shares shares;
    tc_shares_init(&shares);
    split_by_odds(&shares, at->p, odds, precision);
    tc_psi_of_shares(value, form, &shares, at->b, at->l, precision);
    tc_psi_of_shares(slope, TC_PSI_FALL, &shares, at->b, at->l, precision / 2 + 32);

    /* z dq/dz = r / (1 + z) */
    arb_mul(slope, slope, shares.r, precision);
    arb_add_ui(level, odds, 1, precision);
    arb_div(slope, slope, level, precision);
    if (form == TC_PSI)
        arb_neg(slope, slope);
    tc_level_ball(level, at->c, precision);
    tc_shares_clear(&shares);
}

static tc_status side_of_mass(int *sign, const fmpq_t q, const void *data, slong precision,
                              tc_context *context)
{
    tc_case at = *(const tc_case *)data;
    at.q = q;
    *sign = fmpq_cmp(q, at.p) <= 0 ? 1 : fmpz_cmp(fmpq_numref(q), fmpq_denref(q)) >= 0 ? -1 : 0;
    return *sign ? TC_OK : tc_psi_compare(sign, &at, precision, context);
}

static tc_status side_of_least_p(int *sign, const fmpq_t p, const void *data, slong precision,
                                 tc_context *context)
{
    tc_case at = *(const tc_case *)data;
    at.p = p;
    *sign = 1;
    if (fmpq_cmp(p, at.q) < 0)
        TC_TRY(tc_psi_compare(sign, &at, precision, context));
    *sign = -*sign;
    return TC_OK;
}

/* The mass between the two sets is near k / b, if there is room. */
static tc_odds_equation mass_equation(const tc_case *at)
{
    double b = (double)at->b, k = (double)tc_psi_terms(at->b, at->l);
    double rest = fmax(1 - fmpq_get_d(at->p), 1e-9), r = fmin(k / b, rest);
    return (tc_odds_equation){evaluate, at, at->b + 1, log(r / fmax(rest - r, rest / b)),
                              2 / sqrt(k)};
}

tc_status tc_mass_from_seed(tc_enclosure *root, const tc_case *at, bool least_p, arb_t odds,
                            slong seed_bits, slong digits, tc_context *context)
{
    fmpq_t mirrored;
    tc_shares shares;
    fmpq_init(mirrored);
    tc_shares_init(&shares);
    tc_case forward = *at;
    if (least_p) {
        tc_one_minus(mirrored, at->q);
        forward.p = mirrored;
    }

    slong bits = tc_root_bits(digits);
    tc_odds_equation equation = mass_equation(&forward);
    tc_status status = tc_solve_odds(odds, seed_bits, &equation, bits, context);
    if (status == TC_OK) {
        split_by_odds(&shares, forward.p, odds, bits + 8);
        arb_add(shares.p, shares.p, shares.r, bits + 8);
        status = tc_enclose_root(root, least_p ? shares.s : shares.p,
                                 least_p ? side_of_least_p : side_of_mass, at, digits, context);
    }
    fmpq_clear(mirrored);
    tc_shares_clear(&shares);
    return status;
}

static tc_status enclose(tc_enclosure *root, const tc_case *at, bool least_p, slong digits,
                         tc_context *context)
{
    /* p^b + (1 - p)^b is symmetric, so q stands for 1 - q. */
    const fmpq *known = least_p ? at->q : at->p;
    const fmpq filled = {!least_p, 1};
    tc_mass_kind kind;
    TC_TRY(tc_mass_classify(&kind, &(tc_case){.p = known, .c = at->c, .b = at->b}, context));
    /* R(0) = 0 even at c = 1, but R(p) = 1 for every p > 0. */
    if (least_p && at->b > 1 && fmpq_is_one(at->c))
        kind = TC_MASS_FILLS;
    if (kind != TC_MASS_GROWS) {
        tc_enclosure_set_rational(root, kind == TC_MASS_STAYS ? known : &filled, digits);
        return TC_OK;
    }
    arb_t odds;
    arb_init(odds);
    tc_status status = tc_mass_from_seed(root, at, least_p, odds, 0, digits, context);
    arb_clear(odds);
    return status;
}

tc_status tc_mass(tc_enclosure *mass, const tc_case *at, slong digits, tc_context *context)
{
    return enclose(mass, at, false, digits, context);
}

tc_status tc_least_p(tc_enclosure *p, const tc_case *at, slong digits, tc_context *context)
{
    return enclose(p, at, true, digits, context);
}
