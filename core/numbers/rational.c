#include "core/numbers/rational.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/numbers/format.h"

typedef struct {
    const char *at, *end;
    bool too_long;
} cursor;

static bool accept(cursor *in, char character)
{
    bool found = in->at < in->end && *in->at == character;
    in->at += found;
    return found;
}

static bool at_digit(const cursor *in)
{
    return in->at < in->end && isdigit((unsigned char)*in->at);
}

static void skip_spaces(cursor *in)
{
    while (in->at < in->end && isspace((unsigned char)*in->at))
        in->at++;
}

static bool accept_minus(cursor *in)
{
    return !accept(in, '+') && accept(in, '-');
}

static slong take_digits(tc_text *digits, cursor *in)
{
    const char *first = in->at;
    while (at_digit(in))
        in->at++;
    tc_text_add_bytes(digits, first, (size_t)(in->at - first));
    return in->at - first;
}

static bool take_exponent(slong *exponent, cursor *in)
{
    *exponent = 0;
    if (!accept(in, 'e') && !accept(in, 'E'))
        return true;
    bool negative = accept_minus(in), found = at_digit(in);
    for (; at_digit(in); in->at++)
        *exponent = FLINT_MIN(10 * *exponent + (*in->at - '0'), TC_MAX_NUMBER_DIGITS + 1);
    in->too_long |= *exponent > TC_MAX_NUMBER_DIGITS;
    if (negative)
        *exponent = -*exponent;
    return found;
}

static bool take_decimal(fmpq_t value, cursor *in)
{
    skip_spaces(in);
    tc_text digits = {0};
    bool negative = accept_minus(in);
    take_digits(&digits, in);
    slong places = accept(in, '.') ? take_digits(&digits, in) : 0, exponent = 0;
    in->too_long |= digits.length > TC_MAX_NUMBER_DIGITS || digits.failed;
    bool found = digits.length > 0 && take_exponent(&exponent, in) && !in->too_long;
    if (found) {
        fmpz_t mantissa;
        fmpz_init(mantissa);
        fmpz_set_str(mantissa, tc_text_string(&digits), 10);
        if (negative)
            fmpz_neg(mantissa, mantissa);
        tc_rational_set_scaled(value, mantissa, exponent - places);
        fmpz_clear(mantissa);
    }
    tc_text_clear(&digits);
    skip_spaces(in);
    return found;
}

tc_status tc_rational_parse(fmpq_t value, const char *text, size_t length, tc_context *context)
{
    cursor in = {text, text + length, false};
    fmpq_t divisor;
    fmpq_init(divisor);
    fmpq_one(divisor);
    bool found = take_decimal(value, &in) && (!accept(&in, '/') || take_decimal(divisor, &in)) &&
                 in.at == in.end;
    bool by_zero = fmpq_is_zero(divisor);
    if (found && !by_zero)
        fmpq_div(value, value, divisor);
    fmpq_clear(divisor);

    int shown = length < 40 ? (int)length : 40;
    const char *cut = length > 40 ? "..." : "";
    if (in.too_long)
        return tc_fail(context, TC_LIMIT,
                       "'%.*s%s' is past the limit of %d digits or powers of ten", shown, text, cut,
                       TC_MAX_NUMBER_DIGITS);
    if (!found)
        return tc_fail(context, TC_BAD_INPUT, "'%.*s%s' is not a number like 0.1, 1/3 or 1e-18",
                       shown, text, cut);
    if (by_zero)
        return tc_fail(context, TC_BAD_INPUT, "'%.*s%s' divides by zero", shown, text, cut);
    return TC_OK;
}

void tc_rational_set_scaled(fmpq_t value, const fmpz_t mantissa, slong exponent)
{
    fmpz_t power;
    fmpz_init_set_ui(power, 10);
    fmpz_pow_ui(power, power, (ulong)labs(exponent));
    if (exponent < 0) {
        fmpq_set_fmpz_frac(value, mantissa, power);
    } else {
        fmpz_mul(fmpq_numref(value), mantissa, power);
        fmpz_one(fmpq_denref(value));
    }
    fmpz_clear(power);
}

void tc_format_scaled(tc_text *text, const fmpz_t mantissa, slong exponent)
{
    if (fmpz_is_zero(mantissa)) {
        tc_text_add_char(text, '0');
        return;
    }
    bool negative = fmpz_sgn(mantissa) < 0;
    if (negative)
        tc_text_add_char(text, '-');
    if (!COEFF_IS_MPZ(*mantissa)) {
        char buffer[24], *end = buffer + sizeof buffer;
        char *first = tc_digits_before(end, (uint64_t)labs(*mantissa));
        tc_format_digits(text, first, (size_t)(end - first), exponent);
        return;
    }
    char *digits = fmpz_get_str(NULL, 10, mantissa);
    tc_format_digits(text, digits + negative, strlen(digits + negative), exponent);
    flint_free(digits);
}

void tc_format_fraction(tc_text *text, const fmpq_t value)
{
    tc_format_scaled(text, fmpq_numref(value), 0);
    if (!fmpz_is_one(fmpq_denref(value))) {
        tc_text_add_char(text, '/');
        tc_format_scaled(text, fmpq_denref(value), 0);
    }
}

void tc_format_rational(tc_text *text, const fmpq *value)
{
    const fmpz five = 5;
    fmpz_t rest;
    fmpz_init(rest);
    slong twos = (slong)fmpz_val2(fmpq_denref(value));
    fmpz_fdiv_q_2exp(rest, fmpq_denref(value), (ulong)twos);
    slong fives = fmpz_remove(rest, rest, &five);
    if (fmpz_is_one(rest)) {
        slong places = FLINT_MAX(twos, fives);
        fmpz_pow_ui(rest, &five, (ulong)(places - fives));
        fmpz_mul_2exp(rest, rest, (ulong)(places - twos));
        fmpz_mul(rest, rest, fmpq_numref(value));
        tc_format_scaled(text, rest, -places);
    } else {
        tc_format_fraction(text, value);
    }
    fmpz_clear(rest);
}

double tc_rational_nearest(const fmpq_t value)
{
    MPFR_DECL_INIT(rounded, 53);
    fmpq_get_mpfr(rounded, value, MPFR_RNDN);
    return mpfr_get_d(rounded, MPFR_RNDN);
}

double tc_rational_below(const fmpq_t value)
{
    MPFR_DECL_INIT(rounded, 53);
    fmpq_get_mpfr(rounded, value, MPFR_RNDD);
    return mpfr_get_d(rounded, MPFR_RNDD);
}

void tc_rational_set_double(fmpq_t value, double from)
{
    arf_t exact;
    arf_init(exact);
    arf_set_d(exact, from);
    arf_get_fmpq(value, exact);
    arf_clear(exact);
}
