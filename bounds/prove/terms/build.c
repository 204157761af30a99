/* The constructors of terms. */
#include "bounds/prove/terms/term.h"

/* Exponents stay below this, so that the product of two fits a word. */
enum { EXPONENT_BITS = 30 };

static tc_term *node(tc_terms *terms, tc_term_kind kind, tc_term *a, tc_term *b)
{
    return tc_term_intern(terms, kind, (tc_term *[4]){a, b});
}

static slong bits(const tc_term *number)
{
    return (slong)fmpq_height_bits(number->number);
}

static bool can_work_out(const tc_term *a, const tc_term *b)
{
    return tc_term_is_number(a) && tc_term_is_number(b) && bits(a) + bits(b) <= TC_TERM_NUMBER_BITS;
}

static tc_term *work_out(tc_terms *terms, void (*operation)(fmpq *, const fmpq *, const fmpq *),
                         const tc_term *a, const tc_term *b)
{
    fmpq_t value;
    fmpq_init(value);
    operation(value, a->number, b->number);
    terms->work += (bits(a) + bits(b)) / 16;
    tc_term *result = tc_term_number(terms, value);
    fmpq_clear(value);
    return result;
}

/* The order of the operands of a commutative operation: a number first, then by age. */
static bool out_of_order(const tc_term *a, const tc_term *b)
{
    return tc_term_is_number(a) != tc_term_is_number(b) ? tc_term_is_number(b)
                                                        : a->serial > b->serial;
}

static bool is_scaled(const tc_term *a)
{
    return a->kind == TC_TERM_MULTIPLY && tc_term_is_number(a->operands[0]);
}

static bool is_negation(const tc_term *a, const tc_term *of)
{
    return is_scaled(a) && tc_term_equals(a->operands[0], -1) && a->operands[1] == of;
}

tc_term *tc_term_add(tc_terms *terms, tc_term *a, tc_term *b)
{
    if (out_of_order(a, b))
        return tc_term_add(terms, b, a);
    if (can_work_out(a, b))
        return work_out(terms, fmpq_add, a, b);
    if (tc_term_equals(a, 0))
        return b;
    if (is_negation(b, a))
        return tc_term_integer(terms, 0);
    return node(terms, TC_TERM_ADD, a, b);
}

tc_term *tc_term_multiply(tc_terms *terms, tc_term *a, tc_term *b)
{
    if (out_of_order(a, b))
        return tc_term_multiply(terms, b, a);
    if (can_work_out(a, b))
        return work_out(terms, fmpq_mul, a, b);
    if (tc_term_equals(a, 1) || b->kind == TC_TERM_UNKNOWN)
        return b;
    if (tc_term_equals(a, 0))
        return a;
    if (is_scaled(b) && can_work_out(a, b->operands[0]))
        return tc_term_multiply(terms, work_out(terms, fmpq_mul, a, b->operands[0]),
                                b->operands[1]);
    return a == b ? tc_term_power(terms, a, 2) : node(terms, TC_TERM_MULTIPLY, a, b);
}

tc_term *tc_term_times(tc_terms *terms, slong factor, tc_term *a)
{
    return tc_term_multiply(terms, tc_term_integer(terms, factor), a);
}

tc_term *tc_term_negate(tc_terms *terms, tc_term *a)
{
    return tc_term_times(terms, -1, a);
}

tc_term *tc_term_subtract(tc_terms *terms, tc_term *a, tc_term *b)
{
    return tc_term_add(terms, a, tc_term_negate(terms, b));
}

tc_term *tc_term_complement(tc_terms *terms, tc_term *a)
{
    return tc_term_subtract(terms, tc_term_integer(terms, 1), a);
}

tc_term *tc_term_divide(tc_terms *terms, tc_term *a, tc_term *b)
{
    return tc_term_multiply(terms, a, tc_term_power(terms, b, -1));
}

tc_term *tc_term_unscaled(tc_term **scale, tc_terms *terms, tc_term *a)
{
    tc_term *one = tc_term_integer(terms, 1);
    *scale = tc_term_is_number(a) ? a : is_scaled(a) ? a->operands[0] : one;
    return tc_term_is_number(a) ? one : is_scaled(a) ? a->operands[1] : a;
}

