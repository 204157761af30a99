/* What the code takes from FLINT, Arb, MPFR and GSL at edges on which their manuals say little. */
#include <float.h>
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

#include "core/numbers/rational.h"
#include "tests/harness.h"

/* A bound on an error is infinite where it cannot be finite, and is never taken for 0. */
TEST(magnitudes_fail_upwards)
{
    mag_t zero, one, bound;
    mag_init(zero);
    mag_init(one);
    mag_init(bound);
    mag_one(one);
    mag_div(bound, one, zero);
    CHECK(mag_is_inf(bound));
    mag_expm1(bound, bound);
    CHECK(mag_is_inf(bound));
    mag_addmul(one, zero, bound);
    CHECK(mag_is_inf(one));
    mag_set_d(bound, 0x1p-1074);
    CHECK(mag_cmp_2exp_si(bound, -1074) >= 0);
    mag_clear(zero);
    mag_clear(one);
    mag_clear(bound);
}

TEST(balls_at_zero)
{
    arb_t zero, value;
    arb_init(zero);
    arb_init(value);
    arb_pow_ui(value, zero, 0, 64);
    CHECK(arb_is_one(value));
    arb_pow_ui(value, zero, 1000000, 64);
    CHECK(arb_is_zero(value));
    arb_log(value, zero, 64);
    CHECK(!arb_is_finite(value) && arb_sgn_nonzero(value) == 0);
    arb_inv(value, zero, 64);
    CHECK(!arb_is_finite(value) && !arb_le(value, zero) && !arb_gt(value, zero));
    arb_clear(zero);
    arb_clear(value);
}

TEST(an_infinite_end_of_an_interval_computes_as_a_limit)
{
    arf_t end, value;
    arf_init(end);
    arf_init(value);
    arf_neg_inf(end);
    arf_ui_div(value, 1, end, 64, ARF_RND_FLOOR);
    CHECK(arf_is_zero(value));
    arf_mul_si(value, end, -3, 64, ARF_RND_FLOOR);
    CHECK(arf_is_pos_inf(value) && arf_cmpabs_2exp_si(value, 1000000) > 0);
    arf_add(value, end, end, 64, ARF_RND_CEIL);
    CHECK(arf_is_neg_inf(value));
    arf_clear(end);
    arf_clear(value);
}

/* FLINT changes its method where an integer leaves a word. */
static void draw_near_a_power_of_two(fmpz_t integer, tc_random *random)
{
    static const ulong powers[] = {2, 31, 32, 61, 62, 63, 64, 65, 128};
    fmpz_one(integer);
    fmpz_mul_2exp(integer, integer, powers[tc_random_below(random, TC_COUNT(powers))]);
    fmpz_add_ui(integer, integer, tc_random_below(random, 5));
    fmpz_sub_ui(integer, integer, 2);
}

static void draw_rational(fmpq_t value, tc_random *random)
{
    draw_near_a_power_of_two(fmpq_numref(value), random);
    draw_near_a_power_of_two(fmpq_denref(value), random);
    fmpq_canonicalise(value);
    if (tc_random_below(random, 2))
        fmpq_neg(value, value);
}

static int sign_of(int value)
{
    return (value > 0) - (value < 0);
}

TEST(rationals_compare_as_in_gmp)
{
    fmpq_t a, b;
    mpq_t x, y;
    fmpq_init(a);
    fmpq_init(b);
    mpq_inits(x, y, NULL);
    for (size_t index = 0; index < test_cases(3000); index++) {
        tc_random random = test_random(index);
        draw_rational(a, &random);
        draw_rational(b, &random);
        fmpq_get_mpq(x, a);
        fmpq_get_mpq(y, b);
        ulong whole = tc_random_below(&random, 5);
        CHECK(sign_of(fmpq_cmp(a, b)) == sign_of(mpq_cmp(x, y)));
        CHECK(sign_of(fmpq_cmp_ui(a, whole)) == sign_of(mpq_cmp_ui(x, whole, 1)));
        fmpq_mul_si(a, a, 0);
        CHECK(fmpq_is_zero(a) && fmpq_is_canonical(a));
    }
    fmpq_clear(a);
    fmpq_clear(b);
    mpq_clears(x, y, NULL);
}

TEST(the_simplest_fraction_takes_its_ends_in_either_order)
{
    fmpq_t simplest;
    fmpq_init(simplest);
    fmpq_simplest_between(simplest, &(fmpq){3, 5}, &(fmpq){2, 5});
    CHECK(fmpq_equal(simplest, &(fmpq){1, 2}));
    fmpq_clear(simplest);
}

TEST(rounding_down_holds_where_doubles_overflow_and_underflow)
{
    static const struct {
        const char *number;
        double below;
    } cases[] = {{"1e400", DBL_MAX},      {"-1e400", -INFINITY},   {"1e-400", 0},
                 {"-1e-400", -0x1p-1074}, {"9.8e-324", 0x1p-1074}, {"0.1", 0x1.9999999999999p-4}};
    fmpq_t value;
    fmpq_init(value);
    for (size_t i = 0; i < TC_COUNT(cases); i++) {
        const char *number = cases[i].number;
        test_describe("%s", number);
        REQUIRE(tc_rational_parse(value, number, strlen(number), test_context()) == TC_OK);
        CHECK(tc_rational_below(value) == cases[i].below);
    }
    fmpq_clear(value);
}

/* GSL's handler of errors would abort, and belongs to the program that loaded the library. */
TEST(far_tails_are_no_error_to_gsl)
{
    for (int doublings = 0; doublings <= 16; doublings += 2) {
        double freedom = ldexp(1, doublings);
        for (int power = -60; power <= 60; power++) {
            double x = freedom * exp2(power / 2.0);
            CHECK(fabs(gsl_cdf_chisq_P(x, freedom) + gsl_cdf_chisq_Q(x, freedom) - 1) < 1e-9);
            double tail = gsl_cdf_tdist_Q(x, freedom);
            CHECK(tail >= 0 && tail <= 0.5);
        }
    }
}
