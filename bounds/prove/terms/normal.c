#include "bounds/prove/terms/normal.h"

#include "bounds/prove/terms/special.h"

#include <flint/fmpq_mpoly_factor.h>
#include <stdlib.h>

enum { LARGEST_TRIAL_DIVISOR = 1000, MOST_PASSES = 4 };

static tc_term *expand(tc_terms *terms, tc_term *a);

/* A function that turns products into sums or products: log |a| if `exponent` is NULL, and
 * otherwise |a|^exponent. */
typedef struct {
    tc_terms *terms;
    tc_term *exponent;
    tc_term_series result;
} distribution;

/* |base|^c as a whole power times a root below 1, so that sqrt(x)^3 and x sqrt(x) agree. */
static tc_term *reduced_root(tc_terms *terms, tc_term *base, tc_term *exponent)
{
    tc_term *root = tc_term_abs_power(terms, base, exponent);
    if ((TC_KIND(EXP) | TC_KIND(ROOT) | TC_KIND(ABS)) >> base->kind & 1)
        return expand(terms, root);
    if (root->kind != TC_TERM_ROOT)
        return root;
    slong numerator = fmpz_get_si(fmpq_numref(exponent->number));
    slong denominator = fmpz_get_si(fmpq_denref(exponent->number));
    slong rest = (numerator % denominator + denominator) % denominator;
    return tc_term_multiply(
        terms, tc_term_power(terms, tc_term_abs(terms, base), (numerator - rest) / denominator),
        tc_term_abs_power(terms, base, tc_term_fraction(terms, rest, (ulong)denominator)));
}

static void distribute_over_power(distribution *self, tc_term *base, slong power)
{
    tc_terms *terms = self->terms;
    tc_term *item;
    if (self->exponent) {
        item = reduced_root(terms, base, tc_term_times(terms, power, self->exponent));
    } else {
        item = tc_term_log(terms, base);
        if (base->kind == TC_TERM_ROOT || base->kind == TC_TERM_ABS)
            item = expand(terms, item);
        item = tc_term_times(terms, power, item);
    }
    tc_term_series_push(&self->result, terms, item);
}

static void distribute_over_integer(distribution *self, const fmpz_t integer, slong power)
{
    fmpq_t rest;
    fmpz_t divisor;
    fmpq_init(rest);
    fmpz_init(divisor);
    fmpz_abs(fmpq_numref(rest), integer);
    for (slong d = 2; d <= LARGEST_TRIAL_DIVISOR && fmpz_cmp_si(fmpq_numref(rest), d * d) >= 0;
         d++) {
        fmpz_set_si(divisor, d);
        slong times = fmpz_remove(fmpq_numref(rest), fmpq_numref(rest), divisor);
        self->terms->work += 1 + (int64_t)fmpz_size(integer) / 8;
        if (times)
            distribute_over_power(self, tc_term_integer(self->terms, d), power * times);
    }
    distribute_over_power(self, tc_term_number(self->terms, rest), power);
    fmpq_clear(rest);
    fmpz_clear(divisor);
}

static tc_term *distribute(tc_terms *terms, tc_term *a, tc_term *exponent)
{
    const tc_factors *factors = tc_term_factors(terms, a);
    if (!factors)
        return &terms->unknown;
    distribution self = {terms, exponent, {.kind = exponent ? TC_TERM_MULTIPLY : TC_TERM_ADD}};
    distribute_over_integer(&self, fmpq_numref(factors->scale->number), 1);
    distribute_over_integer(&self, fmpq_denref(factors->scale->number), -1);
    for (slong i = 0; i < factors->count; i++)
        distribute_over_power(&self, factors->items[i].base, factors->items[i].exponent);
    return tc_term_series_total(&self.result, terms);
}

static void push_exponentials(tc_term_series *product, const tc_fraction *fraction,
                              const fmpq_mpoly_t polynomial, tc_term *divisor)
{
    tc_terms *terms = fraction->terms;
    tc_term *divisor_scale, *scale;
    divisor = tc_term_unscaled(&divisor_scale, terms, divisor);
    for (slong i = 0; i < fmpq_mpoly_length(polynomial, fraction->ring); i++) {
        tc_term *summand = tc_fraction_summand(fraction, polynomial, i);
        tc_term *monomial =
            tc_term_divide(terms, tc_term_unscaled(&scale, terms, summand), divisor);
        scale = tc_term_divide(terms, scale, divisor_scale);
        bool is_root = monomial->kind == TC_TERM_LOG && tc_term_is_number(scale) &&
                       fmpq_height_bits(scale->number) < 20;
        tc_term_series_push(product, terms,
                            is_root ? reduced_root(terms, monomial->operands[0], scale)
                                    : tc_term_exp(terms, tc_term_multiply(terms, scale, monomial)));
    }
}

