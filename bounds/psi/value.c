#include "bounds/psi/value.h"

#include "bounds/psi/ball.h"
#include "bounds/psi/exact.h"

/* Up to here, exact arithmetic takes a few milliseconds. */
enum { CHEAP_EXACT_BITS = 1 << 17 };

static tc_status enclose_exactly(tc_enclosure *value, tc_psi_form form, const tc_case *at,
                                 slong digits, tc_context *context)
{
    fmpq_t exact;
    fmpq_init(exact);
    tc_status status = tc_psi_exact(exact, form, at, context);
    tc_enclosure_set_rational(value, exact, digits);
    fmpq_clear(exact);
    return status;
}

/* A probability within a hair of 1 would otherwise be given an upper end above it. */
static void cap_at_one(tc_enclosure *value, slong digits)
{
    if (!fmpz_is_zero(value->upper.mantissa) && value->upper.exponent >= -digits) {
        fmpq one = {1, 1};
        tc_decimal_round_rational(&value->upper, &one, digits + 1, TC_ROUND_UP);
    }
}

tc_status tc_psi_enclose(tc_enclosure *value, tc_psi_form form, const tc_case *at, slong digits,
                         tc_context *context)
{
    slong first = tc_bits_for_digits(digits) + 24;
    for (slong precision = first;; precision *= 2) {
        TC_TRY(tc_check_cancelled(context));
        arb_t ball;
        arb_init(ball);
        tc_psi_ball(ball, form, at, precision);
        tc_enclosure_set_ball(value, ball, digits);
        arb_clear(ball);
        if (form == TC_PSI || form == TC_PSI_COMPLEMENT)
            cap_at_one(value, digits);

        int steps = tc_enclosure_steps(value, digits);
        if (steps <= 1)
            return TC_OK;
        if (tc_psi_exact_bits(at) <= CHEAP_EXACT_BITS)
            return enclose_exactly(value, form, at, digits, context);
        /* The value all but equals the decimal between the ends. Which side is not worth more. */
        if (steps == 2 && precision > first)
            return TC_OK;
    }
}

tc_psi_form tc_form_for_level(const fmpq_t c)
{
    return fmpz_bits(fmpq_denref(c)) > fmpz_bits(fmpq_numref(c)) + 10 ? TC_PSI_COMPLEMENT : TC_PSI;
}

void tc_level_ball(arb_t level, const fmpq_t c, slong precision)
{
    fmpq_t exact;
    fmpq_init(exact);
    (tc_form_for_level(c) == TC_PSI ? tc_one_minus : fmpq_set)(exact, c);
    arb_set_fmpq(level, exact, precision);
    fmpq_clear(exact);
}

/* 0 if the balls overlap. */
static int compare_balls(const tc_case *at, slong precision)
{
    tc_psi_form form = tc_form_for_level(at->c);
    arb_t value, level;
    arb_init(value);
    arb_init(level);
    tc_psi_ball(value, form, at, precision);
    tc_level_ball(level, at->c, precision + 4);
    arb_sub(value, value, level, 64);
    int sign = arb_sgn_nonzero(value);
    arb_clear(value);
    arb_clear(level);
    return form == TC_PSI ? sign : -sign;
}

static tc_status compare_exactly(int *sign, const tc_case *at, tc_context *context)
{
    fmpq_t complement;
    fmpq_init(complement);
    tc_status status = tc_psi_exact(complement, TC_PSI_COMPLEMENT, at, context);
    int order = fmpq_cmp(at->c, complement);
    *sign = (order > 0) - (order < 0);
    fmpq_clear(complement);
    if (status == TC_LIMIT)
        return tc_fail(context, TC_UNDECIDED, "Ψ is too close to 1 - c to tell them apart: %s",
                       context->message);
    return status;
}

tc_status tc_psi_compare(int *sign, const tc_case *at, slong precision, tc_context *context)
{
    /* 0 <= Ψ < 1 */
    if (tc_psi_vanishes(at) || fmpq_is_one(at->c) || fmpq_is_zero(at->c)) {
        *sign = !fmpq_is_one(at->c) ? -1 : !tc_psi_vanishes(at);
        return TC_OK;
    }
    /* An argument of n bits can be chosen to make a tie to n bits; closer ones are structural. */
    slong chance_tie = precision + (slong)(fmpq_height_bits(at->p) + fmpq_height_bits(at->q) +
                                           fmpq_height_bits(at->c));
    for (;; precision *= 2) {
        TC_TRY(tc_check_cancelled(context));
        *sign = compare_balls(at, precision);
        if (*sign != 0)
            return TC_OK;
        if (tc_psi_exact_bits(at) <= 16 * precision || precision > chance_tie + 1024)
            return compare_exactly(sign, at, context);
    }
}
