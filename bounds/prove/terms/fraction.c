#include "bounds/prove/terms/fraction.h"

#include <math.h>
#include <stdlib.h>

/* Each keeps a single call to FLINT, which cannot be interrupted, well under a second. */
enum { GREATEST_DEGREE = 2048, MOST_SUMMANDS = 100000, LARGEST_GCD = 2000 };
static const double MOST_WORK = 2e7, MOST_BITS = 2e8;

static const unsigned ARITHMETIC = TC_KIND(ADD) | TC_KIND(MULTIPLY) | TC_KIND(POWER);

/* Parts that are powers of one generator: exp(c base) or |base|^c, for multiples c of `unit`. Any
 * other part is its own base, with c = 1. */
typedef struct {
    tc_term_kind kind;
    tc_term *base, *unit, *greatest;
} family;

typedef struct {
    fmpq_mpoly_t numerator, denominator;
} quotient;

typedef struct {
    tc_fraction *fraction;
    family families[TC_MOST_GENERATORS];
    quotient *values; /* of the parts, by position */
    int64_t work_limit;
} conversion;

static family family_of(tc_terms *terms, tc_term *part)
{
    family own = {.kind = part->kind, .base = part, .unit = tc_term_integer(terms, 1)};
    if (part->kind == TC_TERM_EXP)
        own.base = tc_term_unscaled(&own.unit, terms, part->operands[0]);
    if (part->kind == TC_TERM_ROOT)
        own = (family){.kind = part->kind, .base = part->operands[0], .unit = part->operands[1]};
    own.greatest = tc_term_abs(terms, own.unit);
    return own;
}

/* a / b if that is a whole number within the greatest degree, and otherwise 0. */
static slong small_ratio(const tc_term *a, const tc_term *b)
{
    if (fmpq_is_zero(b->number))
        return 0;
    fmpq_t ratio;
    fmpq_init(ratio);
    fmpq_div(ratio, a->number, b->number);
    bool small = fmpz_is_one(fmpq_denref(ratio)) && fmpq_height_bits(ratio) < 30;
    slong whole = small ? fmpz_get_si(fmpq_numref(ratio)) : 0;
    fmpq_clear(ratio);
    return FLINT_ABS(whole) <= GREATEST_DEGREE ? whole : 0;
}

static bool related(const family *a, const family *b)
{
    return a->kind == b->kind && a->base == b->base;
}

static bool join(family *kin, const family *own, tc_terms *terms)
{
    fmpq_t divisor;
    fmpq_init(divisor);
    fmpq_gcd(divisor, kin->unit->number, own->unit->number);
    tc_term *unit = tc_term_number(terms, divisor);
    fmpq_clear(divisor);
    tc_term *greatest = tc_term_max(terms, kin->greatest, own->greatest);
    if (!small_ratio(greatest, unit))
        return false;
    kin->unit = unit;
    kin->greatest = greatest;
    return true;
}

static bool enrol(conversion *self, tc_term *part)
{
    tc_fraction *fraction = self->fraction;
    family own = family_of(fraction->terms, part);
    for (slong i = 0; i < fraction->count; i++)
        if (related(&self->families[i], &own) && join(&self->families[i], &own, fraction->terms))
            return true;
    if (fraction->count == TC_MOST_GENERATORS)
        return false;
    own.unit = own.greatest;
    self->families[fraction->count++] = own;
    return true;
}

static int compare_families(const void *first, const void *second)
{
    const family *a = first, *b = second;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->base != b->base)
        return a->base->serial < b->base->serial ? -1 : 1;
    return fmpq_cmp(a->unit->number, b->unit->number);
}

static bool choose_generators(conversion *self, const tc_term_list *parts)
{
    tc_fraction *fraction = self->fraction;
    tc_terms *terms = fraction->terms;
    for (size_t i = 0; i < parts->count; i++)
        if (!((ARITHMETIC | TC_KIND(NUMBER)) >> parts->items[i]->kind & 1) &&
            !enrol(self, parts->items[i]))
            return false;
    qsort(self->families, (size_t)fraction->count, sizeof(family), compare_families);
    for (slong i = 0; i < fraction->count; i++) {
        const family *kin = &self->families[i];
        fraction->generators[i] =
            kin->kind == TC_TERM_EXP
                ? tc_term_exp(terms, tc_term_multiply(terms, kin->unit, kin->base))
            : kin->kind == TC_TERM_ROOT ? tc_term_abs_power(terms, kin->base, kin->unit)
                                        : kin->base;
    }
    return !terms->spoilt;
}

