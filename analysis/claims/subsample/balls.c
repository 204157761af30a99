/* The tail of d_H from the balls B_i of radius t, against a count of all subsamples. */
#include "analysis/claims/families/spaces.h"
#include "analysis/claims/list.h"
#include "bounds/subsample/union.h"

static const tc_space_family spaces[] = {{6, 7, 4, 3, 5}, {7, 12, 5, 4, 7}};

typedef struct {
    const tc_small_space *space;
    int n, m, t;
    tc_point_set balls[TC_FEW_POINTS];
    uint32_t sizes[TC_FEW_POINTS];
    tc_ratio tail; /* P(d_H > t), by enumeration */
} ball_case;

typedef tc_status ball_test(tc_inquiry *inquiry, const ball_case *at);

static int64_t choose(int n, int m)
{
    int64_t ways = 1;
    for (int i = 0; i < m; i++)
        ways = ways * (n - i) / (i + 1);
    return ways;
}

static tc_ratio miss_chance(const ball_case *at, tc_point_set set)
{
    return tc_over(choose(at->n - tc_set_size(set), at->m), choose(at->n, at->m));
}

static tc_ratio summed_chances(const ball_case *at, tc_point_set centres)
{
    tc_ratio sum = tc_whole(0);
    for (int i = 0; i < at->n; i++)
        if (tc_has_point(centres, i))
            sum = tc_plus(sum, miss_chance(at, at->balls[i]));
    return sum;
}

static tc_status try_radius(tc_inquiry *inquiry, ball_case *at, ball_test *test)
{
    int far[TC_FEW_POINTS + 1] = {0};
    tc_point_set all = tc_all_points(at->space);
    for (tc_point_set set = 1; set <= all; set++)
        far[tc_set_size(set)] += tc_set_hausdorff(at->space, all, set) > at->t;
    for (int i = 0; i < at->n; i++) {
        at->balls[i] = 0;
        for (int j = 0; j < at->n; j++)
            at->balls[i] |= (tc_point_set)(at->space->distance[i][j] <= at->t) << j;
        at->sizes[i] = (uint32_t)tc_set_size(at->balls[i]);
    }
    for (at->m = 1; at->m <= at->n; at->m++) {
        at->tail = tc_over(far[at->m], choose(at->n, at->m));
        TC_TRY_AT(inquiry, test(inquiry, at), "m = %d", at->m);
    }
    return TC_OK;
}

static tc_status try_space(tc_inquiry *inquiry, const tc_small_space *space, void *data)
{
    ball_case at = {.space = space, .n = space->count};
    for (; at.t <= space->diameter; at.t++)
        TC_TRY_AT(inquiry, try_radius(inquiry, &at, *(ball_test **)data), "t = %d", at.t);
    return TC_OK;
}

static tc_status each_case(tc_inquiry *inquiry, ball_test *test)
{
    return tc_each_space(inquiry, spaces, try_space, (void *)&test);
}

#define BY_COUNTING                                                                                \
    "The tail is counted over every subsample of every space in the scope, for every m and every " \
    "whole t. Distances are integers, so that covers every t."
#define ON_BALLS TC_OURS "the tail of the Hausdorff distance"

static tc_status library_sum(tc_inquiry *inquiry, const ball_case *at, tc_ratio sum)
{
    arb_t ball;
    arb_init(ball);
    fmpq exact = tc_ratio_rational(sum);
    tc_status status =
        tc_union_bound(ball, at->sizes, (size_t)at->n, (size_t)at->m, inquiry->context);
    bool holds = arb_contains_fmpq(ball, &exact) && mag_cmp_2exp_si(arb_radref(ball), -30) < 0;
    arb_clear(ball);
    TC_TRY(status);
    return tc_require(inquiry, holds, "the library's ball is wide, or misses Σ p_i = %s",
                      tc_ratio_words(sum).text);
}

static tc_status union_bound(tc_inquiry *inquiry, const ball_case *at)
{
    tc_ratio greatest = tc_whole(0), sum = summed_chances(at, tc_all_points(at->space));
    for (int i = 0; i < at->n; i++)
        greatest = tc_ratio_max(greatest, miss_chance(at, at->balls[i]));
    const tc_link links[] = {{"max p_i", greatest, TC_IS_AT_MOST},
                             {"P(d_H > t)", at->tail, TC_IS_AT_MOST},
                             {"Σ p_i", .value = sum}};
    TC_TRY(tc_require_chain(inquiry, links, TC_COUNT(links)));
    return library_sum(inquiry, at, sum);
}

TC_CLAIM(ours_union, each_case(inquiry, union_bound), .id = "ours.union",
         .statement = "With B_i the points within t of x_i, and p_i = C(n − |B_i|, m) / C(n, m): "
                      "max p_i ≤ P(d_H > t) ≤ Σ p_i",
         .place = ON_BALLS, .method = BY_COUNTING " The library's ball must hold the sum.",
         .expected = TC_VERDICT_CHECKED);

static tc_status least_size(tc_inquiry *inquiry, const ball_case *at)
{
    tc_ratio sum = summed_chances(at, tc_all_points(at->space));
    for (int twelfths = 0; twelfths < 12; twelfths += 2) {
        tc_ratio risk = tc_over(twelfths, 12);
        fmpq exact = tc_ratio_rational(risk);
        size_t least;
        TC_TRY(tc_least_certified_size(&least, at->sizes, (size_t)at->n, &exact, inquiry->context));
        TC_TRY(tc_require(inquiry, ((size_t)at->m >= least) == (tc_ratio_compare(sum, risk) <= 0),
                          "Σ p_i = %s, but at risk %s the library certifies from m = %zu on",
                          tc_ratio_words(sum).text, tc_ratio_words(risk).text, least));
    }
    return TC_OK;
}

