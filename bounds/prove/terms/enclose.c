#include "bounds/prove/terms/enclose.h"

#include "bounds/prove/terms/special.h"

void tc_enclose_over(tc_terms *terms, const tc_box *box, slong precision)
{
    terms->evaluation++;
    terms->box = *box;
    terms->precision = precision;
}

static bool avoids_zero(const tc_term *a)
{
    return !(tc_interval_signs(&a->range) & TC_ZERO);
}

static void enclose_leaf(const tc_terms *terms, tc_term *a)
{
    const tc_range *range = &terms->box.ranges[a->variable];
    if (a->kind == TC_TERM_NUMBER) {
        tc_interval_set_rationals(&a->range, a->number, a->number, terms->precision);
    } else if (a->kind == TC_TERM_VARIABLE) {
        tc_interval_set_rationals(&a->range, range->ends[0]->number, range->ends[1]->number,
                                  terms->precision);
    } else if (a->kind == TC_TERM_PI) {
        arb_t pi;
        arb_init(pi);
        arb_const_pi(pi, terms->precision);
        tc_interval_set_ball(&a->range, pi, terms->precision);
        arb_clear(pi);
    } else {
        tc_interval_set_line(&a->range);
        a->smooth = false;
    }
}

/* The functions of |u|. */
static void enclose_of_magnitude(tc_term *a, slong precision)
{
    const tc_term *u = a->operands[0], *v = a->operands[1];
    tc_interval_set(&a->range, &u->range);
    tc_interval_abs(&a->range);
    if (a->kind == TC_TERM_ABS)
        return;
    a->smooth &= avoids_zero(u);
    if (a->kind == TC_TERM_ROOT) {
        tc_interval_root(&a->range, fmpz_get_ui(fmpq_denref(v->number)), precision);
        tc_interval_power(&a->range, fmpz_get_si(fmpq_numref(v->number)), precision);
        return;
    }
    bool vanishes = arf_is_zero(a->range.upper);
    tc_interval_log(&a->range, precision);
    if (a->kind == TC_TERM_LOG)
        return;
    if (vanishes)
        arf_zero(a->range.upper);
    tc_interval logarithm;
    tc_interval_init(&logarithm);
    tc_interval_set(&logarithm, &a->range);
    tc_interval_multiply(&a->range, &logarithm, &v->range, precision);
    tc_interval_exp(&a->range, precision);
    tc_interval_clear(&logarithm);
}

static void enclose_operation(tc_terms *terms, tc_term *a)
{
    tc_interval *x = &a->range;
    const tc_term *u = a->operands[0], *v = a->operands[1], *w = a->operands[2];
    switch (a->kind) {
    case TC_TERM_ADD:
        tc_interval_add(x, &u->range, &v->range, terms->precision);
        break;
    case TC_TERM_MULTIPLY:
        tc_interval_multiply(x, &u->range, &v->range, terms->precision);
        break;
    case TC_TERM_POWER:
        tc_interval_set(x, &u->range);
        tc_interval_power(x, tc_term_parameter(a, 1), terms->precision);
        a->smooth &= tc_term_parameter(a, 1) > 0 || avoids_zero(u);
        break;
    case TC_TERM_EXP:
        tc_interval_set(x, &u->range);
        tc_interval_exp(x, terms->precision);
        break;
    case TC_TERM_MAX:
        tc_interval_max(x, &u->range, &v->range);
        break;
    case TC_TERM_BRANCH:
        tc_interval_hull(x, arf_sgn(u->range.upper) < 0 ? &w->range : &v->range,
                         arf_sgn(u->range.lower) > 0 ? &v->range : &w->range);
        break;
    default:
        if (TC_KINDS_SPECIAL >> a->kind & 1)
            tc_enclose_special(terms, a);
        else
            enclose_of_magnitude(a, terms->precision);
    }
}

/* What an interval cannot say: that an end at 0 is not attained. */
static bool never_zero(const tc_terms *terms, const tc_term *a)
{
    const tc_term *u = a->operands[0], *v = a->operands[1];
    const tc_range *range = &terms->box.ranges[a->variable];
    switch (a->kind) {
    case TC_TERM_VARIABLE:
        return (range->open[0] && tc_term_equals(range->ends[0], 0)) ||
               (range->open[1] && tc_term_equals(range->ends[1], 0));
    case TC_TERM_ADD:
        return !(u->signs & v->signs & TC_ZERO) &&
               ((u->signs | v->signs) & TC_NONZERO) != TC_NONZERO;
    case TC_TERM_MULTIPLY:
        return !((u->signs | v->signs) & TC_ZERO);
    case TC_TERM_POWER:
    case TC_TERM_ROOT:
    case TC_TERM_REAL_POWER:
        return !(u->signs & TC_ZERO) || v->signs == TC_NEGATIVE;
    case TC_TERM_ABS:
        return !(u->signs & TC_ZERO);
    default:
        return a->kind == TC_TERM_EXP;
    }
}

const tc_term *tc_enclose(tc_terms *terms, tc_term *a)
{
    if (a->evaluation == terms->evaluation)
        return a;
    a->evaluation = terms->evaluation;
    a->smooth = true;
    for (int i = 0; i < 4 && a->operands[i]; i++)
        a->smooth &= tc_enclose(terms, a->operands[i])->smooth;
    if (a->operands[0])
        enclose_operation(terms, a);
    else
        enclose_leaf(terms, a);

    /* These come from a term that is defined nowhere in the box. */
    const tc_interval *x = &a->range;
    if (arf_is_nan(x->lower) || arf_is_nan(x->upper) || arf_is_pos_inf(x->lower) ||
        arf_is_neg_inf(x->upper) || arf_cmp(x->lower, x->upper) > 0) {
        tc_interval_set_line(&a->range);
        a->smooth = false;
    }
    a->signs = tc_interval_signs(x);
    if (a->signs != TC_ZERO && a->signs & TC_ZERO && never_zero(terms, a))
        a->signs &= TC_NONZERO;
    int64_t limbs = 1 + terms->precision / 256;
    terms->work += TC_KINDS_RATIONAL >> a->kind & 1 ? 2 * limbs : 12 * limbs * limbs;
    return a;
}
