/* The library's trials and certified bounds, on every subsample of small spaces. */
#include <math.h>

#include "analysis/claims/families/spaces.h"
#include "analysis/claims/list.h"
#include "analysis/claims/subsample/cloud.h"
#include "analysis/subsample/draw.h"
#include "core/numbers/rational.h"
#include "persistence/distance/diagrams.h"

static const tc_space_family spaces[] = {{5, 6, 4, 3, 5}, {6, 10, 5, 4, 6}};
static const size_t every_size[TC_FEW_POINTS] = {1, 2, 3, 4, 5, 6, 7, 8};

/* Every subsample of one size. */
typedef struct {
    const tc_tested_cloud *cloud;
    const tc_small_space *space;
    int count;
    tc_point_set sets[TC_FEW_SUBSETS];
    tc_trial trials[TC_FEW_SUBSETS];
} subsamples;

typedef struct {
    tc_status (*test)(tc_inquiry *inquiry, const subsamples *all);
    int top_dim;
    bool certifies, in_tenths; /* the point at x then lies at the double nearest (x + 1) / 10 */
    const tc_small_space *space;
    tc_ratio *earlier; /* room for a test to carry values from one size to the next */
} plan;

static tc_status enumerate(tc_inquiry *inquiry, const tc_tested_cloud *cloud)
{
    const plan *self = cloud->test->data;
    size_t n = cloud->space->count;
    subsamples all = {cloud, self->space, .count = (int)tc_subset_count(n, cloud->m)};
    for (int k = 0; k < all.count; k++) {
        uint32_t subset[TC_FEW_POINTS];
        tc_nth_subset(subset, n, cloud->m, (uint64_t)k);
        for (size_t i = 0; i < cloud->m; i++)
            all.sets[k] |= 1u << subset[i];
    }
    tc_trial_range range = {cloud->m, .count = (uint64_t)all.count, .enumerate = true};
    TC_TRY(tc_collect_trials(all.trials, cloud, range, inquiry->context));
    return self->test(inquiry, &all);
}

static tc_status try_space(tc_inquiry *inquiry, const tc_small_space *space, void *data)
{
    tc_ratio earlier;
    plan self = *(const plan *)data;
    self.space = space;
    self.earlier = &earlier;
    tc_space_view view;
    tc_view_points(&view, space, tc_all_points(space));
    for (int i = 0; i < space->count && self.in_tenths; i++)
        view.values[i] = (view.values[i] + 1) / 10;
    tc_cloud_test test = {every_size, (size_t)space->count, 0, self.certifies, enumerate, &self};
    for (; test.dim <= self.top_dim; test.dim++)
        TC_TRY_AT(inquiry, tc_test_cloud(inquiry, &view.space, &test), "dimension %d", test.dim);
    return TC_OK;
}

static tc_status each_size(tc_inquiry *inquiry, plan self)
{
    return tc_each_space(inquiry, spaces, try_space, &self);
}

#define ON_SUBSAMPLES TC_OURS "subsamples of a fixed cloud"
#define BY_ENGINE "The library's trials enumerate every subsample of every space in the scope."

static tc_status compare_with_barcodes(tc_inquiry *inquiry, const subsamples *all, int k)
{
    const tc_small_space *space = all->space;
    int dim = all->cloud->test->dim;
    tc_diagram whole = {0}, part = {0};
    double distance = NAN;
    tc_status status =
        tc_small_barcode(&whole, space, tc_all_points(space), dim, 2, inquiry->context);
    if (status == TC_OK)
        status = tc_small_barcode(&part, space, all->sets[k], dim, 2, inquiry->context);
    if (status == TC_OK)
        status = tc_diagram_distance(&distance, NULL, &whole, &part, dim,
                                     (tc_diagram_metric){.order = INFINITY}, inquiry->context);
    tc_diagram_clear(&whole);
    tc_diagram_clear(&part);
    TC_TRY(status);
    TC_TRY(tc_require_that(inquiry, "the trial's d_B",
                           tc_ratio_of_double(all->trials[k].bottleneck), TC_IS_EQUAL, "d_B",
                           tc_ratio_of_double(distance)));
    return tc_require_that(inquiry, "the trial's d_H", tc_ratio_of_double(all->trials[k].hausdorff),
                           TC_IS_EQUAL, "d_H",
                           tc_whole(tc_set_hausdorff(space, tc_all_points(space), all->sets[k])));
}

typedef tc_status trial_test(tc_inquiry *inquiry, const subsamples *all, int k);

static tc_status each_trial(tc_inquiry *inquiry, const subsamples *all, trial_test *test)
{
    for (int k = 0; k < all->count; k++)
        TC_TRY_AT(inquiry, test(inquiry, all, k), "Y = %s",
                  tc_set_words(all->space, all->sets[k]).text);
    return TC_OK;
}

static tc_status trials(tc_inquiry *inquiry, const subsamples *all)
{
    return each_trial(inquiry, all, compare_with_barcodes);
}

