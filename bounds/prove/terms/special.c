#include "bounds/prove/terms/special.h"

#include "bounds/psi/ball.h"
#include "bounds/psi/critical.h"
#include "bounds/psi/exact.h"
#include "bounds/psi/mass.h"

enum { LOWER, UPPER };

/* The part of an argument's range that lies in [0, 1]; exact for a number or a variable. */
static void unit_bounds(fmpq bounds[2], const tc_terms *terms, const tc_term *a)
{
    bool exact = tc_term_is_number(a) || a->kind == TC_TERM_VARIABLE;
    if (!exact && !tc_interval_get_rationals(bounds, bounds + 1, &a->range, terms->precision)) {
        fmpq_zero(bounds);
        fmpq_one(bounds + 1);
    }
    for (int side = 0; side < 2; side++) {
        const tc_term *end = tc_term_is_number(a) ? a : terms->box.ranges[a->variable].ends[side];
        if (exact)
            fmpq_set(bounds + side, end->number);
        if (fmpq_sgn(bounds + side) < 0)
            fmpq_zero(bounds + side);
        if (fmpq_cmp_ui(bounds + side, 1) > 0)
            fmpq_one(bounds + side);
    }
}

static void tighten(tc_interval *range, int side, const tc_interval *found)
{
    if (side == LOWER)
        arf_max(range->lower, range->lower, found->lower);
    else
        arf_min(range->upper, range->upper, found->upper);
}

/* Over a box that meets the diagonal, Ψ(p, q) <= Ψ(t, t) = 1 - t^b - (1 - t)^b for some t between
 * the least q and the greatest p. */
static void diagonal_bound(arb_t bound, const tc_case *corner, slong precision)
{
    arb_t power;
    arb_init(power);
    arb_set_fmpq(power, corner->p, precision);
    arb_sub_ui(power, power, 1, precision);
    arb_neg(power, power);
    arb_pow_ui(power, power, corner->b, precision);
    arb_set_fmpq(bound, corner->q, precision);
    arb_pow_ui(bound, bound, corner->b, precision);
    arb_add(bound, bound, power, precision);
    arb_sub_ui(bound, bound, 1, precision);
    arb_neg(bound, bound);
    arb_clear(power);
}

static void psi_at(tc_interval *value, tc_terms *terms, const tc_case *corner)
{
    arb_t ball;
    arb_init(ball);
    if (fmpq_cmp(corner->p, corner->q) <= 0)
        tc_psi_ball(ball, TC_PSI, corner, terms->precision);
    else
        diagonal_bound(ball, corner, terms->precision);
    tc_interval_set_ball(value, ball, terms->precision);
    arb_clear(ball);
    terms->work += 50 + 5 * (int64_t)FLINT_MIN(corner->l, 10000);
}

/* A root that is not found, or whose decimal exponent is enormous, tells nothing. */
static void root_at(tc_interval *value, tc_terms *terms, tc_term_kind kind, const tc_case *corner)
{
    tc_enclosure root;
    tc_enclosure_init(&root);
    slong digits = terms->precision / 8;
    bool found = kind == TC_TERM_MASS
                     ? tc_mass(&root, corner, digits, terms->context) == TC_OK
                     : tc_critical_exists(corner->b, corner->c) &&
                           tc_critical(&root, corner, digits, terms->context) == TC_OK;
    tc_interval_set_line(value);
    if (found && FLINT_ABS(root.lower.exponent) < 10 * TC_MAX_NUMBER_DIGITS) {
        fmpq *ends = _fmpq_vec_init(2);
        tc_decimal_get_rational(ends, &root.lower);
        tc_decimal_get_rational(ends + 1, &root.upper);
        tc_interval_set_rationals(value, ends, ends + 1, terms->precision);
        _fmpq_vec_clear(ends, 2);
    }
    tc_enclosure_clear(&root);
    terms->work += (300 + 20 * (int64_t)FLINT_MIN(corner->l, 10000)) * (1 + digits / 32);
}

/* Ψ rises in p and falls in q; R rises in p and c; the critical mass falls in c. */
static tc_case extreme_corner(const tc_term *a, int side, const fmpq *first, const fmpq *second)
{
    if (a->kind == TC_TERM_CRITICAL)
        return (tc_case){.c = first + !side, .b = (ulong)tc_term_parameter(a, 1), .l = 1};
    return (tc_case){.p = first + side,
                     .q = second + !side,
                     .c = second + side,
                     .b = (ulong)tc_term_parameter(a, 2),
                     .l = (ulong)tc_term_parameter(a, 3)};
}

static bool inside_triangle(const tc_interval *p, const tc_interval *q)
{
    return arf_sgn(p->lower) >= 0 && arf_cmp(p->upper, q->lower) <= 0 &&
           arf_cmp_si(q->upper, 1) <= 0;
}

void tc_enclose_special(tc_terms *terms, tc_term *a)
{
    fmpq *first = _fmpq_vec_init(4), *second = first + 2;
    unit_bounds(first, terms, a->operands[0]);
    unit_bounds(second, terms, a->operands[a->kind != TC_TERM_CRITICAL]);
    bool point = fmpq_equal(first, first + 1) && fmpq_equal(second, second + 1);
    arf_zero(a->range.lower);
    arf_set_si_2exp_si(a->range.upper, 1, a->kind == TC_TERM_CRITICAL ? -1 : 0);

    tc_interval value;
    tc_interval_init(&value);
    for (int side = LOWER; side <= UPPER; side++) {
        tc_case corner = extreme_corner(a, side, first, second);
        if ((side == LOWER || !point) && a->kind == TC_TERM_PSI)
            psi_at(&value, terms, &corner);
        else if (side == LOWER || !point)
            root_at(&value, terms, a->kind, &corner);
        tighten(&a->range, side, &value);
    }
    tc_interval_clear(&value);
    _fmpq_vec_clear(first, 4);
    a->smooth &= a->kind == TC_TERM_PSI
                     ? inside_triangle(&a->operands[0]->range, &a->operands[1]->range)
                     : !a->variables;
}

tc_term *tc_term_psi_value(tc_terms *terms, tc_term *psi)
{
    const tc_term *p = psi->operands[0], *q = psi->operands[1];
    tc_case at = {.p = p->number,
                  .q = q->number,
                  .b = (ulong)tc_term_parameter(psi, 2),
                  .l = (ulong)tc_term_parameter(psi, 3)};
    if (!tc_term_is_number(p) || !tc_term_is_number(q) || fmpq_sgn(at.p) < 0 ||
        fmpq_cmp(at.p, at.q) > 0 || fmpq_cmp_ui(at.q, 1) > 0 ||
        tc_psi_exact_bits(&at) > TC_TERM_NUMBER_BITS / 4)
        return psi;
    fmpq_t value;
    fmpq_init(value);
    terms->work += 50 + tc_psi_exact_bits(&at) / 2;
    if (tc_psi_exact(value, TC_PSI, &at, terms->context) == TC_OK)
        psi = tc_term_number(terms, value);
    fmpq_clear(value);
    return psi;
}
