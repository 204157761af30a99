/* Appendix A.2: the bottleneck distance from a cloud to its subsamples. */
#include <limits.h>
#include <math.h>

#include "analysis/claims/families/spaces.h"
#include "analysis/claims/list.h"
#include "persistence/distance/diagrams.h"

enum { TOP_DIM = 1 };

static const tc_space_family spaces[] = {{5, 6, 4, 4, 5}, {6, 9, 5, 4, 6}};

static tc_status bottlenecks(tc_ratio distances[TOP_DIM + 1], const tc_diagram *first,
                             const tc_small_space *space, tc_point_set set, tc_context *context)
{
    tc_diagram second = {0};
    tc_status status = tc_small_barcode(&second, space, set, TOP_DIM, 2, context);
    for (int dim = 0; dim <= TOP_DIM; dim++) {
        double distance = NAN;
        if (status == TC_OK)
            status =
                tc_diagram_distance(&distance, NULL, first, &second, dim,
                                    (tc_diagram_metric){INFINITY, TC_GROUND_INFINITY}, context);
        distances[dim] = tc_ratio_of_double(distance);
        if (status == TC_OK && distances[dim].below == 0)
            status = tc_fail(context, TC_UNDECIDED, "d_B = %g is not exact", distance);
    }
    tc_diagram_clear(&second);
    return status;
}

/* The distances from X to each of its subsets. */
typedef struct {
    const tc_small_space *space;
    tc_ratio bottleneck[TC_FEW_SUBSETS][TOP_DIM + 1], hausdorff[TC_FEW_SUBSETS];
} subsamples;

typedef tc_status subsamples_test(tc_inquiry *inquiry, const subsamples *all, int dim);

static tc_status measure_subsamples(tc_inquiry *inquiry, const tc_small_space *space, void *data)
{
    subsamples_test *test = *(subsamples_test **)data;
    subsamples all = {.space = space};
    tc_diagram whole = {0};
    tc_status status =
        tc_small_barcode(&whole, space, tc_all_points(space), TOP_DIM, 2, inquiry->context);
    for (tc_point_set set = 1; set <= tc_all_points(space) && status == TC_OK; set++) {
        all.hausdorff[set] = tc_whole(tc_set_hausdorff(space, tc_all_points(space), set));
        status = bottlenecks(all.bottleneck[set], &whole, space, set, inquiry->context);
    }
    tc_diagram_clear(&whole);
    TC_TRY(status);
    for (int dim = 0; dim <= TOP_DIM; dim++)
        TC_TRY_AT(inquiry, test(inquiry, &all, dim), "dimension %d", dim);
    return TC_OK;
}

static tc_status each_cloud(tc_inquiry *inquiry, subsamples_test *test)
{
    tc_status status = tc_each_space(inquiry, spaces, measure_subsamples, &test);
    tc_cover(inquiry, TC_VERDICT_CHECKED, "dim ≤ %d", TOP_DIM);
    return status;
}

static tc_status eq17(tc_inquiry *inquiry, const subsamples *all, int dim)
{
    for (tc_point_set set = 1; set <= tc_all_points(all->space); set++)
        TC_TRY_AT(inquiry,
                  tc_require_that(inquiry, "d_B", all->bottleneck[set][dim], TC_IS_AT_MOST, "2 d_H",
                                  tc_times(tc_whole(2), all->hausdorff[set])),
                  "Y = %s", tc_set_words(all->space, set).text);
    return TC_OK;
}

#define ON_SUBSAMPLES                                                                              \
    "Every subsample of every space in the scope, through the library's Rips engine and "          \
    "bottleneck distance. Distances are integers, so the doubles are exact."

TC_CLAIM(tae_eq17, each_cloud(inquiry, eq17), .id = "tae.eq17",
         .statement = "For Y ⊆ X, d_B(Dgm X, Dgm Y) ≤ 2 d_H(X, Y)", .place = TC_TAE "A.2, Eq. 17",
         .method = ON_SUBSAMPLES, .expected = TC_VERDICT_CHECKED);

enum { AS_PRINTED, ON_RADIUS_SCALE, CORRECTED };

static tc_ratio scaled_bottleneck(const tc_inquiry *inquiry, tc_ratio distance)
{
    return inquiry->claim->variant == ON_RADIUS_SCALE ? tc_times(distance, tc_over(1, 2))
                                                      : distance;
}

