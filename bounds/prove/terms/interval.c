#include "bounds/prove/terms/interval.h"

void tc_interval_init(tc_interval *x)
{
    arf_init(x->lower);
    arf_init(x->upper);
}

void tc_interval_clear(tc_interval *x)
{
    arf_clear(x->lower);
    arf_clear(x->upper);
}

void tc_interval_set(tc_interval *x, const tc_interval *a)
{
    arf_set(x->lower, a->lower);
    arf_set(x->upper, a->upper);
}

void tc_interval_set_line(tc_interval *x)
{
    arf_neg_inf(x->lower);
    arf_pos_inf(x->upper);
}

void tc_interval_set_ball(tc_interval *x, const arb_t ball, slong precision)
{
    if (!arb_is_finite(ball)) {
        tc_interval_set_line(x);
        return;
    }
    arb_get_lbound_arf(x->lower, ball, precision);
    arb_get_ubound_arf(x->upper, ball, precision);
}

void tc_interval_set_rationals(tc_interval *x, const fmpq_t lower, const fmpq_t upper,
                               slong precision)
{
    arf_set_fmpq(x->lower, lower, precision, ARF_RND_FLOOR);
    arf_set_fmpq(x->upper, upper, precision, ARF_RND_CEIL);
}

/* An end so near 0 that its denominator would be enormous moves out to a multiple of 2^-finest. */
static void get_end(fmpq_t value, const arf_t end, int outwards, slong finest)
{
    if (arf_cmpabs_2exp_si(end, -finest) >= 0) {
        arf_get_fmpq(value, end);
    } else {
        fmpq_set_si(value, arf_sgn(end) == outwards ? outwards : 0, 1);
        fmpq_div_2exp(value, value, (ulong)finest);
    }
}

bool tc_interval_get_rationals(fmpq_t lower, fmpq_t upper, const tc_interval *a, slong precision)
{
    slong reach = 16 * precision;
    if (arf_cmpabs_2exp_si(a->lower, reach) > 0 || arf_cmpabs_2exp_si(a->upper, reach) > 0)
        return false;
    get_end(lower, a->lower, -1, reach);
    get_end(upper, a->upper, 1, reach);
    return true;
}

tc_signs tc_interval_signs(const tc_interval *a)
{
    int lower = arf_sgn(a->lower), upper = arf_sgn(a->upper);
    return (lower < 0 ? TC_NEGATIVE : 0) | (lower <= 0 && upper >= 0 ? TC_ZERO : 0) |
           (upper > 0 ? TC_POSITIVE : 0);
}

void tc_interval_add(tc_interval *x, const tc_interval *a, const tc_interval *b, slong precision)
{
    arf_add(x->lower, a->lower, b->lower, precision, ARF_RND_FLOOR);
    arf_add(x->upper, a->upper, b->upper, precision, ARF_RND_CEIL);
}

/* An infinite end is not a value, so 0 times it is 0. */
static void multiply_ends(arf_t x, const arf_t a, const arf_t b, slong precision,
                          arf_rnd_t rounding)
{
    if (arf_is_zero(a) || arf_is_zero(b))
        arf_zero(x);
    else
        arf_mul(x, a, b, precision, rounding);
}

static bool straddles_zero(const tc_interval *a)
{
    return arf_sgn(a->lower) < 0 && arf_sgn(a->upper) > 0;
}

/* The product of b with the numbers from `low` to `high`, which have one sign. */
static void multiply_one_signed(tc_interval *x, const arf_t low, const arf_t high,
                                const tc_interval *b, slong precision)
{
    bool flips = arf_sgn(low) < 0;
    const arf_struct *least = flips ? b->upper : b->lower, *most = flips ? b->lower : b->upper;
    multiply_ends(x->lower, arf_sgn(least) < 0 ? high : low, least, precision, ARF_RND_FLOOR);
    multiply_ends(x->upper, arf_sgn(most) < 0 ? low : high, most, precision, ARF_RND_CEIL);
}

