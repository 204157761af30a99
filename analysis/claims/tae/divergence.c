/* Appendix A.7: the divergence between the densities of a cloud and of its embedding. */
#include "analysis/claims/families/spaces.h"
#include "analysis/claims/list.h"
#include "core/numbers/enclosure.h"

enum { NORMALISED, UNNORMALISED };
enum { FIRST_BITS = 64, MOST_BITS = 4096, SHOWN_FIGURES = 6 };

static const tc_space_family clouds[] = {{4, 5, 0, 0, 0}, {5, 9, 0, 0, 0}};
static const int inverse_sigmas[] = {1, 10, 100};

/* f(x) = Σ_y exp(-(d(x, y) / diam)² / σ) */
static void density(arb_ptr values, const tc_small_space *space, int inverse_sigma, bool normalise,
                    slong precision)
{
    arb_t term, total;
    arb_init(term);
    arb_init(total);
    for (int i = 0; i < space->count; i++) {
        arb_one(values + i);
        for (int j = 0; j < i; j++) {
            arb_set_si(term, -inverse_sigma * space->distance[i][j] * space->distance[i][j]);
            arb_div_si(term, term, space->diameter * space->diameter, precision);
            arb_exp(term, term, precision);
            arb_add(values + i, values + i, term, precision);
            arb_add(values + j, values + j, term, precision);
        }
    }
    for (int i = 0; i < space->count; i++)
        arb_add(total, total, values + i, precision);
    for (int i = 0; i < space->count && normalise; i++)
        arb_div(values + i, values + i, total, precision);
    arb_clear(term);
    arb_clear(total);
}

static void show_ball(tc_text *text, const arb_t ball, tc_rounding rounding)
{
    tc_enclosure ends = {0};
    tc_enclosure_set_ball(&ends, ball, SHOWN_FIGURES - 1);
    const tc_decimal *end = rounding == TC_ROUND_UP ? &ends.upper : &ends.lower;
    tc_format_scaled(text, end->mantissa, end->exponent);
    tc_enclosure_clear(&ends);
}

static void show_witness(tc_inquiry *inquiry, const arb_t divergence, arb_srcptr data,
                         arb_srcptr codes, int count)
{
    tc_text_add(&inquiry->witness, "KL ≤ ");
    show_ball(&inquiry->witness, divergence, TC_ROUND_UP);
    for (int i = 0; i < count; i++) {
        tc_text_printf(&inquiry->working, "Point %d: f_X = ", i + 1);
        show_ball(&inquiry->working, data + i, TC_ROUND_DOWN);
        tc_text_add(&inquiry->working, "..., f_Z = ");
        show_ball(&inquiry->working, codes + i, TC_ROUND_DOWN);
        tc_text_add(&inquiry->working, "...\n");
    }
    tc_text_add(&inquiry->working, "KL = Σ f_X log(f_X / f_Z)\n");
}

/* 0 if the ball does not tell. A negative divergence becomes the witness. */
static int sign_of_divergence(tc_inquiry *inquiry, const tc_small_space *first,
                              const tc_small_space *second, int inverse_sigma, slong precision)
{
    bool normalise = inquiry->claim->variant == NORMALISED;
    arb_ptr data = _arb_vec_init(first->count), codes = _arb_vec_init(first->count);
    arb_t divergence, term;
    arb_init(divergence);
    arb_init(term);
    density(data, first, inverse_sigma, normalise, precision);
    density(codes, second, inverse_sigma, normalise, precision);
    for (int i = 0; i < first->count; i++) {
        arb_div(term, data + i, codes + i, precision);
        arb_log(term, term, precision);
        arb_addmul(divergence, term, data + i, precision);
    }
    int sign = arb_sgn_nonzero(divergence);
    if (sign < 0)
        show_witness(inquiry, divergence, data, codes, first->count);
    _arb_vec_clear(data, first->count);
    _arb_vec_clear(codes, first->count);
    arb_clear(divergence);
    arb_clear(term);
    return sign;
}

static tc_status is_not_negative(tc_inquiry *inquiry, const tc_small_space *first,
                                 const tc_small_space *second, int inverse_sigma)
{
    inquiry->cases++;
    for (slong precision = FIRST_BITS; precision <= MOST_BITS; precision *= 4) {
        int sign = sign_of_divergence(inquiry, first, second, inverse_sigma, precision);
        if (sign != 0)
            return sign > 0 ? TC_OK : TC_FALSE;
    }
    return tc_fail(inquiry->context, TC_UNDECIDED, "%d bits do not tell KL from 0", MOST_BITS);
}

/* Then the densities are the same, and the divergence is exactly 0. */
static bool differ_only_in_scale(const tc_small_space *first, const tc_small_space *second)
{
    for (int i = 0; i < first->count; i++)
        if (first->distance[0][i] * second->diameter != second->distance[0][i] * first->diameter)
            return false;
    return true;
}

static tc_status compare_clouds(tc_inquiry *inquiry, const tc_small_space *second, void *data)
{
    const tc_small_space *first = *(const tc_small_space **)data;
    if (first->count != second->count || differ_only_in_scale(first, second))
        return TC_OK;
    for (size_t i = 0; i < TC_COUNT(inverse_sigmas); i++)
        TC_TRY_AT(inquiry, is_not_negative(inquiry, first, second, inverse_sigmas[i]), "σ = %s",
                  tc_ratio_words(tc_over(1, inverse_sigmas[i])).text);
    return TC_OK;
}

static tc_status each_embedding(tc_inquiry *inquiry, const tc_small_space *space, void *data)
{
    (void)data;
    return tc_each_other_space(inquiry, clouds, "Z", compare_clouds, &space);
}

static tc_status divergence(tc_inquiry *inquiry)
{
    tc_status status = tc_each_space(inquiry, clouds, each_embedding, NULL);
    tc_cover(inquiry, TC_VERDICT_CHECKED, "σ = 1, 0.1, 0.01");
    return status;
}

#define BY_BALLS                                                                                   \
    "The sign of KL is certified in ball arithmetic for every two clouds of one size in the "      \
    "scope, with their points matched in order. Each cloud's distances are divided by the "        \
    "greatest."

TC_CLAIM(tae_kl, divergence(inquiry), .id = "tae.kl",
         .statement = "KL_σ ≥ 0, for densities normalised to sum to 1", .place = TC_TAE "A.7",
         .method = BY_BALLS, .expected = TC_VERDICT_CHECKED);

TC_CLAIM(tae_kl_unnormalised, divergence(inquiry), .id = "tae.kl.unnormalised",
         .statement = "KL_σ ≥ 0 without that normalisation", .place = TC_VARIATION "tae.kl",
         .method = BY_BALLS, .expected = TC_VERDICT_REFUTED, .variant = UNNORMALISED);
