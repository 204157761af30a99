#include "bounds/confidence.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "core/numbers/rational.h"
#include "tests/harness.h"

/* The sign of P(from <= successes <= to) - error, summed term by term in exact arithmetic. */
static int compare_chance(ulong n, ulong from, ulong to, double probability, const fmpq_t error)
{
    mpq_t exact;
    fmpq *v = _fmpq_vec_init(5), *p = v, *q = v + 1, *term = v + 2, *power = v + 3, *sum = v + 4;
    mpq_init(exact);
    mpq_set_d(exact, probability);
    fmpq_set_mpq(p, exact);
    fmpq_sub(q, &(fmpq){1, 1}, p);
    for (ulong k = from; k <= to; k++) {
        fmpq_one(term);
        fmpz_bin_uiui(fmpq_numref(term), n, k);
        fmpq_pow_si(power, p, (slong)k);
        fmpq_mul(term, term, power);
        fmpq_pow_si(power, q, (slong)(n - k));
        fmpq_addmul(sum, term, power);
    }
    int order = fmpq_cmp(sum, error);
    mpq_clear(exact);
    _fmpq_vec_clear(v, 5);
    return order;
}

TEST(confidence_limits_are_safe_and_tight)
{
    const fmpq errors[] = {{1, 20}, {1, 2}, {1, 4}, {1, 1000000000000}, {999, 1000}};
    for (size_t i = 0, cases = test_cases(300); i < cases; i++) {
        tc_random random = test_random(i);
        ulong n = tc_random_below(&random, i % 2 ? 5 : 60), k = tc_random_below(&random, n + 1);
        const fmpq *error = errors + i % TC_COUNT(errors);
        double lower, upper;
        test_describe("%lu of %lu", k, n);
        REQUIRE(tc_confidence_lower(&lower, k, n, error, test_context()) == TC_OK);
        REQUIRE(tc_confidence_upper(&upper, k, n, error, test_context()) == TC_OK);
        CHECK(k ? compare_chance(n, k, n, lower, error) <= 0 : lower == 0);
        CHECK(k < n ? compare_chance(n, 0, k, upper, error) <= 0 : upper == 1);
        CHECK(compare_chance(n, k, n, fmin(1, lower * (1 + 1e-15)), error) > 0);
        CHECK(compare_chance(n, 0, k, upper * (1 - 1e-15), error) > 0);
    }
}

TEST(confidence_limits_of_many_trials_match_the_beta_distribution)
{
    const ulong n = 100000, counts[] = {1, 17, 5000, 50000, 99999};
    for (size_t i = 0; i < TC_COUNT(counts); i++) {
        double lower, upper, k = (double)counts[i], rest = (double)n - k;
        REQUIRE(tc_confidence_lower(&lower, counts[i], n, &(fmpq){1, 100}, test_context()) ==
                TC_OK);
        REQUIRE(tc_confidence_upper(&upper, counts[i], n, &(fmpq){1, 100}, test_context()) ==
                TC_OK);
        CHECK(fabs(gsl_cdf_beta_P(lower, k, rest + 1) - 0.01) < 1e-8);
        CHECK(fabs(gsl_cdf_beta_Q(upper, k + 1, rest) - 0.01) < 1e-8);
    }
    double upper;
    REQUIRE(tc_confidence_upper(&upper, 0, TC_MAX_CONFIDENCE_TRIALS, &(fmpq){1, 20},
                                test_context()) == TC_OK);
    CHECK(fabs(upper / -expm1(log(0.05) / TC_MAX_CONFIDENCE_TRIALS) - 1) < 1e-14);
}

TEST(confidence_estimates_are_near_the_limits)
{
    fmpq_t error;
    fmpq_init(error);
    for (size_t i = 0, cases = test_cases(300); i < cases; i++) {
        tc_random random = test_random(i);
        ulong n = 1 + tc_random_below(&random, UWORD(2) << tc_random_below(&random, 30));
        ulong few = tc_random_below(&random, FLINT_MIN(n, 2000)), k = i % 2 ? 1 + few : n - few;
        double level = ldexp(1, -2 - (int)tc_random_below(&random, i % 3 ? 12 : 330)), lower;
        test_describe("%lu of %lu at %g", k, n, level);
        tc_rational_set_double(error, level);
        REQUIRE(tc_confidence_lower(&lower, k, n, error, test_context()) == TC_OK);
        CHECK(fabs(tc_confidence_estimate(k, n, level) / lower - 1) < 1e-4);
    }
    fmpq_clear(error);
}

TEST(confidence_trials_are_the_fewest)
{
    const struct {
        ulong events;
        fmpq rate, error;
        ulong trials;
    } known[] = {
        {0, {1, 20}, {1, 20}, 59}, /* Wilks's sample sizes */
        {1, {1, 20}, {1, 20}, 93}, {2, {1, 20}, {1, 20}, 124}, {0, {1, 100}, {1, 100}, 459},
        {0, {2, 3}, {1, 27}, 3},   {1, {2, 3}, {7, 27}, 3}, /* ties that no ball decides */
    };
    ulong trials;
    for (size_t i = 0; i < TC_COUNT(known); i++) {
        CHECK(tc_confidence_trials(&trials, known[i].events, &known[i].rate, &known[i].error,
                                   test_context()) == TC_OK);
        CHECK(trials == known[i].trials);
    }
    CHECK(tc_confidence_trials(&trials, 0, &(fmpq){1, 1000000000000}, &(fmpq){1, 20},
                               test_context()) == TC_LIMIT);
}
