#include "bounds/band/band.h"

#include <math.h>

#include "bounds/confidence.h"
#include "core/numbers/rational.h"
#include "tests/harness.h"

/* P(U(k) < heights[k - 1] for some k), exactly, by Bolshev's recursion on the last crossing:
 * P(m) = 1 - sum over k <= m of C(m, k - 1) heights[m - k]^(m - k + 1) P(k - 1), where P(m) is the
 * chance that m variables stay above the last m heights. */
static void exact_crossing(fmpq_t chance, const double *heights, size_t n)
{
    fmpq *safe = _fmpq_vec_init((slong)n + 3), *term = safe + n + 1, *ways = safe + n + 2;
    for (size_t m = 0; m <= n; m++) {
        fmpq_one(safe + m);
        for (size_t above = 0; above < m; above++) {
            tc_rational_set_double(term, heights[n - 1 - above]);
            fmpq_pow_si(term, term, (slong)(m - above));
            fmpz_bin_uiui(fmpq_numref(ways), m, above);
            fmpq_mul(term, term, ways);
            fmpq_submul(safe + m, term, safe + above);
        }
    }
    fmpq_sub(chance, &(fmpq){1, 1}, safe + n);
    _fmpq_vec_clear(safe, (slong)n + 3);
}

/* The bound, which every instruction set must give alike. */
static double crossing_bound(const tc_boundary *boundary)
{
    double chances[TC_ISA_AVX512 + 1];
    for (tc_isa isa = TC_ISA_BASELINE; isa <= tc_best_isa(); isa++) {
        REQUIRE(TC_SELECT_KERNEL(tc_crossing_chance, isa)(&chances[isa], boundary, 1e-12,
                                                          test_context()) == TC_OK);
        CHECK(chances[isa] == chances[0]);
    }
    return chances[0];
}

TEST(crossing_chance_bounds_the_exact_one_closely)
{
    enum { MOST = 24 };
    fmpq_t exact, bound;
    fmpq_init(exact);
    fmpq_init(bound);
    for (size_t i = 0, cases = test_cases(150); i < cases; i++) {
        tc_random random = test_random(i);
        tc_step steps[MOST];
        double heights[MOST], height = 0, top = i % 5 ? tc_random_uniform(&random) : 3;
        tc_boundary boundary = {1 + tc_random_below(&random, MOST), 0, steps};
        for (size_t rank = 1; rank <= boundary.trials; rank++) {
            if (tc_random_below(&random, 3)) {
                double rise = (double)tc_random_below(&random, 3) / (double)boundary.trials;
                height = fmin(1, height + top * rise);
                steps[boundary.count++] = (tc_step){rank, height};
            }
            heights[rank - 1] = height;
        }
        exact_crossing(exact, heights, boundary.trials);
        double chance = crossing_bound(&boundary);
        tc_rational_set_double(bound, chance);
        CHECK(fmpq_cmp(exact, bound) <= 0);
        CHECK(chance < fmpq_get_d(exact) + 1e-10);
    }
    fmpq_clear(exact);
    fmpq_clear(bound);
}

/* Daniels's theorem: the line of slope s is crossed with chance s, for any number of variables. */
TEST(crossing_chance_of_a_line_is_its_slope)
{
    enum { TRIALS = 4096 };
    static tc_step steps[TRIALS];
    for (int eighths = 1; eighths < 8; eighths += 6) {
        for (size_t rank = 1; rank <= TRIALS; rank++)
            steps[rank - 1] = (tc_step){rank, eighths / 8.0 * (double)rank / TRIALS};
        double excess = crossing_bound(&(tc_boundary){TRIALS, TRIALS, steps}) - eighths / 8.0;
        CHECK(0 <= excess && excess < 1e-9);
    }
}

static double limit_of(const tc_band *band, size_t below)
{
    double limit;
    REQUIRE(tc_band_lower(&limit, band, below, test_context()) == TC_OK);
    return limit;
}

TEST(band_spends_its_error_and_no_more)
{
    const fmpq errors[] = {{1, 20}, {1, 5}, {1, 100000}, {1, 2}, {99, 100}, {1, 1000000000000}};
    fmpq_t exact;
    fmpq_init(exact);
    for (size_t n = 1; n <= 30; n += 1 + n / 4)
        for (size_t e = 0; e < TC_COUNT(errors); e++) {
            tc_band band;
            double heights[30];
            test_describe("%zu trials, error %zu", n, e);
            REQUIRE(tc_band_init(&band, n, TC_EVERY_THRESHOLD, errors + e, test_context()) ==
                    TC_OK);
            for (size_t k = 1; k <= n; k++)
                heights[k - 1] = limit_of(&band, k);
            exact_crossing(exact, heights, n);
            CHECK(band.everywhere && fmpq_cmp(exact, errors + e) <= 0);
            CHECK(e >= 3 || fmpq_get_d(exact) > 0.95 * fmpq_get_d(errors + e));
            tc_band_clear(&band);
        }
    fmpq_clear(exact);
}

TEST(band_is_no_looser_than_sharing_the_error)
{
    const size_t trials[] = {1, 7, 62, 1500, 20000}, thresholds[] = {1, 3, 30, 1000};
    for (size_t i = 0; i < TC_COUNT(trials) * TC_COUNT(thresholds); i++) {
        size_t n = trials[i / TC_COUNT(thresholds)], count = thresholds[i % TC_COUNT(thresholds)];
        tc_band band;
        test_describe("%zu trials, %zu thresholds", n, count);
        REQUIRE(tc_band_init(&band, n, count, &(fmpq){1, 20}, test_context()) == TC_OK);
        for (size_t eighths = 0; eighths <= 8; eighths++) {
            size_t k = n * eighths / 8;
            double shared, exact, limit = limit_of(&band, k);
            CHECK(tc_confidence_lower(&shared, k, n, &(fmpq){1, 20 * (slong)count},
                                      test_context()) == TC_OK);
            CHECK(tc_confidence_lower(&exact, k, n, band.local_error, test_context()) == TC_OK);
            CHECK(limit >= shared && (count > 1 || limit == shared));
            CHECK(fabs(limit - exact) <= 1e-7 * exact);
        }
        tc_band_clear(&band);
    }
}

/* With this many trials, ranks share steps. */
TEST(band_covers_sorted_uniform_samples)
{
    enum { TRIALS = 2000 };
    static double limits[TRIALS], sums[TRIALS + 1];
    tc_band band;
    REQUIRE(tc_band_init(&band, TRIALS, TC_EVERY_THRESHOLD, &(fmpq){1, 5}, test_context()) ==
            TC_OK);
    CHECK(0 < band.boundary.count && band.boundary.count < TRIALS);
    for (size_t k = 0; k < TRIALS; k++)
        limits[k] = limit_of(&band, k + 1);
    size_t cases = test_cases(1500), crossed = 0;
    for (size_t i = 0; i < cases; i++) {
        tc_random random = test_random(i);
        for (size_t k = 0; k <= TRIALS; k++)
            sums[k] = (k ? sums[k - 1] : 0) - log(1 - tc_random_uniform(&random));
        bool wrong = false;
        for (size_t k = 0; k < TRIALS; k++)
            wrong |= sums[k] / sums[TRIALS] < limits[k];
        crossed += wrong;
    }
    CHECK((double)crossed < 0.2 * (double)cases + 2 * sqrt((double)cases));
    CHECK((double)crossed > 0.12 * (double)cases);
    tc_band_clear(&band);
}