static tc_term *number_power(tc_terms *terms, tc_term *a, slong exponent)
{
    if (exponent < 0 && fmpq_is_zero(a->number))
        return &terms->unknown;
    if ((bits(a) - 1) * FLINT_ABS(exponent) > TC_TERM_NUMBER_BITS)
        return node(terms, TC_TERM_POWER, a, tc_term_integer(terms, exponent));
    fmpq_t value;
    fmpq_init(value);
    fmpq_pow_si(value, a->number, exponent);
    tc_term *result = tc_term_number(terms, value);
    fmpq_clear(value);
    return result;
}

tc_term *tc_term_power(tc_terms *terms, tc_term *a, slong exponent)
{
    if (exponent == 1 || a->kind == TC_TERM_UNKNOWN)
        return a;
    if (exponent == 0)
        return tc_term_integer(terms, 1);
    if (FLINT_ABS(exponent) >> EXPONENT_BITS)
        return &terms->unknown;
    switch (a->kind) {
    case TC_TERM_NUMBER:
        return number_power(terms, a, exponent);
    case TC_TERM_POWER: {
        slong both = exponent * tc_term_parameter(a, 1);
        return FLINT_ABS(both) >> EXPONENT_BITS
                   ? node(terms, TC_TERM_POWER, a, tc_term_integer(terms, exponent))
                   : tc_term_power(terms, a->operands[0], both);
    }
    case TC_TERM_ROOT:
        return tc_term_abs_power(terms, a->operands[0],
                                 tc_term_times(terms, exponent, a->operands[1]));
    case TC_TERM_EXP:
        return tc_term_exp(terms, tc_term_times(terms, exponent, a->operands[0]));
    default:
        if (a->kind == TC_TERM_ABS && exponent % 2 == 0)
            return tc_term_power(terms, a->operands[0], exponent);
        return node(terms, TC_TERM_POWER, a, tc_term_integer(terms, exponent));
    }
}

/* The root of a number that is not negative, if it is rational; otherwise NULL. */
static tc_term *exact_root(tc_terms *terms, const tc_term *a, slong degree)
{
    fmpq_t root, power;
    fmpq_init(root);
    fmpq_init(power);
    fmpz_root(fmpq_numref(root), fmpq_numref(a->number), degree);
    fmpz_root(fmpq_denref(root), fmpq_denref(a->number), degree);
    fmpq_pow_si(power, root, degree);
    tc_term *result = fmpq_equal(power, a->number) ? tc_term_number(terms, root) : NULL;
    fmpq_clear(root);
    fmpq_clear(power);
    return result;
}

tc_term *tc_term_abs_power(tc_terms *terms, tc_term *a, tc_term *exponent)
{
    if (a->kind == TC_TERM_ABS)
        return tc_term_abs_power(terms, a->operands[0], exponent);
    if (a->kind == TC_TERM_EXP)
        return tc_term_exp(terms, tc_term_multiply(terms, exponent, a->operands[0]));
    if (!tc_term_is_number(exponent) || bits(exponent) > EXPONENT_BITS) {
        if (tc_term_is_number(a) && !tc_term_equals(a, 0))
            return tc_term_exp(terms, tc_term_multiply(terms, exponent, tc_term_log(terms, a)));
        return node(terms, TC_TERM_REAL_POWER, a, exponent);
    }
    slong numerator = fmpz_get_si(fmpq_numref(exponent->number));
    slong denominator = fmpz_get_si(fmpq_denref(exponent->number));
    if (denominator == 1)
        return tc_term_power(terms, tc_term_abs(terms, a), numerator);
    if (a->kind == TC_TERM_ROOT)
        return tc_term_abs_power(terms, a->operands[0],
                                 tc_term_multiply(terms, exponent, a->operands[1]));
    tc_term *root =
        tc_term_is_number(a) ? exact_root(terms, tc_term_abs(terms, a), denominator) : NULL;
    return root ? tc_term_power(terms, root, numerator) : node(terms, TC_TERM_ROOT, a, exponent);
}

tc_term *tc_term_exp(tc_terms *terms, tc_term *a)
{
    return tc_term_equals(a, 0) ? tc_term_integer(terms, 1) : node(terms, TC_TERM_EXP, a, NULL);
}

tc_term *tc_term_log(tc_terms *terms, tc_term *a)
{
    if (tc_term_equals(a, 0))
        return &terms->unknown;
    if (tc_term_equals(a, 1) || tc_term_equals(a, -1))
        return tc_term_integer(terms, 0);
    switch (a->kind) {
    case TC_TERM_EXP:
        return a->operands[0];
    case TC_TERM_ABS:
        return tc_term_log(terms, a->operands[0]);
    case TC_TERM_POWER:
    case TC_TERM_ROOT:
        return tc_term_multiply(terms, a->operands[1], tc_term_log(terms, a->operands[0]));
    default:
        return node(terms, TC_TERM_LOG, a, NULL);
    }
}