TC_CLAIM(ours_trials, each_size(inquiry, (plan){trials, .top_dim = 1}), .id = "ours.trials",
         .statement = "A trial's d_H is that of the definition, and its d_B that of the two "
                      "barcodes, in dimensions 0 and 1",
         .place = ON_SUBSAMPLES, .method = BY_ENGINE, .expected = TC_VERDICT_CHECKED);

/* Prim's algorithm, keeping the lengths in falling order. */
static void list_deaths(int deaths[TC_FEW_POINTS], const tc_small_space *space, tc_point_set set)
{
    tc_point_set joined = set & -set;
    for (int count = 0; joined != set; count++) {
        int length = tc_set_margin(space, joined, set & ~joined), next = 0, place = count;
        while (!tc_has_point(set & ~joined, next) ||
               tc_distance_to_set(space, next, joined) != length)
            next++;
        joined |= 1u << next;
        for (; place > 0 && deaths[place - 1] < length; place--)
            deaths[place] = deaths[place - 1];
        deaths[place] = length;
    }
}

static tc_ratio by_sorted_deaths(const tc_small_space *space, tc_point_set set)
{
    int x[TC_FEW_POINTS] = {0}, y[TC_FEW_POINTS] = {0}, halves = 0;
    list_deaths(x, space, tc_all_points(space));
    list_deaths(y, space, set);
    for (int i = 0; i < TC_FEW_POINTS; i++)
        halves = FLINT_MAX(halves, FLINT_MIN(2 * abs(x[i] - y[i]), FLINT_MAX(x[i], y[i])));
    return tc_over(halves, 2);
}

static tc_status compare_with_deaths(tc_inquiry *inquiry, const subsamples *all, int k)
{
    TC_TRY(compare_with_barcodes(inquiry, all, k));
    return tc_require_that(inquiry, "the formula", by_sorted_deaths(all->space, all->sets[k]),
                           TC_IS_EQUAL, "d_B", tc_ratio_of_double(all->trials[k].bottleneck));
}

static tc_status sorted_deaths(tc_inquiry *inquiry, const subsamples *all)
{
    return each_trial(inquiry, all, compare_with_deaths);
}

TC_CLAIM(ours_sorted_deaths, each_size(inquiry, (plan){.test = sorted_deaths}),
         .id = "ours.sorted-deaths",
         .statement = "In dimension 0, with the finite deaths sorted downwards and padded with "
                      "zeros, d_B = max_i min(|x_i − y_i|, max(x_i, y_i) / 2)",
         .place = ON_SUBSAMPLES,
         .method = BY_ENGINE " Each is checked against an optimal matching.",
         .expected = TC_VERDICT_CHECKED);

static double distance_of(const subsamples *all, int k, bool bottleneck)
{
    return bottleneck ? all->trials[k].bottleneck : all->trials[k].hausdorff;
}

static tc_ratio exact_tail(const subsamples *all, bool bottleneck, double threshold)
{
    int beyond = 0;
    for (int k = 0; k < all->count; k++)
        beyond += distance_of(all, k, bottleneck) > threshold;
    return tc_over(beyond, all->count);
}

static tc_ratio exact_mean(const subsamples *all, bool bottleneck)
{
    double sum = 0;
    for (int k = 0; k < all->count; k++)
        sum += distance_of(all, k, bottleneck);
    return tc_times(tc_ratio_of_double(sum), tc_over(1, all->count));
}

/* A double is at most a fraction exactly when it is at most that fraction rounded down. */
static tc_status require_within(tc_inquiry *inquiry, const char *name, tc_ratio value,
                                tc_bracket bounds)
{
    if (value.below == 0)
        return tc_fail(inquiry->context, TC_UNDECIDED, "%s is not a small exact fraction", name);
    fmpq exact = tc_ratio_rational(value),
         negated = tc_ratio_rational(tc_minus(tc_whole(0), value));
    TC_TRY(
        tc_require_real(inquiry, "the lower bound", bounds.lower, name, tc_rational_below(&exact)));
    return tc_require_real(inquiry, name, -tc_rational_below(&negated), "the upper bound",
                           bounds.upper);
}

static tc_status compare_tails(tc_inquiry *inquiry, const subsamples *all, double t)
{
    const tc_tail_bounds *bounds = &all->cloud->bounds;
    TC_TRY(require_within(inquiry, "P(d_H > t)", exact_tail(all, false, t),
                          tc_hausdorff_tail(bounds, t)));
    return require_within(inquiry, "P(d_B > t)", exact_tail(all, true, t),
                          (tc_bracket){0, tc_bottleneck_tail(bounds, t)});
}

static tc_status certified(tc_inquiry *inquiry, const subsamples *all)
{
    const tc_tail_bounds *bounds = &all->cloud->bounds;
    for (int quarters = 0; quarters <= 8 * all->space->diameter + 1; quarters++)
        TC_TRY_AT(inquiry, compare_tails(inquiry, all, quarters / 4.0), "t = %g", quarters / 4.0);
    TC_TRY(require_within(inquiry, "E d_H", exact_mean(all, false), tc_hausdorff_mean(bounds)));
    return require_within(inquiry, "E d_B", exact_mean(all, true),
                          (tc_bracket){0, tc_bottleneck_mean(bounds)});
}

