#include "core/numbers/enclosure.h"

#include <math.h>
#include <stdlib.h>

static const double LOG10_2 = 0.3010299956639812;

void tc_decimal_init(tc_decimal *decimal)
{
    fmpz_init(decimal->mantissa);
    decimal->exponent = 0;
}

void tc_decimal_clear(tc_decimal *decimal)
{
    fmpz_clear(decimal->mantissa);
}

void tc_decimal_set(tc_decimal *decimal, const tc_decimal *from)
{
    fmpz_set(decimal->mantissa, from->mantissa);
    decimal->exponent = from->exponent;
}

bool tc_decimal_equal(const tc_decimal *a, const tc_decimal *b)
{
    return a->exponent == b->exponent && fmpz_equal(a->mantissa, b->mantissa);
}

void tc_decimal_get_rational(fmpq_t value, const tc_decimal *decimal)
{
    tc_rational_set_scaled(value, decimal->mantissa, decimal->exponent);
}

double tc_decimal_approximate(const tc_decimal *decimal)
{
    MPFR_DECL_INIT(value, 128);
    MPFR_DECL_INIT(power, 128);
    fmpz_get_mpfr(value, decimal->mantissa, MPFR_RNDN);
    mpfr_set_ui(power, 10, MPFR_RNDN);
    mpfr_pow_si(power, power, decimal->exponent, MPFR_RNDN);
    mpfr_mul(value, value, power, MPFR_RNDN);
    return mpfr_get_d(value, MPFR_RNDN);
}

static void init_power_of_ten(fmpz_t power, slong exponent)
{
    fmpz_init_set_ui(power, 10);
    fmpz_pow_ui(power, power, (ulong)exponent);
}

/* Drops the figures past those wanted. Rounding twice in one direction is rounding once. */
static void shorten(tc_decimal *decimal, slong figures, tc_rounding rounding)
{
    fmpz_t limit;
    init_power_of_ten(limit, figures);
    for (; fmpz_cmpabs(decimal->mantissa, limit) >= 0; decimal->exponent++)
        (rounding == TC_ROUND_UP ? fmpz_cdiv_q_ui : fmpz_fdiv_q_ui)(decimal->mantissa,
                                                                    decimal->mantissa, 10);
    if (fmpz_is_zero(decimal->mantissa))
        decimal->exponent = 0;
    fmpz_clear(limit);
}

/* An exponent that leaves a number of at least 2^bits with at least the figures wanted. */
static slong exponent_for(slong bits, slong figures)
{
    return (slong)floor((double)bits * LOG10_2 - 0.01) + 1 - figures;
}

void tc_decimal_round_rational(tc_decimal *decimal, const fmpq_t value, slong figures,
                               tc_rounding rounding)
{
    const fmpz *numerator = fmpq_numref(value), *denominator = fmpq_denref(value);
    slong bits = (slong)fmpz_bits(numerator) - (slong)fmpz_bits(denominator) - 1;
    decimal->exponent = exponent_for(bits, figures);

    fmpz_t scaled;
    init_power_of_ten(scaled, labs(decimal->exponent));
    bool shrinks = decimal->exponent > 0;
    fmpz_mul(scaled, scaled, shrinks ? denominator : numerator);
    (rounding == TC_ROUND_UP ? fmpz_cdiv_q : fmpz_fdiv_q)(
        decimal->mantissa, shrinks ? numerator : scaled, shrinks ? scaled : denominator);
    fmpz_clear(scaled);
    shorten(decimal, figures, rounding);
}

/* Rounds one end of a ball outwards. */
static void round_end(tc_decimal *decimal, const arb_t ball, slong figures, tc_rounding rounding)
{
    bool up = rounding == TC_ROUND_UP;
    slong precision = FLINT_MAX(arb_bits(ball), tc_bits_for_digits(figures)) + 64;
    arb_t end, power;
    arb_init(end);
    arb_init(power);
    (up ? arb_get_ubound_arf : arb_get_lbound_arf)(arb_midref(end), ball, precision);
    decimal->exponent =
        arb_is_zero(end) ? 0 : exponent_for(arf_abs_bound_lt_2exp_si(arb_midref(end)) - 1, figures);

    arb_ui_pow_ui(power, 10, (ulong)labs(decimal->exponent), precision);
    (decimal->exponent > 0 ? arb_div : arb_mul)(power, end, power, precision);
    (up ? arb_get_ubound_arf : arb_get_lbound_arf)(arb_midref(end), power, precision);
    arf_get_fmpz(decimal->mantissa, arb_midref(end), up ? ARF_RND_CEIL : ARF_RND_FLOOR);
    shorten(decimal, figures, rounding);
    arb_clear(end);
    arb_clear(power);
}

void tc_decimal_step(tc_decimal *decimal, slong figures, tc_rounding direction)
{
    /* With one more figure, the step is right at a power of ten too. */
    fmpz_mul_ui(decimal->mantissa, decimal->mantissa, 10);
    (direction == TC_ROUND_UP ? fmpz_add_ui : fmpz_sub_ui)(decimal->mantissa, decimal->mantissa, 1);
    decimal->exponent--;
    shorten(decimal, figures, direction);
}

void tc_enclosure_init(tc_enclosure *enclosure)
{
    tc_decimal_init(&enclosure->lower);
    tc_decimal_init(&enclosure->upper);
}

void tc_enclosure_clear(tc_enclosure *enclosure)
{
    tc_decimal_clear(&enclosure->lower);
    tc_decimal_clear(&enclosure->upper);
}

void tc_enclosure_negate(tc_enclosure *enclosure)
{
    *enclosure = (tc_enclosure){enclosure->upper, enclosure->lower};
    fmpz_neg(enclosure->lower.mantissa, enclosure->lower.mantissa);
    fmpz_neg(enclosure->upper.mantissa, enclosure->upper.mantissa);
}

void tc_enclosure_set_rational(tc_enclosure *enclosure, const fmpq_t value, slong digits)
{
    tc_decimal_round_rational(&enclosure->lower, value, digits + 1, TC_ROUND_DOWN);
    tc_decimal_round_rational(&enclosure->upper, value, digits + 1, TC_ROUND_UP);
}

void tc_enclosure_set_ball(tc_enclosure *enclosure, const arb_t ball, slong digits)
{
    round_end(&enclosure->lower, ball, digits + 1, TC_ROUND_DOWN);
    round_end(&enclosure->upper, ball, digits + 1, TC_ROUND_UP);
}

int tc_enclosure_steps(const tc_enclosure *enclosure, slong digits)
{
    if (fmpz_sgn(enclosure->lower.mantissa) <= 0)
        return tc_decimal_equal(&enclosure->lower, &enclosure->upper) ? 0 : 3;
    tc_decimal walker;
    tc_decimal_init(&walker);
    if (enclosure->lower.exponent == enclosure->upper.exponent) {
        fmpz_sub(walker.mantissa, enclosure->upper.mantissa, enclosure->lower.mantissa);
        int gap = fmpz_cmp_ui(walker.mantissa, 3) < 0 ? (int)fmpz_get_ui(walker.mantissa) : 3;
        tc_decimal_clear(&walker);
        return gap;
    }
    tc_decimal_set(&walker, &enclosure->lower);
    int steps = 0;
    for (; steps < 3 && !tc_decimal_equal(&walker, &enclosure->upper); steps++)
        tc_decimal_step(&walker, digits + 1, TC_ROUND_UP);
    tc_decimal_clear(&walker);
    return steps;
}

slong tc_bits_for_digits(slong digits)
{
    return (slong)((double)(digits + 1) / LOG10_2) + 2;
}
