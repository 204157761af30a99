/* Every atomic measure with small denominators on the small spaces, and draws from them. */
#ifndef TC_ANALYSIS_CLAIMS_FAMILIES_MEASURES_H
#define TC_ANALYSIS_CLAIMS_FAMILIES_MEASURES_H

#include "analysis/claims/families/spaces.h"

typedef struct {
    const tc_small_space *space;
    int weights[TC_FEW_POINTS], total; /* every weight is positive */
} tc_small_measure;

typedef tc_status tc_measure_test(tc_inquiry *inquiry, const tc_small_measure *measure, void *data);

/* The masses have a common denominator of at most `most_total`. Adds to the scope. */
tc_status tc_each_measure(tc_inquiry *inquiry, const tc_space_family families[2], int most_total,
                          tc_measure_test *test, void *data);

tc_ratio tc_set_mass(const tc_small_measure *measure, tc_point_set set);

/* The probability that independent draws fall counts[i] times on each atom i. */
tc_ratio tc_chance_of_counts(const tc_small_measure *measure, const int *counts);

/* The atoms whose count is not 0. */
tc_point_set tc_occupied(const int *counts, int atoms);

/* b independent draws, seen at the scale β. */
typedef struct {
    const tc_small_measure *measure;
    int b;
    tc_ratio beta;
    int longest_link[TC_FEW_SUBSETS];
    tc_ratio occupancy[TC_FEW_SUBSETS]; /* the chance that they occupy exactly this set */
    tc_ratio c;                         /* the chance that they are β-connected */
} tc_small_draws;

typedef tc_status tc_draws_test(tc_inquiry *inquiry, const tc_small_draws *draws);

/* For each measure, each b up to `most_b`, and each multiple β of 1/2 from 1 to the diameter. */
tc_status tc_each_draws(tc_inquiry *inquiry, const tc_space_family families[2], int most_total,
                        int most_b, tc_draws_test *test);

static inline bool tc_draws_connect(const tc_small_draws *draws, tc_point_set occupied)
{
    return tc_ratio_compare(tc_whole(draws->longest_link[occupied]), draws->beta) < 0;
}

/* The greatest l with l β <= length. */
static inline int tc_steps_within(int length, tc_ratio beta)
{
    return (int)(length * beta.below / beta.above);
}

/* The points at less than l β from a set; or, if `closed`, at l β too. */
tc_point_set tc_grow_set(const tc_small_draws *draws, tc_point_set set, int l, bool closed);

/* A test of the set M grown by l β. */
typedef tc_status tc_growth_test(tc_inquiry *inquiry, const tc_small_draws *draws, tc_point_set set,
                                 int l);

/* For each M that is not empty, and each l that leaves some atom at l β or more from M. */
tc_status tc_each_growth(tc_inquiry *inquiry, const tc_small_draws *draws, tc_growth_test *test);

#endif