static tc_status compare_tails(tc_inquiry *inquiry, const subsamples *all, int dim, int m,
                               tc_ratio epsilon)
{
    bool corrected = inquiry->claim->variant == CORRECTED;
    tc_ratio reach = tc_times(epsilon, corrected ? tc_over(1, 2) : tc_whole(2));
    int count = 0, far_diagrams = 0, far_clouds = 0;
    for (tc_point_set set = 1; set <= tc_all_points(all->space); set++) {
        if (tc_set_size(set) != m)
            continue;
        count++;
        far_diagrams +=
            tc_ratio_compare(scaled_bottleneck(inquiry, all->bottleneck[set][dim]), epsilon) > 0;
        far_clouds += tc_ratio_compare(all->hausdorff[set], reach) > 0;
    }
    tc_status status =
        tc_require_that(inquiry, "P(d_B > ε)", tc_over(far_diagrams, count), TC_IS_AT_MOST,
                        corrected ? "P(d_H > ε/2)" : "P(d_H > 2ε)", tc_over(far_clouds, count));
    for (tc_point_set set = 1; status == TC_FALSE && set <= tc_all_points(all->space); set++)
        if (tc_set_size(set) == m)
            tc_text_printf(
                &inquiry->working, "Y = %s: d_B = %s, d_H = %s\n",
                tc_set_words(all->space, set).text,
                tc_ratio_words(scaled_bottleneck(inquiry, all->bottleneck[set][dim])).text,
                tc_ratio_words(all->hausdorff[set]).text);
    return status;
}

/* Both tails are steps that change only at multiples of 1/4, and the left is 0 past the diameter.
 */
static tc_status theorem1(tc_inquiry *inquiry, const subsamples *all, int dim)
{
    for (int m = 1; m <= all->space->count; m++)
        for (int quarters = 0; quarters <= 4 * all->space->diameter; quarters++)
            TC_TRY_AT(inquiry, compare_tails(inquiry, all, dim, m, tc_over(quarters, 4)),
                      "m = %d, ε = %s", m, tc_ratio_words(tc_over(quarters, 4)).text);
    return TC_OK;
}

#define BY_TAILS ON_SUBSAMPLES " Both tails step only at multiples of 1/4, so every ε is covered."

TC_CLAIM(tae_theorem1, each_cloud(inquiry, theorem1), .id = "tae.theorem1",
         .statement = "For a random subsample of m points, P(d_B > ε) ≤ P(d_H > 2ε)",
         .place = TC_TAE "A.2, Theorem 1, Eq. 14", .method = BY_TAILS,
         .remark = "False as printed in the ICML 2020 supplement. The paper's own Eq. 17 gives ε/2 "
                   "in place of 2ε: see tae.theorem1.corrected.",
         .expected = TC_VERDICT_REFUTED);

TC_CLAIM(tae_theorem1_radius, each_cloud(inquiry, theorem1), .id = "tae.theorem1.radius",
         .statement = "P(d_B > ε) ≤ P(d_H > 2ε) if an edge enters at half its length",
         .place = TC_VARIATION "tae.theorem1", .method = BY_TAILS,
         .remark = "The radius scale halves d_B, which is not enough to give the printed form.",
         .expected = TC_VERDICT_REFUTED, .variant = ON_RADIUS_SCALE);

TC_CLAIM(tae_theorem1_corrected, each_cloud(inquiry, theorem1), .id = "tae.theorem1.corrected",
         .statement = "For a random subsample of m points, P(d_B > ε) ≤ P(d_H > ε/2)",
         .place = TC_REPAIR "tae.theorem1", .method = BY_TAILS, .expected = TC_VERDICT_CHECKED,
         .variant = CORRECTED);

/* A correspondence under construction: pair k joins a point of each space. Every point takes a
 * partner in turn, since each correspondence contains one that is made so. */
typedef struct {
    const tc_small_space *spaces[2];
    int points[2][TC_FEW_POINTS], counts[2];
    int pairs[2 * TC_FEW_POINTS][2];
    int best;
} correspondence;

