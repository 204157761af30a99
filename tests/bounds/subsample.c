/* The bounds on d_H against exact enumeration. */
#include <math.h>
#include <stdlib.h>

#include "bounds/subsample/tails.h"
#include "bounds/subsample/union.h"
#include "core/runtime/rounding.h"
#include "tests/bounds/small_spaces.h"
#include "tests/core/clouds.h"

enum { MOST = 8, MOST_SUBSETS = 70, MANY_COORDINATES = 3 };

static const size_t all_sizes[MOST] = {1, 2, 3, 4, 5, 6, 7, 8};

/* The sign of a finite or infinite double less a rational. */
static int compare(double value, const fmpq_t exact)
{
    mpq_t rational;
    mpq_init(rational);
    fmpq_get_mpq(rational, exact);
    MPFR_DECL_INIT(number, 53);
    mpfr_set_d(number, value, MPFR_RNDN);
    int sign = mpfr_cmp_q(number, rational);
    mpq_clear(rational);
    return sign;
}

static bool contains(tc_bracket bracket, const fmpq_t exact)
{
    return compare(bracket.lower, exact) <= 0 && compare(bracket.upper, exact) >= 0;
}

static void add_double(fmpq_t sum, double value)
{
    mpq_t rational;
    fmpq_t term;
    mpq_init(rational);
    fmpq_init(term);
    mpq_set_d(rational, value);
    fmpq_set_mpq(term, rational);
    fmpq_add(sum, sum, term);
    fmpq_clear(term);
    mpq_clear(rational);
}

static size_t enumerate(double *values, const tc_distances *distances, size_t m)
{
    size_t count = 0;
    uint32_t subset[MOST];
    for (unsigned set = 1; set < 1U << distances->count; set++)
        if (test_members(subset, set) == m)
            values[count++] = test_hausdorff(distances, subset, m);
    return count;
}

static void check_law(const tc_tail_bounds *bounds, const double *values, size_t count)
{
    fmpq_t exact;
    fmpq_init(exact);
    bool infinite = false;
    for (size_t k = 0; k < count; k++)
        if (!(infinite |= isinf(values[k])))
            add_double(exact, values[k]);
    fmpz_mul_ui(fmpq_denref(exact), fmpq_denref(exact), count);
    fmpq_canonicalise(exact);
    tc_bracket mean = tc_hausdorff_mean(bounds);
    CHECK(infinite ? isinf(mean.upper) : contains(mean, exact));

    /* The tail steps at each value, so try both sides of it. */
    for (size_t k = 0; k < 2 * count + 2; k++) {
        double t = k / 2 == count ? (double)(k % 2) * 1e308 : values[k / 2];
        t = k % 2 ? nextafter(t, 0) : t;
        ulong beyond = 0;
        for (size_t other = 0; other < count; other++)
            beyond += values[other] > t;
        fmpq_set_ui(exact, beyond, count);
        CHECK(contains(tc_hausdorff_tail(bounds, t), exact));
    }
    fmpq_clear(exact);
}

typedef struct {
    tc_stability stability;
    tc_levels levels;
    tc_tail_bounds bounds;
} certifier;

static void open_certifier(certifier *self, const tc_space *space, const size_t *sizes,
                           size_t count, size_t net_size, bool keeps_table, tc_context *context)
{
    REQUIRE(tc_check_stability(&self->stability, space, context) == TC_OK);
    REQUIRE(tc_levels_init(&self->levels, space, self->stability.reach, context) == TC_OK);
    if (!keeps_table) {
        free(self->levels.table);
        self->levels.table = NULL;
        self->levels.diameter = 0;
    }
    self->levels.has_rows = keeps_table || space->points.columns < MANY_COORDINATES;
    bool suits_net =
        space->kind == TC_SPACE_POINTS && self->stability.is_metric && self->levels.has_rows;
    REQUIRE(tc_tail_bounds_init(&self->bounds, space, &self->levels, &self->stability, sizes, count,
                                suits_net ? net_size : 0, context) == TC_OK);
}

static void close_certifier(certifier *self)
{
    tc_tail_bounds_clear(&self->bounds);
    tc_levels_clear(&self->levels);
}

