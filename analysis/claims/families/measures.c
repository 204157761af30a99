#include "analysis/claims/families/measures.h"

#include "analysis/claims/families/counting.h"

typedef struct {
    int most_total;
    tc_measure_test *test;
    void *data;
} measure_walk;

static tc_words mass_words(const tc_small_measure *measure)
{
    tc_words words = {""};
    for (int i = 0; i < measure->space->count; i++)
        tc_words_add(&words, "%s%s", i ? ", " : "",
                     tc_ratio_words(tc_set_mass(measure, 1u << i)).text);
    return words;
}

static tc_status weigh_space(tc_inquiry *inquiry, const tc_small_space *space, void *data)
{
    const measure_walk *walk = data;
    for (int total = space->count; total <= walk->most_total; total++) {
        int extra[TC_FEW_POINTS] = {total - space->count};
        do {
            tc_small_measure measure = {.space = space, .total = total};
            for (int i = 0; i < space->count; i++)
                measure.weights[i] = 1 + extra[i];
            TC_TRY(tc_check_cancelled(inquiry->context));
            TC_TRY_AT(inquiry, walk->test(inquiry, &measure, walk->data), "masses (%s)",
                      mass_words(&measure).text);
        } while (tc_next_split(extra, space->count));
    }
    return TC_OK;
}

tc_status tc_each_measure(tc_inquiry *inquiry, const tc_space_family families[2], int most_total,
                          tc_measure_test *test, void *data)
{
    tc_status status =
        tc_each_space(inquiry, families, weigh_space, &(measure_walk){most_total, test, data});
    tc_cover(inquiry, TC_VERDICT_CHECKED, "masses(%d)", most_total);
    return status;
}

tc_ratio tc_set_mass(const tc_small_measure *measure, tc_point_set set)
{
    int weight = 0;
    for (; set; set &= set - 1)
        weight += measure->weights[__builtin_ctz(set)];
    return tc_over(weight, measure->total);
}

tc_ratio tc_chance_of_counts(const tc_small_measure *measure, const int *counts)
{
    int64_t orders = 1, drawn = 0;
    tc_ratio chance = tc_whole(1);
    for (int i = 0; i < measure->space->count; i++) {
        for (int k = 1; k <= counts[i]; k++)
            orders = orders * ++drawn / k;
        chance = tc_times(chance, tc_power(tc_set_mass(measure, 1u << i), counts[i]));
    }
    return tc_times(chance, tc_whole(orders));
}

tc_point_set tc_occupied(const int *counts, int atoms)
{
    tc_point_set set = 0;
    for (int i = 0; i < atoms; i++)
        set |= (tc_point_set)(counts[i] > 0) << i;
    return set;
}

typedef struct {
    int most_b;
    tc_draws_test *test;
    tc_small_draws draws;
} draws_walk;

static tc_status try_scales(tc_inquiry *inquiry, tc_small_draws *draws, tc_draws_test *test)
{
    const tc_small_space *space = draws->measure->space;
    int counts[TC_FEW_POINTS] = {draws->b};
    tc_ratio never = tc_times(tc_whole(0), tc_chance_of_counts(draws->measure, counts));
    for (tc_point_set set = 0; set <= tc_all_points(space); set++)
        draws->occupancy[set] = never;
    do {
        tc_ratio *chance = &draws->occupancy[tc_occupied(counts, space->count)];
        *chance = tc_plus(*chance, tc_chance_of_counts(draws->measure, counts));
    } while (tc_next_split(counts, space->count));

    for (int halves = 2; halves <= 2 * space->diameter; halves++) {
        draws->beta = tc_over(halves, 2);
        draws->c = never;
        for (tc_point_set set = 1; set <= tc_all_points(space); set++)
            if (tc_draws_connect(draws, set))
                draws->c = tc_plus(draws->c, draws->occupancy[set]);
        TC_TRY_AT(inquiry, test(inquiry, draws), "β = %s", tc_ratio_words(draws->beta).text);
    }
    return TC_OK;
}

static tc_status draw_from(tc_inquiry *inquiry, const tc_small_measure *measure, void *data)
{
    draws_walk *walk = data;
    tc_small_draws *draws = &walk->draws;
    draws->measure = measure;
    /* The uniform measure is the first on each space. */
    if (measure->total == measure->space->count)
        for (tc_point_set set = 1; set <= tc_all_points(measure->space); set++)
            TC_TRY(
                tc_longest_link(&draws->longest_link[set], measure->space, set, inquiry->context));
    for (draws->b = 1; draws->b <= walk->most_b; draws->b++)
        TC_TRY_AT(inquiry, try_scales(inquiry, draws, walk->test), "b = %d", draws->b);
    return TC_OK;
}

tc_status tc_each_draws(tc_inquiry *inquiry, const tc_space_family families[2], int most_total,
                        int most_b, tc_draws_test *test)
{
    draws_walk walk = {.most_b = most_b, .test = test};
    tc_status status = tc_each_measure(inquiry, families, most_total, draw_from, &walk);
    tc_cover(inquiry, TC_VERDICT_CHECKED, "b ≤ %d", most_b);
    return status;
}

tc_point_set tc_grow_set(const tc_small_draws *draws, tc_point_set set, int l, bool closed)
{
    const tc_small_space *space = draws->measure->space;
    tc_ratio reach = tc_times(tc_whole(l), draws->beta);
    tc_point_set grown = set;
    for (int i = 0; i < space->count; i++) {
        int sign = tc_ratio_compare(tc_whole(tc_distance_to_set(space, i, set)), reach);
        grown |= (tc_point_set)tc_sign_meets(sign, closed ? TC_IS_AT_MOST : TC_IS_BELOW) << i;
    }
    return grown;
}

tc_status tc_each_growth(tc_inquiry *inquiry, const tc_small_draws *draws, tc_growth_test *test)
{
    const tc_small_space *space = draws->measure->space;
    for (tc_point_set set = 1; set < tc_all_points(space); set++) {
        int last = tc_steps_within(tc_set_excess(space, tc_all_points(space), set), draws->beta);
        for (int l = 1; l <= last; l++)
            TC_TRY_AT(inquiry, test(inquiry, draws, set, l), "M = %s, l = %d",
                      tc_set_words(space, set).text, l);
    }
    return TC_OK;
}