/* exp of a sum as a product, with one factor for each summand of the quotient and remainder. */
static tc_term *expand_exp(tc_terms *terms, tc_term *argument)
{
    tc_fraction fraction;
    if (!tc_fraction_init(&fraction, terms, argument))
        return tc_term_exp(terms, argument);
    fmpq_mpoly_t whole, rest;
    fmpq_mpoly_init(whole, fraction.ring);
    fmpq_mpoly_init(rest, fraction.ring);
    /* Long division can take far longer than the size of its operands suggests. */
    if (tc_fraction_is_polynomial(&fraction) ||
        fmpq_mpoly_total_degree_si(fraction.numerator, fraction.ring) <= 6)
        fmpq_mpoly_divrem(whole, rest, fraction.numerator, fraction.denominator, fraction.ring);
    else
        fmpq_mpoly_set(rest, fraction.numerator, fraction.ring);
    tc_term_series product = {.kind = TC_TERM_MULTIPLY};
    push_exponentials(&product, &fraction, whole, tc_term_integer(terms, 1));
    push_exponentials(&product, &fraction, rest, tc_fraction_term(&fraction, fraction.denominator));
    fmpq_mpoly_clear(whole, fraction.ring);
    fmpq_mpoly_clear(rest, fraction.ring);
    tc_fraction_clear(&fraction);
    return tc_term_series_total(&product, terms);
}

static tc_term *expand_once(tc_terms *terms, tc_term *a)
{
    switch (a->kind) {
    case TC_TERM_LOG:
        return distribute(terms, a->operands[0], NULL);
    case TC_TERM_ROOT:
        return distribute(terms, a->operands[0], a->operands[1]);
    case TC_TERM_ABS:
        return distribute(terms, a->operands[0], tc_term_integer(terms, 1));
    case TC_TERM_EXP:
        return expand_exp(terms, tc_term_normal(terms, a->operands[0]));
    default: {
        tc_term *operands[4] = {0};
        bool arithmetic = TC_KINDS_RATIONAL >> a->kind & 1;
        for (int i = 0; i < 4 && a->operands[i]; i++)
            operands[i] = (arithmetic ? expand : tc_term_normal)(terms, a->operands[i]);
        tc_term *rebuilt = tc_term_build(terms, a->kind, operands);
        return rebuilt->kind == TC_TERM_PSI ? tc_term_psi_value(terms, rebuilt) : rebuilt;
    }
    }
}

/* Rewrites the functions in `a` as combinations of generators with normal arguments. */
static tc_term *expand(tc_terms *terms, tc_term *a)
{
    if (!a->operands[0] || !(a->kinds & ~TC_KINDS_RATIONAL))
        return a;
    if (!a->expanded) {
        a->expanded = a; /* for a rewriting that comes back to it */
        a->expanded = expand_once(terms, a);
    }
    return a->expanded;
}

static tc_term *normalise_once(tc_terms *terms, tc_term *a)
{
    tc_fraction fraction;
    if (!tc_fraction_init(&fraction, terms, expand(terms, a)))
        return a;
    tc_term *upper_scale, *lower_scale;
    tc_term *upper =
        tc_term_unscaled(&upper_scale, terms, tc_fraction_term(&fraction, fraction.numerator));
    tc_term *lower =
        tc_term_unscaled(&lower_scale, terms, tc_fraction_term(&fraction, fraction.denominator));
    tc_fraction_clear(&fraction);
    return tc_term_multiply(terms, tc_term_divide(terms, upper_scale, lower_scale),
                            tc_term_divide(terms, upper, lower));
}

