#include "tests/bounds/definition.h"

/* Adds weight * p^u s^v r^w, where a negative power comes only with a weight of 0. */
static void add_term(fmpq_t sum, const fmpz_t count, slong weight, const fmpq *shares, slong u,
                     slong v, slong w)
{
    if (weight == 0)
        return;
    fmpq_t term, power;
    fmpq_init(term);
    fmpq_init(power);
    fmpz_mul_si(fmpq_numref(term), count, weight);
    slong powers[] = {u, v, w};
    for (int i = 0; i < 3; i++) {
        fmpq_pow_si(power, shares + i, powers[i]);
        fmpq_mul(term, term, power);
    }
    fmpq_add(sum, sum, term);
    fmpq_clear(term);
    fmpq_clear(power);
}

void defined_psi(fmpq_t value, tc_psi_form form, const tc_case *at)
{
    fmpq *shares = _fmpq_vec_init(3);
    fmpz_t count, factorial;
    fmpz_init(count);
    fmpz_init(factorial);
    fmpq_set(shares, at->p);
    fmpq_sub(shares + 1, &(fmpq){1, 1}, at->q);
    fmpq_sub(shares + 2, at->q, at->p);

    fmpq_set_si(value, form == TC_PSI_COMPLEMENT, 1);
    slong b = (slong)at->b;
    for (slong u = 1; u <= b; u++) {
        for (slong v = 1; u + v <= b; v++) {
            slong w = b - u - v, parts[] = {u, v, w};
            if (w > (slong)at->l - 1)
                continue;
            fmpz_fac_ui(count, at->b);
            for (int i = 0; i < 3; i++) {
                fmpz_fac_ui(factorial, (ulong)parts[i]);
                fmpz_divexact(count, count, factorial);
            }
            if (form == TC_PSI || form == TC_PSI_COMPLEMENT)
                add_term(value, count, form == TC_PSI ? 1 : -1, shares, u, v, w);
            else
                add_term(value, count, -w, shares, u, v, w - 1);
            if (form == TC_PSI_RISE)
                add_term(value, count, u, shares, u - 1, v, w);
            if (form == TC_PSI_FALL)
                add_term(value, count, v, shares, u, v - 1, w);
        }
    }
    _fmpq_vec_clear(shares, 3);
    fmpz_clear(count);
    fmpz_clear(factorial);
}

int defined_sign(const tc_case *at, const fmpq_t p, const fmpq_t q)
{
    fmpq_t value;
    fmpq_init(value);
    defined_psi(value, TC_PSI_COMPLEMENT, &(tc_case){p, q, NULL, at->b, at->l});
    fmpq_sub(value, at->c, value);
    int sign = fmpq_sgn(value);
    fmpq_clear(value);
    return sign;
}

static void random_probability(fmpq_t value, tc_random *random)
{
    uint64_t kind = tc_random_below(random, 20);
    uint64_t below = kind < 1   ? 1
                     : kind < 4 ? 10
                     : kind < 9 ? 1000
                     : kind < 12
                         ? 2 + tc_random_below(random, 30)
                         : 1 + (tc_random_bits(random) >> (2 + tc_random_below(random, 50)));
    fmpq_set_ui(value, tc_random_below(random, below + 1), below);
    if (kind >= 16)
        fmpq_div_2exp(value, value, tc_random_below(random, 133));
    if (kind >= 18)
        tc_one_minus(value, value);
}

static void owned_case_init(owned_case *owned, ulong b, ulong l)
{
    fmpq_init(owned->p);
    fmpq_init(owned->q);
    fmpq_init(owned->c);
    owned->at = (tc_case){owned->p, owned->q, owned->c, b, l};
}

/* Roughly uniform in the logarithm. */
static ulong random_size(tc_random *random, ulong largest)
{
    ulong shift = tc_random_below(random, FLINT_BIT_COUNT(largest)) * tc_random_below(random, 2);
    return 1 + tc_random_below(random, FLINT_MAX(largest >> shift, 1));
}

void random_case_init(owned_case *drawn, tc_random *random, ulong largest_b)
{
    ulong b = random_size(random, largest_b);
    owned_case_init(drawn, b, random_size(random, b + 2));
    random_probability(drawn->p, random);
    random_probability(drawn->q, random);
    random_probability(drawn->c, random);
    if (tc_random_below(random, 3) == 0) {
        /* q - p near l / b, where Ψ is neither near 0 nor near 1. */
        fmpq_set_ui(drawn->q, drawn->at.l * (80 + tc_random_below(random, 41)), 100 * b);
        fmpq_add(drawn->q, drawn->q, drawn->p);
        if (fmpq_cmp(drawn->q, &(fmpq){1, 1}) > 0)
            fmpq_set(drawn->q, drawn->c);
    }
    if (fmpq_cmp(drawn->p, drawn->q) > 0)
        fmpq_swap(drawn->p, drawn->q);
}

void written_case_init(owned_case *written, const char *p, const char *q, ulong b, ulong l,
                       const char *c)
{
    owned_case_init(written, b, l);
    CHECK(tc_rational_parse(written->p, p, strlen(p), test_context()) == TC_OK);
    CHECK(tc_rational_parse(written->q, q, strlen(q), test_context()) == TC_OK);
    CHECK(tc_rational_parse(written->c, c, strlen(c), test_context()) == TC_OK);
}

void owned_case_clear(owned_case *owned)
{
    fmpq_clear(owned->p);
    fmpq_clear(owned->q);
    fmpq_clear(owned->c);
}

void describe_case(const tc_case *at)
{
    tc_text text = {0};
    const fmpq *values[] = {at->p, at->q, at->c};
    for (int i = 0; i < 3; i++) {
        tc_text_printf(&text, "--%c ", "pqc"[i]);
        tc_format_fraction(&text, values[i]);
        tc_text_add_char(&text, ' ');
    }
    test_describe("%s--b %lu --l %lu", tc_text_string(&text), at->b, at->l);
    tc_text_clear(&text);
}

static bool has_figures(const tc_decimal *decimal, slong figures)
{
    char *text = fmpz_get_str(NULL, 10, decimal->mantissa);
    bool has = fmpz_is_zero(decimal->mantissa) || (slong)strlen(text) == figures;
    flint_free(text);
    return has;
}

bool is_narrow(fmpq_t lower, fmpq_t upper, const tc_enclosure *enclosure, slong digits)
{
    fmpq_t next;
    fmpq_init(next);
    tc_decimal_get_rational(lower, &enclosure->lower);
    tc_decimal_get_rational(upper, &enclosure->upper);
    tc_rational_set_scaled(next, &(fmpz){1}, enclosure->lower.exponent);
    fmpq_add(next, next, lower);
    bool narrow = fmpq_equal(lower, upper) || (fmpq_equal(next, upper) && !fmpq_is_zero(lower));
    fmpq_clear(next);
    return narrow && has_figures(&enclosure->lower, digits + 1) &&
           has_figures(&enclosure->upper, digits + 1);
}

bool is_narrowest(const tc_enclosure *enclosure, const fmpq_t value, slong digits)
{
    fmpq_t lower, upper;
    fmpq_init(lower);
    fmpq_init(upper);
    bool narrowest =
        is_narrow(lower, upper, enclosure, digits) &&
        (fmpq_equal(lower, upper) ? fmpq_equal(lower, value)
                                  : fmpq_cmp(lower, value) < 0 && fmpq_cmp(value, upper) < 0);
    fmpq_clear(lower);
    fmpq_clear(upper);
    return narrowest;
}
