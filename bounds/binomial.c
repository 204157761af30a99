#include "bounds/binomial.h"

#include <flint/ulong_extras.h>
#include <stdbool.h>

/* Both sums start from the term w = k - 1 and walk down: term j + 1 is term j times
 * (k - 1 - j) / (n - k + 2 + j) times x / r. These ratios fall as j grows. */

enum { FEW_TERMS = 24 };

void tc_binomial_coefficient(arb_t value, ulong n, ulong k, slong precision)
{
    if (FLINT_MIN(k, n - k) < (ulong)(64 + precision)) {
        arb_bin_uiui(value, n, FLINT_MIN(k, n - k), precision);
        return;
    }
    arb_t factorial;
    arb_init(factorial);
    arb_fac_ui(value, n, precision);
    arb_fac_ui(factorial, k, precision);
    arb_div(value, value, factorial, precision);
    arb_fac_ui(factorial, n - k, precision);
    arb_div(value, value, factorial, precision);
    arb_clear(factorial);
}

/* How many terms matter, and a bound on the rest in units of the first. A term below the first lies
 * past the peak, so it bounds each one after it. */
static ulong count_terms(mag_t rest, ulong n, ulong k, const arb_t odds, slong precision)
{
    mag_t ratio;
    mag_init(ratio);
    arb_get_mag(ratio, odds);
    mag_one(rest);
    ulong count = 0;
    for (; count < k && mag_cmp_2exp_si(rest, -precision) > 0; count++) {
        mag_mul(rest, rest, ratio);
        mag_mul_ui(rest, rest, k - 1 - count);
        mag_div_ui(rest, rest, n - k + 2 + count);
    }
    mag_mul_ui(rest, rest, k - count);
    mag_clear(ratio);
    return count;
}

/* The first `count` terms, in units of the first. Horner's rule by rectangular splitting: one
 * multiplication in `stride` is at full length, and the others are by single words. */
static void sum_terms(arb_t sum, ulong n, ulong k, ulong count, const arb_t odds, slong precision)
{
    ulong stride = precision < 512 ? 1 : n_sqrt(count);
    arb_ptr powers = _arb_vec_init((slong)stride + 1);
    _arb_vec_set_powers(powers, odds, (slong)stride + 1, precision);

    ulong denominator = 1;
    arb_set(sum, powers + (count - 1) % stride);
    for (ulong j = count - 1; j-- > 0;) {
        if ((j + 1) % stride == 0)
            arb_mul(sum, sum, powers + stride, precision);
        ulong below = n - k + 2 + j, product;
        if (__builtin_mul_overflow(denominator, below, &product)) {
            arb_div_ui(sum, sum, denominator, precision);
            product = below;
        }
        denominator = product;
        arb_mul_ui(sum, sum, k - 1 - j, precision);
        arb_addmul_ui(sum, powers + j % stride, denominator, precision);
    }
    arb_div_ui(sum, sum, denominator, precision);
    _arb_vec_clear(powers, (slong)stride + 1);
}

static void sum_directly(arb_t sum, ulong n, ulong k, const arb_t r, const arb_t x, slong precision)
{
    arb_pow_ui(sum, x, n - k + 1, precision);
    if (k == 1)
        return;
    arb_t factor, series;
    mag_t rest;
    arb_init(factor);
    arb_init(series);
    mag_init(rest);

    arb_div(factor, x, r, precision);
    ulong count = k <= FEW_TERMS ? k : count_terms(rest, n, k, factor, precision);
    sum_terms(series, n, k, count, factor, precision);
    arb_add_error_mag(series, rest);
    arb_mul(sum, sum, series, precision);
    arb_pow_ui(factor, r, k - 1, precision);
    arb_mul(sum, sum, factor, precision);
    tc_binomial_coefficient(factor, n, k - 1, precision);
    arb_mul(sum, sum, factor, precision);

    arb_clear(factor);
    arb_clear(series);
    mag_clear(rest);
}

static bool is_past_peak(ulong n, ulong k, const arb_t r, const arb_t x)
{
    arf_t down, up;
    arf_init(down);
    arf_init(up);
    arf_mul_ui(down, arb_midref(x), k - 1, 32, ARF_RND_DOWN);
    arf_mul_ui(up, arb_midref(r), n - k + 2, 32, ARF_RND_DOWN);
    bool past = arf_cmp(down, up) > 0;
    arf_clear(down);
    arf_clear(up);
    return past;
}

void tc_binomial_head(arb_t sum, ulong n, ulong k, const arb_t r, const arb_t x, slong precision)
{
    if (k == 0 || (arb_is_zero(x) && k <= n)) {
        arb_zero(sum);
    } else if (k > n || arb_is_zero(r)) {
        arb_add(sum, r, x, precision);
        arb_pow_ui(sum, sum, n, precision);
    } else if (k <= FEW_TERMS || !is_past_peak(n, k, r, x)) {
        sum_directly(sum, n, k, r, x, precision);
    } else {
        /* The head holds the peak, so this difference loses a bit or two at most. */
        arb_t tail;
        arb_init(tail);
        sum_directly(tail, n, n + 1 - k, x, r, precision);
        tc_binomial_head(sum, n, n + 1, r, x, precision);
        arb_sub(sum, sum, tail, precision);
        arb_clear(tail);
    }
}

void tc_binomial_tail(arb_t sum, ulong n, ulong k, const arb_t r, const arb_t x, slong precision)
{
    tc_binomial_head(sum, n, n + 1 - k, x, r, precision);
}

/* Binary splitting over the ratios (n - w) r / ((w + 1) x) for w in [from, to): their product is
 * up / down, and the sum of their partial products is sum / down. */
typedef struct {
    fmpz_t up, down, sum;
} ratios;

static void ratios_clear(ratios *part)
{
    fmpz_clear(part->up);
    fmpz_clear(part->down);
    fmpz_clear(part->sum);
}

static void split(ratios *part, ulong n, ulong from, ulong to, const fmpz_t r, const fmpz_t x)
{
    if (to - from == 1) {
        fmpz_mul_ui(part->up, r, n - from);
        fmpz_mul_ui(part->down, x, from + 1);
        fmpz_set(part->sum, part->up);
        return;
    }
    ratios later = {0};
    ulong middle = from + (to - from) / 2;
    split(part, n, from, middle, r, x);
    split(&later, n, middle, to, r, x);
    fmpz_mul(part->sum, part->sum, later.down);
    fmpz_addmul(part->sum, part->up, later.sum);
    fmpz_mul(part->up, part->up, later.up);
    fmpz_mul(part->down, part->down, later.down);
    ratios_clear(&later);
}

void tc_binomial_head_exact(fmpz_t sum, ulong n, ulong k, const fmpz_t r, const fmpz_t x)
{
    ratios all = {0};
    if (k > n / 2 + 1 || k > n) {
        tc_binomial_head_exact(all.sum, n, n + 1 - k, x, r);
        fmpz_add(sum, r, x);
        fmpz_pow_ui(sum, sum, n);
        fmpz_sub(sum, sum, all.sum);
    } else if (k == 0 || fmpz_is_zero(x)) {
        fmpz_zero(sum);
    } else {
        fmpz_pow_ui(sum, x, n);
        if (k > 1) {
            split(&all, n, 0, k - 1, r, x);
            fmpz_add(all.sum, all.sum, all.down);
            fmpz_mul(sum, sum, all.sum);
            fmpz_divexact(sum, sum, all.down);
        }
    }
    ratios_clear(&all);
}