TC_CLAIM(ours_tails, each_size(inquiry, (plan){certified, .certifies = true}), .id = "ours.tails",
         .statement = "The library's certified bounds hold for the tails and the means of d_H and "
                      "of d_B",
         .place = ON_SUBSAMPLES,
         .method = BY_ENGINE " Tails are compared exactly at every multiple of 1/4.",
         .expected = TC_VERDICT_CHECKED);

static tc_status falling_tail(tc_inquiry *inquiry, const subsamples *all)
{
    const plan *self = all->cloud->test->data;
    tc_ratio tail = exact_tail(all, true, 0.5);
    tc_ratio before = all->cloud->m > 1 ? *self->earlier : tc_whole(1);
    *self->earlier = tail;
    return tc_require_that(inquiry, "P(d_B > 1/2)", tail, TC_IS_AT_MOST, "the same at m − 1",
                           before);
}

TC_CLAIM(ours_monotone_tail, each_size(inquiry, (plan){.test = falling_tail}),
         .id = "ours.monotone-tail", .statement = "P(d_B > ε) falls as m grows",
         .place = TC_VARIATION "tae.monotone", .method = BY_ENGINE,
         .remark = "So a size that trials confirm for d_B says nothing of a larger one.",
         .expected = TC_VERDICT_REFUTED);

enum { WITH_SLACK, WITHOUT_SLACK, STRICTLY };

static tc_status compare_distances(tc_inquiry *inquiry, const subsamples *all, int k)
{
    tc_trial trial = all->trials[k];
    if (inquiry->claim->variant == WITH_SLACK)
        return tc_require_real(inquiry, "d_B", trial.bottleneck, "2 d_H + slack",
                               tc_stable_bottleneck(&all->cloud->stability, trial.hausdorff));
    if (inquiry->claim->variant == WITHOUT_SLACK)
        return tc_require_real(inquiry, "d_B", trial.bottleneck, "2 d_H", 2 * trial.hausdorff);
    if (trial.hausdorff == 0)
        return TC_OK;
    return tc_require_that(inquiry, "d_B", tc_ratio_of_double(trial.bottleneck), TC_IS_BELOW,
                           "2 d_H", tc_ratio_of_double(2 * trial.hausdorff));
}

static tc_status stability(tc_inquiry *inquiry, const subsamples *all)
{
    return each_trial(inquiry, all, compare_distances);
}

TC_CLAIM(ours_factor_two, each_size(inquiry, (plan){.test = stability}), .id = "ours.factor-two",
         .statement = "d_B < 2 d_H, unless d_H = 0", .place = TC_VARIATION "tae.eq17",
         .method = BY_ENGINE, .remark = "The factor 2 is attained, so none smaller holds.",
         .expected = TC_VERDICT_REFUTED, .variant = STRICTLY);

static tc_status in_tenths(tc_inquiry *inquiry)
{
    static const tc_space_family clouds[] = {{4, 9, 0, 0, 0}, {5, 15, 0, 0, 0}};
    tc_status status =
        tc_each_space(inquiry, clouds, try_space, &(plan){stability, .in_tenths = true});
    tc_cover(inquiry, TC_VERDICT_CHECKED, "x stands for the double nearest (x + 1) / 10");
    return status;
}

TC_CLAIM(ours_rounding, in_tenths(inquiry), .id = "ours.rounding",
         .statement = "d_B ≤ 2 d_H for the distances as computed in doubles",
         .place = TC_VARIATION "tae.eq17", .method = BY_ENGINE,
         .remark = "Rounding breaks the triangle inequality in the last bit: see ours.slack.",
         .expected = TC_VERDICT_REFUTED, .variant = WITHOUT_SLACK);

TC_CLAIM(ours_slack, in_tenths(inquiry), .id = "ours.slack",
         .statement = "For the distances as computed, d_B ≤ 2 d_H plus the library's slack",
         .place = TC_REPAIR "ours.rounding", .method = BY_ENGINE, .expected = TC_VERDICT_CHECKED);

/* These have length 25, so 625 times a cosine distance is an integer. */
static tc_status cosine(tc_inquiry *inquiry)
{
    static const int directions[][2] = {{25, 0}, {24, 7}, {20, 15}, {15, 20}};
    tc_small_space space = {.count = TC_COUNT(directions)};
    for (int i = 0; i < space.count; i++)
        for (int j = 0; j < space.count; j++)
            space.distance[i][j] =
                625 - directions[i][0] * directions[j][0] - directions[i][1] * directions[j][1];
    tc_cover(inquiry, TC_VERDICT_CHECKED,
             "a, b, c, d = (25, 0), (24, 7), (20, 15), (15, 20); distances times 625");
    return try_space(inquiry, &space, &(plan){.test = stability});
}

TC_CLAIM(ours_cosine, cosine(inquiry), .id = "ours.cosine",
         .statement = "d_B ≤ 2 d_H under the cosine distance", .place = TC_VARIATION "tae.eq17",
         .method = "Every subsample of four directions whose cosines are exact fractions.",
         .remark = "The cosine distance is not a metric. The angular distance is.",
         .expected = TC_VERDICT_REFUTED, .variant = WITHOUT_SLACK);