static double length(const fmpq_mpoly_t a)
{
    return (double)a->zpoly->length;
}

static double coefficient_bits(const fmpq_mpoly_t a)
{
    return (double)(FLINT_ABS(fmpz_mpoly_max_bits(a->zpoly)) + (slong)fmpq_height_bits(a->content));
}

static bool charge(conversion *self, double work)
{
    self->fraction->terms->work += 5 + (int64_t)fmin(work, MOST_WORK);
    return self->fraction->terms->work < self->work_limit;
}

static bool multiply(fmpq_mpoly_t x, conversion *self, const fmpq_mpoly_t a, const fmpq_mpoly_t b)
{
    const fmpq_mpoly_ctx_struct *ring = self->fraction->ring;
    double bits = coefficient_bits(a) + coefficient_bits(b), pairs = length(a) * length(b);
    slong degree = fmpq_mpoly_total_degree_si(a, ring) + fmpq_mpoly_total_degree_si(b, ring);
    /* A dense product has fewer summands than pairs, and FLINT multiplies it in one piece. */
    double summands = fmin(pairs, pow((double)degree + 1, (double)self->fraction->count));
    if (degree > 2 * GREATEST_DEGREE || bits > TC_TERM_NUMBER_BITS || summands * bits > MOST_BITS ||
        summands > 20.0 * MOST_SUMMANDS ||
        !charge(self, fmin(pairs / 8, 4 * summands) * (1 + bits / 128)))
        return false;
    fmpq_mpoly_mul(x, a, b, ring);
    return length(x) <= MOST_SUMMANDS;
}

/* A bound on the summands of a power: by the ways to choose from those of `a`, and by its degrees.
 */
static double power_length(const conversion *self, const fmpq_mpoly_t a, ulong exponent)
{
    double choices = 1, grid = 1;
    for (ulong i = 1; i <= exponent && choices <= MOST_SUMMANDS; i++)
        choices *= (length(a) - 1 + (double)i) / (double)i;
    for (slong i = 0; i < self->fraction->count; i++)
        grid *= 1 + (double)exponent * (double)fmpq_mpoly_degree_si(a, i, self->fraction->ring);
    return fmin(choices, grid);
}

static bool raise_to(fmpq_mpoly_t x, conversion *self, const fmpq_mpoly_t a, ulong exponent)
{
    if (exponent == 1 || fmpq_mpoly_is_one(a, self->fraction->ring)) {
        fmpq_mpoly_set(x, a, self->fraction->ring);
        return true;
    }
    return raise_to(x, self, a, exponent / 2) && multiply(x, self, x, x) &&
           (exponent % 2 == 0 || multiply(x, self, x, a));
}

static bool cancel(quotient *x, conversion *self)
{
    const fmpq_mpoly_ctx_struct *ring = self->fraction->ring;
    if (fmpq_mpoly_is_one(x->denominator, ring))
        return true;
    double size = length(x->numerator) + length(x->denominator);
    if (fmpq_mpoly_is_zero(x->denominator, ring) ||
        (length(x->denominator) > 1 && size > LARGEST_GCD) || !charge(self, 30 + 20 * size))
        return false;
    fmpq_mpoly_t divisor;
    fmpq_t leading;
    fmpq_mpoly_init(divisor, ring);
    fmpq_init(leading);
    bool done = fmpq_mpoly_gcd(divisor, x->numerator, x->denominator, ring);
    if (done) {
        fmpq_mpoly_get_term_coeff_fmpq(leading, x->denominator, 0, ring);
        fmpq_mpoly_scalar_mul_fmpq(divisor, divisor, leading, ring);
        done = fmpq_mpoly_divides(x->numerator, x->numerator, divisor, ring) &&
               fmpq_mpoly_divides(x->denominator, x->denominator, divisor, ring);
    }
    fmpq_mpoly_clear(divisor, ring);
    fmpq_clear(leading);
    return done;
}