tc_term *tc_term_normal(tc_terms *terms, tc_term *a)
{
    if (!a->operands[0])
        return a;
    if (!a->normal) {
        /* A power of a root or of an absolute value can open up into a polynomial. */
        tc_term *form = a, *before;
        int passes = 0;
        do {
            before = form;
            form = normalise_once(terms, before);
        } while (form != before && ++passes < MOST_PASSES &&
                 (before->kinds | form->kinds) & (TC_KIND(ROOT) | TC_KIND(ABS)));
        a->normal = form->normal = form;
    }
    return a->normal;
}

/* As deeply as the allowance permits: fully, into squarefree parts, or not at all. */
static void factor_polynomial(fmpq_mpoly_factor_t factors, const tc_fraction *fraction,
                              const fmpq_mpoly_t polynomial)
{
    tc_terms *terms = fraction->terms;
    slong summands = fmpq_mpoly_length(polynomial, fraction->ring);
    slong degree = fmpq_mpoly_total_degree_si(polynomial, fraction->ring);
    slong limbs = 1 + FLINT_ABS(fmpz_mpoly_max_bits(polynomial->zpoly)) / 256;
    int64_t light = 100 + 10 * (summands + degree) * limbs * (1 + degree / 64);
    int64_t full = light * (4 + degree);
    bool affordable = degree > 1 && light <= FLINT_MIN(terms->allowance, 5000000);
    if (affordable && degree <= 64 && summands <= 2000 && full <= terms->allowance) {
        terms->work += full;
        if (fmpq_mpoly_factor(factors, polynomial, fraction->ring))
            return;
    } else if (affordable) {
        terms->work += light;
        if (fmpq_mpoly_factor_squarefree(factors, polynomial, fraction->ring))
            return;
    }
    fmpq_mpoly_factor_fit_length(factors, 1, fraction->ring);
    fmpq_one(factors->constant);
    fmpq_mpoly_set(factors->poly, polynomial, fraction->ring);
    fmpz_one(factors->exp);
    factors->num = 1;
}

static void push_factor(tc_factors *factors, tc_terms *terms, tc_term *base, slong exponent)
{
    tc_term *scale;
    base = tc_term_unscaled(&scale, terms, base);
    factors->scale = tc_term_multiply(terms, factors->scale, tc_term_power(terms, scale, exponent));
    if (tc_term_equals(base, 1))
        return;
    slong i = factors->count++;
    for (; i > 0 && factors->items[i - 1].base->size > base->size; i--)
        factors->items[i] = factors->items[i - 1];
    factors->items[i] = (tc_factor){base, exponent};
}

static tc_factors *new_factors(tc_terms *terms, slong room)
{
    tc_factors *factors =
        tc_terms_allocate(terms, 1, sizeof *factors + (size_t)room * sizeof(tc_factor));
    if (factors)
        factors->scale = tc_term_integer(terms, 1);
    return factors;
}

static tc_factors *factor_fraction(const tc_fraction *fraction)
{
    tc_terms *terms = fraction->terms;
    fmpq_mpoly_factor_t sides[2];
    for (int side = 0; side < 2; side++) {
        fmpq_mpoly_factor_init(sides[side], fraction->ring);
        factor_polynomial(sides[side], fraction,
                          side ? fraction->denominator : fraction->numerator);
    }
    tc_factors *factors = new_factors(terms, sides[0]->num + sides[1]->num + 2);
    for (int side = 0; side < 2; side++) {
        slong sign = side ? -1 : 1;
        if (factors)
            push_factor(factors, terms, tc_term_number(terms, sides[side]->constant), sign);
        for (slong i = 0; factors && i < sides[side]->num; i++)
            push_factor(factors, terms, tc_fraction_term(fraction, sides[side]->poly + i),
                        sign * fmpz_get_si(sides[side]->exp + i));
        fmpq_mpoly_factor_clear(sides[side], fraction->ring);
    }
    return factors;
}

const tc_factors *tc_term_factors(tc_terms *terms, tc_term *a)
{
    a = tc_term_normal(terms, a);
    tc_fraction fraction;
    if (!a->memo && a->operands[0] && tc_fraction_init(&fraction, terms, a)) {
        tc_factors *factors = factor_fraction(&fraction);
        tc_fraction_clear(&fraction);
        if (factors && tc_term_is_number(factors->scale))
            a->memo = factors;
        else
            free(factors);
    }
    if (!a->memo && (a->memo = new_factors(terms, 1)))
        push_factor(a->memo, terms, a, 1);
    return terms->spoilt ? NULL : a->memo;
}
