#include "bounds/prove/terms/calculus.h"

#include "core/runtime/memory.h"

/* Past this many summands, Ψ is only evaluated. */
enum { LONGEST_PSI_FORMULA = 1000 };

void tc_term_list_push(tc_term_list *list, tc_terms *terms, tc_term *item)
{
    if (tc_reserve(&list->items, &list->capacity, list->count + 1, sizeof(tc_term *),
                   terms->context) == TC_OK)
        list->items[list->count++] = item;
    else
        terms->spoilt = true;
}

static bool first_visit(tc_terms *terms, tc_term *a)
{
    bool first = a->visit != terms->visit;
    a->visit = terms->visit;
    terms->work++;
    return first;
}

static void collect(tc_term_list *list, tc_terms *terms, tc_term *a, unsigned wanted,
                    unsigned opened)
{
    if (!(a->kinds & wanted) || !first_visit(terms, a))
        return;
    for (int i = 0; i < 4 && a->operands[i] && opened >> a->kind & 1; i++)
        collect(list, terms, a->operands[i], wanted, opened);
    a->position = list->count;
    if (wanted >> a->kind & 1)
        tc_term_list_push(list, terms, a);
}

void tc_term_parts(tc_term_list *list, tc_terms *terms, tc_term *a, unsigned wanted,
                   unsigned opened)
{
    terms->visit++;
    collect(list, terms, a, wanted, opened);
}

tc_term *tc_term_innermost(tc_term *a, unsigned kinds)
{
    for (int i = 0; i < 4 && a->operands[i]; i++)
        if (a->operands[i]->kinds & kinds)
            return tc_term_innermost(a->operands[i], kinds);
    return a->kinds & kinds ? a : NULL;
}

static tc_term *replace(tc_terms *terms, tc_term *a, tc_term *from, tc_term *to)
{
    if (a == from)
        return to;
    if (a->height <= from->height || (from->variables & ~a->variables) || (from->kinds & ~a->kinds))
        return a;
    if (first_visit(terms, a)) {
        tc_term *operands[4] = {0};
        for (int i = 0; i < 4 && a->operands[i]; i++)
            operands[i] = replace(terms, a->operands[i], from, to);
        bool same = memcmp(operands, a->operands, sizeof operands) == 0;
        a->image = same ? a : tc_term_build(terms, a->kind, operands);
    }
    return a->image;
}

tc_term *tc_term_replace(tc_terms *terms, tc_term *a, tc_term *from, tc_term *to)
{
    terms->visit++;
    return replace(terms, a, from, to);
}

tc_term *tc_term_substitute(tc_terms *terms, tc_term *a, int variable, tc_term *value)
{
    if (!tc_term_depends(a, variable))
        return a;
    return tc_term_replace(terms, a, tc_term_variable(terms, variable), value);
}

/* C(n,w) r^w times `rest` */
static tc_term *binomial_term(tc_terms *terms, slong n, slong w, tc_term *r, tc_term *rest)
{
    fmpq_t count;
    fmpq_init(count);
    fmpz_bin_uiui(fmpq_numref(count), (ulong)n, (ulong)w);
    tc_term *weight = tc_term_number(terms, count);
    fmpq_clear(count);
    return tc_term_multiply(terms, weight,
                            tc_term_multiply(terms, tc_term_power(terms, r, w), rest));
}

/* (1 - r)^n - p^n */
static tc_term *power_gap(tc_terms *terms, tc_term *r, tc_term *p, slong n)
{
    return tc_term_subtract(terms, tc_term_power(terms, tc_term_complement(terms, r), n),
                            tc_term_power(terms, p, n));
}

tc_term *tc_term_psi_formula(tc_terms *terms, const tc_term *psi)
{
    slong b = tc_term_parameter(psi, 2), k = tc_term_parameter(psi, 3);
    if (k > LONGEST_PSI_FORMULA)
        return &terms->unknown;
    tc_term *p = psi->operands[0], *s = tc_term_complement(terms, psi->operands[1]);
    tc_term *r = tc_term_subtract(terms, psi->operands[1], p);
    tc_term_series sum = {.kind = TC_TERM_ADD};
    for (slong w = 0; w < k; w++) {
        tc_term *both_sides =
            tc_term_subtract(terms, power_gap(terms, r, p, b - w), tc_term_power(terms, s, b - w));
        tc_term_series_push(&sum, terms, binomial_term(terms, b, w, r, both_sides));
    }
    return tc_term_series_total(&sum, terms);
}