void tc_interval_multiply(tc_interval *x, const tc_interval *a, const tc_interval *b,
                          slong precision)
{
    if (!straddles_zero(a)) {
        multiply_one_signed(x, a->lower, a->upper, b, precision);
        return;
    }
    tc_interval other;
    tc_interval_init(&other);
    multiply_one_signed(x, a->lower, a->lower, b, precision);
    multiply_one_signed(&other, a->upper, a->upper, b, precision);
    arf_min(x->lower, x->lower, other.lower);
    arf_max(x->upper, x->upper, other.upper);
    tc_interval_clear(&other);
}

void tc_interval_max(tc_interval *x, const tc_interval *a, const tc_interval *b)
{
    arf_max(x->lower, a->lower, b->lower);
    arf_max(x->upper, a->upper, b->upper);
}

void tc_interval_hull(tc_interval *x, const tc_interval *a, const tc_interval *b)
{
    arf_min(x->lower, a->lower, b->lower);
    arf_max(x->upper, a->upper, b->upper);
}

void tc_interval_abs(tc_interval *x)
{
    bool straddles = straddles_zero(x);
    arf_abs(x->lower, x->lower);
    arf_abs(x->upper, x->upper);
    if (arf_cmp(x->lower, x->upper) > 0)
        arf_swap(x->lower, x->upper);
    if (straddles)
        arf_zero(x->lower);
}

typedef void rising_function(arb_t y, const arb_t x, ulong parameter, slong precision);

/* An end at +∞ stays there, and so does one at -∞. */
static void apply_rising(tc_interval *x, rising_function *function, ulong parameter,
                         slong precision)
{
    bool point = arf_equal(x->lower, x->upper);
    arb_t ball;
    arb_init(ball);
    for (int side = 0; side < 2; side++) {
        arf_struct *end = side ? x->upper : x->lower;
        if (!arf_is_finite(end))
            continue;
        if (!side || !point) {
            arb_set_arf(ball, end);
            function(ball, ball, parameter, precision);
        }
        if (arb_is_finite(ball))
            (side ? arb_get_ubound_arf : arb_get_lbound_arf)(end, ball, precision);
        else
            (side ? arf_pos_inf : arf_neg_inf)(end);
    }
    arb_clear(ball);
}

static void invert(tc_interval *x, slong precision)
{
    if (straddles_zero(x) || (arf_is_zero(x->lower) && arf_is_zero(x->upper))) {
        tc_interval_set_line(x);
        return;
    }
    arf_swap(x->lower, x->upper);
    if (arf_is_zero(x->lower))
        arf_neg_inf(x->lower);
    else
        arf_ui_div(x->lower, 1, x->lower, precision, ARF_RND_FLOOR);
    if (arf_is_zero(x->upper))
        arf_pos_inf(x->upper);
    else
        arf_ui_div(x->upper, 1, x->upper, precision, ARF_RND_CEIL);
}

void tc_interval_power(tc_interval *x, slong exponent, slong precision)
{
    if (exponent % 2 == 0)
        tc_interval_abs(x);
    if (FLINT_ABS(exponent) > 1)
        apply_rising(x, arb_pow_ui, (ulong)FLINT_ABS(exponent), precision);
    if (exponent < 0)
        invert(x, precision);
}

static void ball_root(arb_t y, const arb_t x, ulong degree, slong precision)
{
    if (arb_is_zero(x))
        arb_zero(y);
    else
        arb_root_ui(y, x, degree, precision);
}

static void ball_exp(arb_t y, const arb_t x, ulong unused, slong precision)
{
    (void)unused;
    arb_exp(y, x, precision);
}

static void ball_log(arb_t y, const arb_t x, ulong unused, slong precision)
{
    (void)unused;
    arb_log(y, x, precision);
}

static void cut_at_zero(tc_interval *x)
{
    if (arf_sgn(x->lower) < 0)
        arf_zero(x->lower);
    if (arf_sgn(x->upper) < 0)
        arf_zero(x->upper);
}

void tc_interval_root(tc_interval *x, ulong degree, slong precision)
{
    apply_rising(x, ball_root, degree, precision);
    cut_at_zero(x);
}

void tc_interval_exp(tc_interval *x, slong precision)
{
    apply_rising(x, ball_exp, 0, precision);
    cut_at_zero(x);
}

void tc_interval_log(tc_interval *x, slong precision)
{
    apply_rising(x, ball_log, 0, precision);
}