TC_CLAIM(ours_union_least, each_case(inquiry, least_size), .id = "ours.union.least",
         .statement = "The sizes that the library certifies are exactly those with Σ p_i at most "
                      "the risk",
         .place = ON_BALLS,
         .method = "Exact fractions, for every m and whole t, at risks in steps of 1/6: these "
                   "often tie with the sum.",
         .expected = TC_VERDICT_CHECKED);

static tc_status minimal_balls(tc_inquiry *inquiry, const ball_case *at)
{
    tc_point_set kept = tc_all_points(at->space);
    for (int i = 0; i < at->n; i++)
        for (int j = 0; j < at->n; j++)
            if (j != i && tc_has_point(kept, j) && (at->balls[j] & ~at->balls[i]) == 0)
                kept &= ~(1u << i);
    return tc_require_that(inquiry, "P(d_H > t)", at->tail, TC_IS_AT_MOST, "the shorter sum",
                           summed_chances(at, kept));
}

TC_CLAIM(ours_union_minimal, each_case(inquiry, minimal_balls), .id = "ours.union.minimal",
         .statement = "Σ p_i stays a bound without repeated balls, and balls that contain another",
         .place = ON_BALLS, .method = BY_COUNTING, .expected = TC_VERDICT_CHECKED);

static tc_ratio pair_chance(const ball_case *at, int i, int j)
{
    return miss_chance(at, at->balls[i] | at->balls[j]);
}

/* The heaviest tree, by Prim's algorithm, gives the least bound of any tree. */
static tc_status hunter(tc_inquiry *inquiry, const ball_case *at)
{
    tc_point_set all = tc_all_points(at->space);
    tc_ratio bound = summed_chances(at, all);
    for (tc_point_set joined = 1; joined != all;) {
        tc_ratio heaviest = tc_whole(-1);
        int next = 0;
        for (int i = 0; i < at->n; i++)
            for (int j = 0; j < at->n && tc_has_point(joined, i); j++)
                if (!tc_has_point(joined, j) &&
                    tc_ratio_compare(pair_chance(at, i, j), heaviest) > 0)
                    heaviest = pair_chance(at, i, next = j);
        bound = tc_minus(bound, heaviest);
        joined |= 1u << next;
    }
    return tc_require_that(inquiry, "P(d_H > t)", at->tail, TC_IS_AT_MOST, "Hunter's bound", bound);
}

TC_CLAIM(ours_hunter, each_case(inquiry, hunter), .id = "ours.hunter",
         .statement = "With p_ij the chance of missing B_i ∪ B_j, P(d_H > t) is at most Σ p_i less "
                      "the weight of a maximum spanning tree of (p_ij)",
         .place = ON_BALLS, .method = BY_COUNTING, .expected = TC_VERDICT_CHECKED);

static tc_status disjoint_balls(tc_inquiry *inquiry, const ball_case *at)
{
    for (int first = 0; first < at->n; first++) {
        tc_ratio all_hit = tc_whole(1);
        tc_point_set covered = 0;
        for (int i = first; i < at->n; i++)
            if ((covered & at->balls[i]) == 0) {
                covered |= at->balls[i];
                all_hit = tc_times(all_hit, tc_complement(miss_chance(at, at->balls[i])));
            }
        TC_TRY(tc_require_that(inquiry, "1 − Π (1 − p_i)", tc_complement(all_hit), TC_IS_AT_MOST,
                               "P(d_H > t)", at->tail));
    }
    return TC_OK;
}

TC_CLAIM(ours_disjoint, each_case(inquiry, disjoint_balls), .id = "ours.disjoint",
         .statement = "For disjoint balls, P(d_H > t) ≥ 1 − Π (1 − p_i)", .place = ON_BALLS,
         .method = BY_COUNTING " Balls are taken greedily, from each first one.",
         .expected = TC_VERDICT_CHECKED);

/* P(some ball is missed) = Σ p_i E(1 / N | B_i is missed), where N balls are missed. Given its mean
 * a, that is least when N takes the whole numbers k and k + 1 on either side of a. */
static tc_status kuai_alajaji_takahara(tc_inquiry *inquiry, const ball_case *at)
{
    tc_ratio bound = tc_whole(0);
    for (int i = 0; i < at->n; i++) {
        int64_t alone = miss_chance(at, at->balls[i]).above, together = 0;
        if (alone == 0)
            continue;
        for (int j = 0; j < at->n; j++)
            together += pair_chance(at, i, j).above;
        int64_t k = together / alone;
        bound = tc_plus(
            bound, tc_over((2 * k + 1) * alone - together, k * (k + 1) * choose(at->n, at->m)));
    }
    return tc_require_that(inquiry, "the lower bound", bound, TC_IS_AT_MOST, "P(d_H > t)",
                           at->tail);
}

TC_CLAIM(ours_kuai, each_case(inquiry, kuai_alajaji_takahara), .id = "ours.kuai",
         .statement = "P(d_H > t) is at least the bound of Kuai, Alajaji and Takahara from the p_i "
                      "and the p_ij",
         .place = ON_BALLS, .method = BY_COUNTING, .expected = TC_VERDICT_CHECKED);
