/* Section S2: a sample that straddles a wide margin is not β-connected. */
#include "analysis/claims/families/measures.h"
#include "analysis/claims/list.h"

#define ON_SAMPLES                                                                                 \
    "Each space in the scope is a sample, split in every way into A, B and the rest, at every "    \
    "multiple β of 1/2. The library's spanning tree decides whether it is connected."

enum { AS_STATED, EDGES_UP_TO_BETA, ONE_MORE_BETWEEN };

static const tc_space_family samples[] = {{5, 7, 4, 5, 5}, {6, 12, 5, 5, 7}};

typedef struct {
    const tc_small_space *space;
    int longest_link;
    tc_point_set first, second, between;
} split;

typedef tc_status split_test(tc_inquiry *inquiry, const split *sample);

static tc_status each_split(tc_inquiry *inquiry, const tc_small_space *space, split_test *test)
{
    split sample = {.space = space};
    tc_point_set all = tc_all_points(space);
    TC_TRY(tc_longest_link(&sample.longest_link, space, all, inquiry->context));
    for (sample.first = 1; sample.first < all; sample.first++) {
        tc_point_set rest = all & ~sample.first;
        for (sample.second = rest; sample.second; sample.second = (sample.second - 1) & rest) {
            sample.between = rest & ~sample.second;
            TC_TRY_AT(inquiry, test(inquiry, &sample), "A = %s, B = %s",
                      tc_set_words(space, sample.first).text,
                      tc_set_words(space, sample.second).text);
        }
    }
    return TC_OK;
}

/* The least l that the hypothesis allows asks least of the margin. */
static tc_status is_not_connected(tc_inquiry *inquiry, const split *sample)
{
    int variant = inquiry->claim->variant;
    int l = tc_set_size(sample->between) + (variant != ONE_MORE_BETWEEN);
    int margin = tc_set_margin(sample->space, sample->first, sample->second);
    for (int halves = 1; l >= 1 && l * halves <= 2 * margin; halves++) {
        bool connected = variant == EDGES_UP_TO_BETA ? 2 * sample->longest_link <= halves
                                                     : 2 * sample->longest_link < halves;
        TC_TRY_AT(inquiry,
                  tc_require(inquiry, !connected,
                             "the margin is %d, yet edges of length at most %d connect X", margin,
                             sample->longest_link),
                  "l = %d, β = %s", l, tc_ratio_words(tc_over(halves, 2)).text);
    }
    return TC_OK;
}

static tc_status lemma_s3(tc_inquiry *inquiry, const tc_small_space *space, void *data)
{
    (void)data;
    return each_split(inquiry, space, is_not_connected);
}

TC_CLAIM(tdd_lemma_s3, tc_each_space(inquiry, samples, lemma_s3, NULL), .id = "tdd.lemma-s3",
         .statement = "A sample that meets A and B, whose margin is at least l β, and has fewer "
                      "than l other points, is not β-connected",
         .place = TC_TDD "Definition S2 and Lemma S3", .method = ON_SAMPLES,
         .expected = TC_VERDICT_CHECKED);

TC_CLAIM(
    tdd_lemma_s3_inclusive, tc_each_space(inquiry, samples, lemma_s3, NULL),
    .id = "tdd.lemma-s3.inclusive",
    .statement = "Lemma S3 still holds if edges of length ≤ β connect, in place of < β",
    .place = TC_VARIATION "tdd.lemma-s3", .method = ON_SAMPLES,
    .remark = "The paper rightly has <. Software that connects at ≤ β needs a margin above l β.",
    .expected = TC_VERDICT_REFUTED, .variant = EDGES_UP_TO_BETA);

TC_CLAIM(tdd_lemma_s3_one_more, tc_each_space(inquiry, samples, lemma_s3, NULL),
         .id = "tdd.lemma-s3.one-more",
         .statement = "Lemma S3 still holds with l other points, in place of l − 1",
         .place = TC_VARIATION "tdd.lemma-s3", .method = ON_SAMPLES, .expected = TC_VERDICT_REFUTED,
         .variant = ONE_MORE_BETWEEN);

/* Breadth first from A, along edges no longer than the tree's longest. The first step to touch B
 * ends a shortest path, whose inner points are therefore in neither set. */
static tc_status has_short_path(tc_inquiry *inquiry, const split *sample)
{
    const tc_small_space *space = sample->space;
    tc_point_set reached = sample->first;
    int steps = 0;
    for (; !(reached & sample->second) && steps < space->count; steps++) {
        tc_point_set before = reached;
        for (int i = 0; i < space->count; i++)
            if (tc_distance_to_set(space, i, before) <= sample->longest_link)
                reached |= 1u << i;
    }
    TC_TRY(tc_require_that(inquiry, "m − 2", tc_whole(steps - 1), TC_IS_AT_MOST, "|I_C|",
                           tc_whole(tc_set_size(sample->between))));
    return tc_require_that(
        inquiry, "margin", tc_whole(tc_set_margin(space, sample->first, sample->second)),
        TC_IS_AT_MOST, "(m − 1) · longest edge", tc_whole(steps * sample->longest_link));
}

static tc_status path(tc_inquiry *inquiry, const tc_small_space *space, void *data)
{
    (void)data;
    return each_split(inquiry, space, has_short_path);
}

TC_CLAIM(tdd_lemma_s3_path, tc_each_space(inquiry, samples, path, NULL), .id = "tdd.lemma-s3.path",
         .statement = "A β-connected sample has a path of m points from A to B with m − 2 ≤ |I_C|, "
                      "and the margin is below (m − 1) β",
         .place = TC_TDD "proof of Lemma S3",
         .method =
             "A breadth-first search in each space in the scope, for every A and B. Its edges "
             "are no longer than the spanning tree's longest, which covers every β at which "
             "the sample is connected.",
         .expected = TC_VERDICT_CHECKED);