static void choose_partner(correspondence *self, int k, int distortion)
{
    if (k == self->counts[0] + self->counts[1]) {
        self->best = distortion;
        return;
    }
    int side = k >= self->counts[0], *pair = self->pairs[k];
    pair[side] = self->points[side][k - side * self->counts[0]];
    for (int i = 0; i < self->counts[!side]; i++) {
        pair[!side] = self->points[!side][i];
        int worst = distortion;
        for (int j = 0; j < k; j++) {
            int change = abs(self->spaces[0]->distance[pair[0]][self->pairs[j][0]] -
                             self->spaces[1]->distance[pair[1]][self->pairs[j][1]]);
            worst = FLINT_MAX(worst, change);
        }
        if (worst < self->best)
            choose_partner(self, k + 1, worst);
    }
}

/* Half the least distortion of a correspondence between a space and a subset of another. */
static tc_ratio gromov_hausdorff(const tc_small_space *first, const tc_small_space *second,
                                 tc_point_set set)
{
    correspondence search = {.spaces = {first, second}, .best = INT_MAX};
    for (int i = 0; i < first->count; i++)
        search.points[0][search.counts[0]++] = i;
    for (int i = 0; i < second->count; i++)
        if (tc_has_point(set, i))
            search.points[1][search.counts[1]++] = i;
    choose_partner(&search, 0, 0);
    return tc_over(search.best, 2);
}

static const tc_space_family paired_spaces[] = {{3, 4, 4, 3, 0}, {4, 6, 4, 5, 5}};

typedef struct {
    const tc_small_space *space;
    tc_diagram barcode;
} first_space;

static tc_status compare_spaces(tc_inquiry *inquiry, const tc_small_space *second, void *data)
{
    const first_space *first = data;
    tc_ratio distances[TOP_DIM + 1];
    TC_TRY(
        bottlenecks(distances, &first->barcode, second, tc_all_points(second), inquiry->context));
    tc_ratio bound =
        tc_times(tc_whole(2), gromov_hausdorff(first->space, second, tc_all_points(second)));
    for (int dim = 0; dim <= TOP_DIM; dim++)
        TC_TRY_AT(inquiry,
                  tc_require_that(inquiry, "d_B", distances[dim], TC_IS_AT_MOST, "2 d_GH", bound),
                  "dimension %d", dim);
    return TC_OK;
}

static tc_status eq16(tc_inquiry *inquiry, const tc_small_space *space, void *data)
{
    (void)data;
    first_space first = {.space = space};
    tc_status status =
        tc_small_barcode(&first.barcode, space, tc_all_points(space), TOP_DIM, 2, inquiry->context);
    if (status == TC_OK)
        status = tc_each_other_space(inquiry, paired_spaces, "Y", compare_spaces, &first);
    tc_diagram_clear(&first.barcode);
    return status;
}

#define BY_CORRESPONDENCES                                                                         \
    "d_GH is half the least distortion, found by enumerating correspondences."

TC_CLAIM(tae_eq16, tc_each_space(inquiry, paired_spaces, eq16, NULL), .id = "tae.eq16",
         .statement = "For any two metric spaces, d_B(Dgm X, Dgm Y) ≤ 2 d_GH(X, Y)",
         .place = TC_TAE "A.2, Eq. 16",
         .method = "Every pair of spaces in the scope, in dimensions 0 and 1. " BY_CORRESPONDENCES,
         .expected = TC_VERDICT_CHECKED);

static tc_status gromov(tc_inquiry *inquiry, const tc_small_space *space, void *data)
{
    (void)data;
    for (tc_point_set set = 1; set <= tc_all_points(space); set++)
        TC_TRY_AT(inquiry,
                  tc_require_that(inquiry, "d_GH", gromov_hausdorff(space, space, set),
                                  TC_IS_AT_MOST, "d_H",
                                  tc_whole(tc_set_hausdorff(space, tc_all_points(space), set))),
                  "Y = %s", tc_set_words(space, set).text);
    return TC_OK;
}

TC_CLAIM(tae_gromov, tc_each_space(inquiry, spaces, gromov, NULL), .id = "tae.gromov",
         .statement = "For Y ⊆ X, d_GH(X, Y) ≤ d_H(X, Y)", .place = TC_TAE "A.2, before Eq. 17",
         .method = "Every subsample of every space in the scope. " BY_CORRESPONDENCES,
         .expected = TC_VERDICT_CHECKED);