tc_term *tc_term_abs(tc_terms *terms, tc_term *a)
{
    const unsigned never_negative = TC_KIND(PI) | TC_KIND(ROOT) | TC_KIND(REAL_POWER) |
                                    TC_KIND(EXP) | TC_KIND(ABS) | TC_KINDS_SPECIAL;
    if (tc_term_is_number(a))
        return fmpq_sgn(a->number) < 0 ? tc_term_negate(terms, a) : a;
    return never_negative >> a->kind & 1 ? a : node(terms, TC_TERM_ABS, a, NULL);
}

tc_term *tc_term_max(tc_terms *terms, tc_term *a, tc_term *b)
{
    if (out_of_order(a, b))
        return tc_term_max(terms, b, a);
    if (tc_term_is_number(a) && tc_term_is_number(b))
        return fmpq_cmp(a->number, b->number) > 0 ? a : b;
    return a == b ? a : node(terms, TC_TERM_MAX, a, b);
}

/* Both functions are constant in l from b - 1 on. */
static tc_term *with_sizes(tc_terms *terms, tc_term_kind kind, tc_term *first, tc_term *second,
                           slong b, slong l)
{
    tc_term *operands[4] = {first, second, tc_term_integer(terms, b),
                            tc_term_integer(terms, FLINT_MIN(l, b - 1))};
    return tc_term_intern(terms, kind, operands);
}

tc_term *tc_term_psi(tc_terms *terms, tc_term *p, tc_term *q, slong b, slong l)
{
    if (b == 1 || tc_term_equals(p, 0) || tc_term_equals(q, 1))
        return tc_term_integer(terms, 0);
    return with_sizes(terms, TC_TERM_PSI, p, q, b, l);
}

tc_term *tc_term_mass(tc_terms *terms, tc_term *p, tc_term *c, slong b, slong l)
{
    if (b == 1 || tc_term_equals(p, 0) || tc_term_equals(p, 1) || tc_term_equals(c, 0))
        return p;
    return with_sizes(terms, TC_TERM_MASS, p, c, b, l);
}

tc_term *tc_term_build(tc_terms *terms, tc_term_kind kind, tc_term *const operands[4])
{
    tc_term *a = operands[0], *b = operands[1];
    switch (kind) {
    case TC_TERM_ADD:
        return tc_term_add(terms, a, b);
    case TC_TERM_MULTIPLY:
        return tc_term_multiply(terms, a, b);
    case TC_TERM_POWER:
        return tc_term_power(terms, a, fmpz_get_si(fmpq_numref(b->number)));
    case TC_TERM_ROOT:
    case TC_TERM_REAL_POWER:
        return tc_term_abs_power(terms, a, b);
    case TC_TERM_EXP:
        return tc_term_exp(terms, a);
    case TC_TERM_LOG:
        return tc_term_log(terms, a);
    case TC_TERM_ABS:
        return tc_term_abs(terms, a);
    case TC_TERM_MAX:
        return tc_term_max(terms, a, b);
    case TC_TERM_PSI:
    case TC_TERM_MASS:
        return (kind == TC_TERM_PSI ? tc_term_psi : tc_term_mass)(
            terms, a, b, fmpz_get_si(fmpq_numref(operands[2]->number)),
            fmpz_get_si(fmpq_numref(operands[3]->number)));
    default:
        return tc_term_intern(terms, kind, operands);
    }
}

/* As in a binary counter: partial[i] combines 2^i items. */
void tc_term_series_push(tc_term_series *series, tc_terms *terms, tc_term *item)
{
    tc_term **slot = series->partial;
    for (; *slot; *slot++ = NULL)
        item = tc_term_build(terms, series->kind, (tc_term *[4]){*slot, item});
    *slot = item;
}

tc_term *tc_term_series_total(const tc_term_series *series, tc_terms *terms)
{
    tc_term *total = tc_term_integer(terms, series->kind == TC_TERM_MULTIPLY);
    for (int i = 0; i < TC_SERIES_LEVELS; i++)
        if (series->partial[i])
            total = tc_term_build(terms, series->kind, (tc_term *[4]){series->partial[i], total});
    return total;
}