TEST(bounds_contain_the_exact_law_of_small_spaces)
{
    for (size_t index = 0; index < test_cases(2000); index++) {
        tc_random random = test_random(index);
        tc_context *context = test_varied_context(&random);
        context->threads = 1;
        size_t n = 1 + tc_random_below(&random, MOST);
        tc_space space = test_small_space(&random, n);
        certifier self;
        open_certifier(&self, &space, all_sizes, n, index % 5 ? 0 : 1 + tc_random_below(&random, n),
                       index % 3, context);
        for (size_t m = 1 + index % 2; m <= n; m += 2) {
            double values[MOST_SUBSETS];
            size_t count = enumerate(values, &self.levels.distances, m);
            REQUIRE(tc_tail_bounds_select(&self.bounds, m - 1, context) == TC_OK);
            check_law(&self.bounds, values, count);
        }
        double farthest[MOST], diameter = 0;
        for (size_t k = enumerate(farthest, &self.levels.distances, 1); k > 0; k--)
            diameter = fmax(diameter, farthest[k - 1]);
        CHECK(self.bounds.m == 0 || self.bounds.net.count > 0 ||
              tc_paper_bounds_of(&self.bounds).diameter == diameter);
        close_certifier(&self);
        tc_space_clear(&space);
    }
}

TEST(bounds_hold_in_any_rounding_mode)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    for (size_t index = 0; index < test_cases(100); index++) {
        tc_random random = test_random(index);
        tc_context *context = test_context();
        context->threads = 1;
        tc_space cloud = test_cloud(&random, 6, 2), space;
        space = test_matrix_of(&cloud, context);
        certifier self;
        open_certifier(&self, &space, all_sizes, 6, 0, true, context);
        double values[MOST_SUBSETS];
        size_t m = 1 + index % 5, count = enumerate(values, &self.levels.distances, m);
        tc_float_state saved = tc_enter_fast_rounding();
        fesetround(modes[index % 4]);
        tc_status status = tc_tail_bounds_select(&self.bounds, m - 1, context);
        tc_leave_fast_rounding(saved);
        REQUIRE(status == TC_OK);
        check_law(&self.bounds, values, count);
        close_certifier(&self);
        tc_space_clear(&space);
        tc_space_clear(&cloud);
    }
}

static void count_balls(uint32_t *sizes, const tc_distances *distances, double t)
{
    for (size_t i = 0; i < distances->count; i++) {
        sizes[i] = 0;
        for (size_t j = 0; j < distances->count; j++)
            sizes[i] += tc_distance(distances, i, j) <= t;
    }
}

static void exact_union_bound(fmpq_t sum, const uint32_t *sizes, size_t n, size_t m)
{
    fmpz_t misses;
    fmpz_init(misses);
    fmpq_zero(sum);
    for (size_t i = 0; i < n; i++) {
        fmpz_bin_uiui(misses, n - sizes[i], m);
        fmpz_add(fmpq_numref(sum), fmpq_numref(sum), misses);
    }
    fmpz_bin_uiui(fmpq_denref(sum), n, m);
    fmpq_canonicalise(sum);
    fmpz_clear(misses);
}

/* With more sizes than one census takes, and with a table and one thread, or neither. */
TEST(bounds_are_no_looser_than_the_union_and_do_not_depend_on_the_method)
{
    enum { N = 270 };
    size_t sizes[N];
    uint32_t balls[N];
    for (size_t k = 0; k < N; k++)
        sizes[k] = k + 1;
    fmpq_t sum;
    fmpq_init(sum);
    for (size_t index = 0; index < test_cases(6); index++) {
        tc_random random = test_random(index);
        tc_context plain = {.threads = 1}, *varied = test_varied_context(&random);
        varied->threads = 3;
        tc_space space = test_cloud(&random, N, 2);
        certifier first, second;
        open_certifier(&first, &space, sizes, N, 0, true, &plain);
        open_certifier(&second, &space, sizes, N, 0, false, varied);
        for (size_t m = 1; m <= N; m += 65) {
            REQUIRE(tc_tail_bounds_select(&first.bounds, m - 1, &plain) == TC_OK);
            REQUIRE(tc_tail_bounds_select(&second.bounds, m - 1, varied) == TC_OK);
            tc_bracket a = tc_hausdorff_mean(&first.bounds), b = tc_hausdorff_mean(&second.bounds);
            CHECK(a.lower == b.lower && a.upper == b.upper);

            double some = tc_distance(&first.levels.distances, 0, tc_random_below(&random, N));
            double t = tc_level_radius(&first.levels, tc_level_of(&first.levels, some));
            count_balls(balls, &first.levels.distances, t);
            exact_union_bound(sum, balls, N, m);
            CHECK(tc_hausdorff_tail(&first.bounds, t).upper <=
                  fmpq_get_d(sum) * (1 + 1e-9) + 1e-11);
        }
        close_certifier(&first);
        close_certifier(&second);
        tc_space_clear(&space);
    }
    fmpq_clear(sum);
}