tc_term *tc_term_one_sided(tc_terms *terms, tc_term *p, slong b)
{
    return tc_term_add(terms, tc_term_power(terms, p, b),
                       tc_term_power(terms, tc_term_complement(terms, p), b));
}

/* The slope of Ψ in p, for r = q - p and s = 1 - q. With p and s exchanged, its slope in s. */
static tc_term *psi_slope(tc_terms *terms, tc_term *p, tc_term *r, tc_term *s, slong b, slong k)
{
    if (k > LONGEST_PSI_FORMULA)
        return &terms->unknown;
    tc_term_series sum = {.kind = TC_TERM_ADD};
    for (slong w = 0; w < k; w++) {
        tc_term *rest =
            w == k - 1 ? power_gap(terms, r, p, b - k) : tc_term_power(terms, s, b - 1 - w);
        tc_term_series_push(&sum, terms, binomial_term(terms, b - 1, w, r, rest));
    }
    return tc_term_times(terms, b, tc_term_series_total(&sum, terms));
}

static tc_term *psi_derivative(tc_terms *terms, const tc_term *psi, tc_term *dp, tc_term *dq)
{
    slong b = tc_term_parameter(psi, 2), k = tc_term_parameter(psi, 3);
    tc_term *p = psi->operands[0], *s = tc_term_complement(terms, psi->operands[1]);
    tc_term *r = tc_term_subtract(terms, psi->operands[1], p);
    return tc_term_subtract(terms, tc_term_multiply(terms, dp, psi_slope(terms, p, r, s, b, k)),
                            tc_term_multiply(terms, dq, psi_slope(terms, s, r, p, b, k)));
}

/* The chain rule for a = f(u, v), given the derivatives of u and v. */
static tc_term *chain_rule(tc_terms *terms, tc_term *a, tc_term *du, tc_term *dv)
{
    tc_term *u = a->operands[0], *v = a->operands[1];
    switch (a->kind) {
    case TC_TERM_ADD:
        return tc_term_add(terms, du, dv);
    case TC_TERM_MULTIPLY:
        return tc_term_add(terms, tc_term_multiply(terms, du, v), tc_term_multiply(terms, u, dv));
    case TC_TERM_POWER:
        return tc_term_multiply(terms, tc_term_multiply(terms, v, du),
                                tc_term_power(terms, u, tc_term_parameter(a, 1) - 1));
    case TC_TERM_ROOT:
    case TC_TERM_REAL_POWER: {
        tc_term *from_base = tc_term_divide(terms, tc_term_multiply(terms, v, du), u);
        tc_term *from_exponent = tc_term_multiply(terms, dv, tc_term_log(terms, u));
        return tc_term_multiply(terms, a, tc_term_add(terms, from_base, from_exponent));
    }
    case TC_TERM_EXP:
        return tc_term_multiply(terms, du, a);
    case TC_TERM_LOG:
        return tc_term_divide(terms, du, u);
    case TC_TERM_ABS:
        return tc_term_intern(terms, TC_TERM_BRANCH,
                              (tc_term *[4]){u, du, tc_term_negate(terms, du)});
    case TC_TERM_MAX:
        return tc_term_intern(terms, TC_TERM_BRANCH,
                              (tc_term *[4]){tc_term_subtract(terms, u, v), du, dv});
    case TC_TERM_PSI:
        return psi_derivative(terms, a, du, dv);
    default:
        return &terms->unknown;
    }
}

static tc_term *differentiate(tc_terms *terms, tc_term *a, int variable)
{
    if (a->kind == TC_TERM_UNKNOWN)
        return a;
    if (!tc_term_depends(a, variable) || a->kind == TC_TERM_VARIABLE)
        return tc_term_integer(terms, tc_term_depends(a, variable));
    if (first_visit(terms, a)) {
        tc_term *du = differentiate(terms, a->operands[0], variable);
        tc_term *dv = a->operands[1] ? differentiate(terms, a->operands[1], variable) : du;
        a->image = chain_rule(terms, a, du, dv);
    }
    return a->image;
}

tc_term *tc_term_derivative(tc_terms *terms, tc_term *a, int variable)
{
    terms->visit++;
    return differentiate(terms, a, variable);
}