static bool add(quotient *x, conversion *self, const quotient *a, const quotient *b)
{
    const fmpq_mpoly_ctx_struct *ring = self->fraction->ring;
    if (fmpq_mpoly_equal(a->denominator, b->denominator, ring)) {
        fmpq_mpoly_add(x->numerator, a->numerator, b->numerator, ring);
        fmpq_mpoly_set(x->denominator, a->denominator, ring);
        return charge(self, length(x->numerator) * (1 + coefficient_bits(x->numerator) / 256) / 2);
    }
    if (!multiply(x->numerator, self, a->numerator, b->denominator) ||
        !multiply(x->denominator, self, b->numerator, a->denominator))
        return false;
    fmpq_mpoly_add(x->numerator, x->numerator, x->denominator, ring);
    return multiply(x->denominator, self, a->denominator, b->denominator);
}

static bool power(quotient *x, conversion *self, const quotient *a, slong exponent)
{
    ulong size = (ulong)FLINT_ABS(exponent);
    return size <= GREATEST_DEGREE && power_length(self, a->numerator, size) <= MOST_SUMMANDS &&
           raise_to(exponent > 0 ? x->numerator : x->denominator, self, a->numerator, size) &&
           raise_to(exponent > 0 ? x->denominator : x->numerator, self, a->denominator, size);
}

static bool generator_power(quotient *x, conversion *self, tc_term *part)
{
    const tc_fraction *fraction = self->fraction;
    family own = family_of(fraction->terms, part);
    for (slong i = 0; i < fraction->count; i++) {
        const family *kin = &self->families[i];
        slong exponent = related(kin, &own) ? small_ratio(own.unit, kin->unit) : 0;
        if (exponent) {
            fmpq_mpoly_struct *side = exponent > 0 ? x->numerator : x->denominator;
            fmpq_mpoly_one(x->numerator, fraction->ring);
            fmpq_mpoly_gen(side, i, fraction->ring);
            return fmpq_mpoly_pow_ui(side, side, (ulong)FLINT_ABS(exponent), fraction->ring);
        }
    }
    return false;
}

static bool convert_part(quotient *x, conversion *self, tc_term *part)
{
    fmpq_mpoly_one(x->denominator, self->fraction->ring);
    if (tc_term_is_number(part)) {
        fmpq_mpoly_set_fmpq(x->numerator, part->number, self->fraction->ring);
        return true;
    }
    if (!(ARITHMETIC >> part->kind & 1))
        return generator_power(x, self, part);
    const quotient *a = &self->values[part->operands[0]->position];
    const quotient *b = &self->values[part->operands[1]->position];
    bool done = part->kind == TC_TERM_ADD ? add(x, self, a, b)
                : part->kind == TC_TERM_POWER
                    ? power(x, self, a, tc_term_parameter(part, 1))
                    : multiply(x->numerator, self, a->numerator, b->numerator) &&
                          multiply(x->denominator, self, a->denominator, b->denominator);
    return done && cancel(x, self);
}

static bool convert(conversion *self, const tc_term_list *parts)
{
    tc_fraction *fraction = self->fraction;
    self->values = tc_terms_allocate(fraction->terms, parts->count, sizeof(quotient));
    bool done = self->values != NULL;
    size_t count = 0;
    for (; done && count < parts->count; count++) {
        fmpq_mpoly_init(self->values[count].numerator, fraction->ring);
        fmpq_mpoly_init(self->values[count].denominator, fraction->ring);
        done = convert_part(&self->values[count], self, parts->items[count]);
    }
    if (done && count > 0) {
        fmpq_mpoly_swap(fraction->numerator, self->values[count - 1].numerator, fraction->ring);
        fmpq_mpoly_swap(fraction->denominator, self->values[count - 1].denominator, fraction->ring);
    }
    for (size_t i = 0; i < count; i++) {
        fmpq_mpoly_clear(self->values[i].numerator, fraction->ring);
        fmpq_mpoly_clear(self->values[i].denominator, fraction->ring);
    }
    free(self->values);
    return done;
}

bool tc_fraction_init(tc_fraction *fraction, tc_terms *terms, tc_term *a)
{
    fraction->terms = terms;
    fraction->count = 0;
    conversion self = {.fraction = fraction,
                       .work_limit = terms->work + FLINT_MIN((int64_t)MOST_WORK, terms->allowance)};
    tc_term_list parts = {0};
    tc_term_parts(&parts, terms, a, ~0u, ARITHMETIC);
    bool done = a->kind != TC_TERM_UNKNOWN && choose_generators(&self, &parts);
    if (done) {
        fmpq_mpoly_ctx_init(fraction->ring, FLINT_MAX(fraction->count, 1), ORD_LEX);
        fmpq_mpoly_init(fraction->numerator, fraction->ring);
        fmpq_mpoly_init(fraction->denominator, fraction->ring);
        done = convert(&self, &parts);
        if (!done)
            tc_fraction_clear(fraction);
    }
    free(parts.items);
    return done;
}

