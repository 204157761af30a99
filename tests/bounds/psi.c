#include "bounds/psi/ball.h"
#include "bounds/psi/exact.h"
#include "bounds/psi/polynomial.h"
#include "bounds/psi/value.h"
#include "tests/bounds/definition.h"

TEST(every_form_matches_the_triple_sum)
{
    fmpq_t defined, exact;
    tc_enclosure enclosure;
    fmpq_init(defined);
    fmpq_init(exact);
    tc_enclosure_init(&enclosure);
    for (size_t i = 0, cases = test_cases(2000); i < cases; i++) {
        tc_random random = test_random(i);
        owned_case drawn;
        random_case_init(&drawn, &random, 14);
        describe_case(&drawn.at);
        tc_psi_form form = (tc_psi_form)(i % 4);
        slong digits = 1 + (slong)tc_random_below(&random, i % 7 ? 30 : 300);

        defined_psi(defined, form, &drawn.at);
        CHECK(tc_psi_exact(exact, form, &drawn.at, test_context()) == TC_OK);
        CHECK(fmpq_equal(exact, defined));
        CHECK(tc_psi_enclose(&enclosure, form, &drawn.at, digits, test_context()) == TC_OK);
        CHECK(is_narrowest(&enclosure, defined, digits));
        owned_case_clear(&drawn);
    }
    fmpq_clear(defined);
    fmpq_clear(exact);
    tc_enclosure_clear(&enclosure);
}

/* Large enough for sums to be cut short, taken from the other end, and split into rectangles. */
TEST(balls_hold_the_exact_value_and_are_narrow)
{
    fmpq_t exact;
    arb_t ball;
    fmpq_init(exact);
    arb_init(ball);
    for (size_t i = 0, cases = test_cases(400); i < cases; i++) {
        tc_random random = test_random(i);
        owned_case drawn;
        random_case_init(&drawn, &random, 500);
        describe_case(&drawn.at);
        tc_psi_form form = (tc_psi_form)(i % 4);
        slong precision = 10 + (slong)tc_random_below(&random, i % 3 ? 60 : 900);

        CHECK(tc_psi_exact(exact, form, &drawn.at, test_context()) == TC_OK);
        tc_psi_ball(ball, form, &drawn.at, precision);
        CHECK(arb_contains_fmpq(ball, exact));
        CHECK(arb_rel_accuracy_bits(ball) >= precision - 4);
        owned_case_clear(&drawn);
    }
    fmpq_clear(exact);
    arb_clear(ball);
}

TEST(comparison_finds_ties_and_near_ties)
{
    fmpq_t nudge;
    fmpq_init(nudge);
    for (size_t i = 0, cases = test_cases(600); i < cases; i++) {
        tc_random random = test_random(i);
        owned_case drawn;
        random_case_init(&drawn, &random, 12);
        int expected = (int)(i % 3) - 1, sign = 2;
        defined_psi(drawn.c, TC_PSI_COMPLEMENT, &drawn.at);
        fmpq_mul_si(nudge, drawn.c, expected);
        fmpq_div_2exp(nudge, nudge, 1 + tc_random_below(&random, 500));
        fmpq_add(drawn.c, drawn.c, nudge);
        describe_case(&drawn.at);
        if (fmpq_cmp(drawn.c, &(fmpq){1, 1}) <= 0) {
            CHECK(tc_psi_compare(&sign, &drawn.at, 30, test_context()) == TC_OK);
            CHECK(sign == expected);
        }
        owned_case_clear(&drawn);
    }
    fmpq_clear(nudge);
}

TEST(the_polynomial_takes_the_defined_values)
{
    fmpz_mpoly_ctx_t ring;
    fmpz_mpoly_t psi;
    fmpq_t defined, value;
    fmpz_mpoly_ctx_init(ring, TC_PSI_VARIABLES, ORD_LEX);
    fmpz_mpoly_init(psi, ring);
    fmpq_init(defined);
    fmpq_init(value);
    fmpz p = 2, r = 3, s = 6, *shares[] = {&p, &r, &s};
    for (ulong b = 1; b <= 9; b++) {
        for (ulong l = 1; l <= 10; l++) {
            defined_psi(defined, TC_PSI, &(tc_case){&(fmpq){2, 11}, &(fmpq){5, 11}, NULL, b, l});
            tc_psi_polynomial(psi, b, l, ring);
            CHECK(fmpz_mpoly_evaluate_all_fmpz(fmpq_numref(value), psi, shares, ring));
            fmpz_pow_ui(fmpq_denref(value), &(fmpz){11}, b);
            fmpq_canonicalise(value);
            CHECK(fmpq_equal(value, defined));
        }
    }
    fmpq_clear(defined);
    fmpq_clear(value);
    fmpz_mpoly_clear(psi, ring);
    fmpz_mpoly_ctx_clear(ring);
}