TEST(the_least_certified_size_is_decided_exactly)
{
    fmpq_t risk, sum;
    arb_t ball;
    fmpq_init(risk);
    fmpq_init(sum);
    arb_init(ball);
    for (size_t index = 0; index < test_cases(300); index++) {
        tc_random random = test_random(index);
        uint32_t sizes[200];
        size_t n = 1 + tc_random_below(&random, index % 4 ? 12 : TC_COUNT(sizes)), least;
        for (size_t i = 0; i < n; i++)
            sizes[i] = 1 + (uint32_t)tc_random_below(&random, n);
        size_t m = 1 + tc_random_below(&random, n);
        exact_union_bound(risk, sizes, n, m);
        REQUIRE(tc_union_bound(ball, sizes, n, m, test_context()) == TC_OK);
        CHECK(arb_contains_fmpq(ball, risk) && arb_rel_accuracy_bits(ball) > 60);
        if (index % 2) { /* just short of a tie */
            fmpq_div_2exp(sum, risk, 300);
            fmpq_sub(risk, risk, sum);
        }
        REQUIRE(tc_least_certified_size(&least, sizes, n, risk, test_context()) == TC_OK);
        exact_union_bound(sum, sizes, n, least);
        CHECK(fmpq_cmp(sum, risk) <= 0);
        exact_union_bound(sum, sizes, n, least - 1);
        CHECK(least == 1 || fmpq_cmp(sum, risk) > 0);
    }
    arb_clear(ball);
    fmpq_clear(sum);
    fmpq_clear(risk);
}

TEST(a_net_covers_its_cloud)
{
    for (size_t index = 0; index < test_cases(10); index++) {
        tc_random random = test_random(index);
        tc_context *context = test_varied_context(&random);
        tc_space space = test_cloud(&random, 300 + tc_random_below(&random, 900), 2);
        tc_distances distances;
        tc_net net;
        REQUIRE(tc_distances_init(&distances, &space, context) == TC_OK);
        REQUIRE(tc_net_init(&net, &space, 30, context) == TC_OK);
        CHECK(test_hausdorff(&distances, net.centres, net.count) <= net.radius);
        CHECK(net.count == 30 || net.radius == 0);
        for (size_t k = 1; k < net.count; k++) {
            size_t earlier = 0;
            while (earlier < k && net.centres[earlier] != net.parents[k])
                earlier++;
            CHECK(earlier < k);
        }
        tc_net_clear(&net);
        tc_distances_clear(&distances);
        tc_space_clear(&space);
    }
}

/* Distances from 10 to 20 are a metric. One pair is then set off from a detour by `excess`. */
TEST(one_broken_triangle_is_found_anywhere)
{
    static const double excesses[] = {0, 1e-6, 1e-2};
    for (size_t index = 0; index < test_cases(60); index++) {
        tc_random random = test_random(index);
        size_t n = 3 + tc_random_below(&random, index % 20 > 2 ? 70 : 480);
        size_t pairs = tc_lower_index(n, 0);
        tc_space space = {TC_SPACE_MATRIX, n, .lower = calloc(pairs, sizeof(double))};
        REQUIRE(space.lower != NULL);
        for (size_t k = 0; k < pairs; k++)
            space.lower[k] = 11 + 9 * tc_random_uniform(&random);
        size_t i = tc_random_below(&random, n), step = 1 + tc_random_below(&random, (n - 1) / 2);
        size_t corners[] = {i, (i + step) % n, (i + 2 * step) % n};
        double excess = excesses[index % 3];
        for (size_t side = 0; side < 3; side++) {
            tc_edge edge = tc_edge_between(corners[side], corners[(side + 1) % 3], 0);
            space.lower[tc_lower_index(edge.to, edge.from)] = side ? 10 : 20 + excess;
        }
        tc_stability stability;
        REQUIRE(tc_check_stability(&stability, &space, test_varied_context(&random)) == TC_OK);
        CHECK(stability.is_metric == (excess < 1e-3));
        CHECK(!stability.is_metric || (stability.slack >= 2 * ((20 + excess) - 20) &&
                                       stability.slack < 2 * excess + 1e-12));
        tc_space_clear(&space);
    }
}