void tc_fraction_clear(tc_fraction *fraction)
{
    fmpq_mpoly_clear(fraction->numerator, fraction->ring);
    fmpq_mpoly_clear(fraction->denominator, fraction->ring);
    fmpq_mpoly_ctx_clear(fraction->ring);
}

static tc_term *scaled_monomial(const tc_fraction *fraction, const fmpq_mpoly_t polynomial,
                                slong index, const fmpq_t scale)
{
    tc_terms *terms = fraction->terms;
    slong exponents[TC_MOST_GENERATORS];
    fmpq_mpoly_get_term_exp_si(exponents, polynomial, index, fraction->ring);
    tc_term *monomial = tc_term_integer(terms, 1);
    for (slong i = 0; i < fraction->count; i++)
        if (exponents[i])
            monomial = tc_term_multiply(
                terms, monomial, tc_term_power(terms, fraction->generators[i], exponents[i]));
    return tc_term_multiply(terms, tc_term_number(terms, scale), monomial);
}

tc_term *tc_fraction_summand(const tc_fraction *fraction, const fmpq_mpoly_t polynomial,
                             slong index)
{
    fmpq_t coefficient;
    fmpq_init(coefficient);
    fmpq_mpoly_get_term_coeff_fmpq(coefficient, polynomial, index, fraction->ring);
    tc_term *summand = scaled_monomial(fraction, polynomial, index, coefficient);
    fmpq_clear(coefficient);
    return summand;
}

tc_term *tc_fraction_term(const tc_fraction *fraction, const fmpq_mpoly_t polynomial)
{
    tc_terms *terms = fraction->terms;
    tc_term_series sum = {.kind = TC_TERM_ADD};
    fmpq_t coefficient;
    fmpq_init(coefficient);
    for (slong i = 0; i < polynomial->zpoly->length; i++) {
        fmpz_set(fmpq_numref(coefficient), polynomial->zpoly->coeffs + i);
        tc_term_series_push(&sum, terms, scaled_monomial(fraction, polynomial, i, coefficient));
    }
    fmpq_clear(coefficient);
    return tc_term_multiply(terms, tc_term_number(terms, polynomial->content),
                            tc_term_series_total(&sum, terms));
}

bool tc_fraction_trinomial(tc_trinomial *form, const tc_fraction *fraction, slong generator)
{
    slong degree = fmpq_mpoly_degree_si(fraction->numerator, generator, fraction->ring);
    bool has_middle = false;
    for (slong i = 0; i < fraction->numerator->zpoly->length; i++) {
        slong exponent =
            fmpq_mpoly_get_term_var_exp_si(fraction->numerator, i, generator, fraction->ring);
        has_middle |= 2 * exponent == degree;
        if (degree == 0 || 2 * exponent % degree)
            return false;
    }
    fmpq_mpoly_t coefficient;
    fmpq_mpoly_init(coefficient, fraction->ring);
    tc_term *found[3];
    for (slong i = 0; i < 3; i++) {
        ulong exponent = (ulong)(FLINT_MAX(degree, 0) * i / 2);
        fmpq_mpoly_get_coeff_vars_ui(coefficient, fraction->numerator, &generator, &exponent, 1,
                                     fraction->ring);
        found[i] = i == 1 && !has_middle ? NULL : tc_fraction_term(fraction, coefficient);
    }
    fmpq_mpoly_clear(coefficient, fraction->ring);
    *form = (tc_trinomial){found[2], found[1], found[0], degree};
    return degree > 0;
}

tc_term *tc_trinomial_discriminant(tc_terms *terms, const tc_trinomial *form)
{
    tc_term *ends = tc_term_multiply(terms, form->leading, form->constant);
    return tc_term_subtract(terms, tc_term_power(terms, form->middle, 2),
                            tc_term_times(terms, 4, ends));
}

bool tc_fraction_is_polynomial(const tc_fraction *fraction)
{
    return fmpq_mpoly_is_one(fraction->denominator, fraction->ring);
}
