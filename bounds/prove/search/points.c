/* Testing a goal at points, and finding good points to report. */
#include "bounds/prove/search/search.h"

#include "core/numbers/random.h"

tc_term *tc_term_at(tc_terms *terms, tc_term *term, const tc_point *point)
{
    for (int x = 0; x < TC_BOX_VARIABLES; x++)
        if (point->values[x])
            term = tc_term_substitute(terms, term, x, point->values[x]);
    return term;
}

static tc_outcome test_by_range(tc_terms *terms, tc_fact fact)
{
    tc_signs signs = tc_enclose(terms, fact.term)->signs;
    return tc_signs_within(signs, fact.signs) ? TC_HOLDS : signs & fact.signs ? TC_OPEN : TC_FAILS;
}

tc_outcome tc_test_at(tc_search *search, tc_fact fact, const tc_point *point)
{
    tc_goal constant = {.claim = {tc_term_at(&search->terms, fact.term, point), fact.signs}};
    if (tc_term_is_number(constant.claim.term))
        return tc_sign_of(fmpq_sgn(constant.claim.term->number)) & fact.signs ? TC_HOLDS : TC_FAILS;
    int64_t outer = tc_ration(search, tc_work_left(search) / 2);
    tc_outcome outcome = tc_argue(search, &constant);
    search->limit = outer;
    return outcome;
}

bool tc_fails_at(tc_search *search, const tc_goal *goal, tc_point point)
{
    tc_terms *terms = &search->terms;
    for (int x = 0; x < TC_BOX_VARIABLES; x++) {
        const tc_range *range = &goal->box.ranges[x];
        if (x >= goal->box.count)
            point.values[x] = NULL;
        else if (!point.values[x] || !tc_term_is_number(point.values[x]) ||
                 !tc_range_contains(range, point.values[x]))
            point.values[x] = tc_range_simplest(terms, range);
    }
    tc_box box = tc_point_box(&point, goal->box.count);
    tc_enclose_over(terms, &box, search->budget.precision);

    /* Ranges first; exact arithmetic only for what they leave open. */
    tc_fact wanted[TC_MOST_GIVENS + 1];
    int open = 0;
    for (int i = 0; i <= goal->given_count; i++) {
        tc_fact fact = i < goal->given_count
                           ? goal->givens[i]
                           : (tc_fact){goal->claim.term, TC_ANY_SIGN & ~goal->claim.signs};
        tc_outcome outcome = test_by_range(terms, fact);
        if (outcome == TC_FAILS)
            return false;
        if (outcome == TC_OPEN)
            wanted[open++] = fact;
    }
    for (int i = 0; i < open; i++)
        if (tc_test_at(search, wanted[i], &point) != TC_HOLDS)
            return false;
    search->point = point;
    return !terms->spoilt;
}

enum { SIMPLEST, MIDDLE, CORNERS, MOST_CORNERS = 8 };

static tc_term *sample_value(tc_terms *terms, const tc_range *range, int sample, int corners,
                             int axis, tc_random *random)
{
    if (sample == SIMPLEST)
        return tc_range_simplest(terms, range);
    if (sample == MIDDLE)
        return tc_range_middle(terms, range);
    if (sample >= CORNERS + corners)
        return tc_range_at(terms, range,
                           tc_term_fraction(terms, 1 + (slong)tc_random_below(random, 19), 20));
    int side = (sample - CORNERS) >> axis % 3 & 1;
    return range->open[side]
               ? tc_range_at(terms, range, tc_term_fraction(terms, side ? 99 : 1, 100))
               : range->ends[side];
}

bool tc_fails_at_sample(tc_search *search, const tc_goal *goal)
{
    uint32_t variables = tc_goal_variables(goal);
    int dimension = __builtin_popcount(variables);
    int corners = FLINT_MIN(1 << dimension, MOST_CORNERS);
    int count = CORNERS + corners + 2 * dimension + 3 * goal->given_count;
    tc_random random = tc_random_stream(0, 0);
    tc_point point = {0};
    for (int sample = 0; sample < count && !tc_exhausted(search); sample++) {
        for (int x = 0, axis = 0; x < goal->box.count; x++)
            if (variables >> x & 1 || sample == SIMPLEST)
                point.values[x] = sample_value(&search->terms, &goal->box.ranges[x], sample,
                                               corners, axis++, &random);
        if (tc_fails_at(search, goal, point))
            return true;
    }
    return false;
}

/* The simplest number of the range within 2^-closeness of its width from `value`. */
static tc_term *simplest_near(tc_terms *terms, tc_range range, tc_term *value, slong closeness)
{
    tc_term *reach = tc_term_multiply(terms, tc_term_subtract(terms, range.ends[1], range.ends[0]),
                                      tc_term_power(terms, tc_term_integer(terms, 2), -closeness));
    for (int side = 0; side < 2; side++) {
        tc_term *end = (side ? tc_term_add : tc_term_subtract)(terms, value, reach);
        if (tc_term_is_number(end) && tc_range_contains(&range, end))
            tc_range_cut(&range, end, !side);
    }
    return tc_range_simplest(terms, &range);
}

/* Rounds the chosen coordinates together, ever more finely, until the goal fails there too. */
static void round_witness(tc_search *search, const tc_goal *goal, uint32_t chosen)
{
    const tc_point found = search->point;
    tc_point last = {0};
    for (slong closeness = 0; !tc_exhausted(search); closeness += 1 + closeness / 64) {
        tc_point point = found;
        for (int x = 0; x < goal->box.count; x++)
            if (chosen >> x & 1)
                point.values[x] =
                    simplest_near(&search->terms, goal->box.ranges[x], found.values[x], closeness);
        if (memcmp(&point, &found, sizeof point) == 0 || closeness > 16 * search->budget.precision)
            break;
        if (memcmp(&point, &last, sizeof point) != 0 && tc_fails_at(search, goal, point))
            return;
        last = point;
    }
    search->point = found;
}

void tc_simplify_witness(tc_search *search, const tc_goal *goal)
{
    round_witness(search, goal, ~0u);
    for (int x = 0; x < goal->box.count; x++)
        round_witness(search, goal, 1u << x);
}

static bool find_point(tc_point *point, tc_search *search, const tc_goal *goal, tc_term *term,
                       tc_signs signs)
{
    tc_goal never = tc_goal_claiming(goal, term, TC_ANY_SIGN & ~signs);
    if (tc_argue(search, &never) != TC_FAILS || !tc_fails_at(search, &never, search->point))
        return false;
    *point = search->point;
    return true;
}

/* Halves the segment from a point where `term` is negative to one where it is positive. */
static bool close_in(tc_box *box, tc_search *search, const tc_goal *goal, tc_term *term,
                     tc_point ends[2])
{
    enum { HALVINGS = 50 };
    tc_terms *terms = &search->terms;
    box->count = goal->box.count;
    for (int step = 0; step <= HALVINGS; step++) {
        tc_point middle = {0};
        for (int x = 0; x < box->count; x++) {
            bool falls = fmpq_cmp(ends[0].values[x]->number, ends[1].values[x]->number) > 0;
            box->ranges[x] = (tc_range){.ends = {ends[falls].values[x], ends[!falls].values[x]}};
            middle.values[x] = tc_range_at(terms, &box->ranges[x], tc_term_fraction(terms, 1, 2));
        }
        tc_outcome positive = tc_test_at(search, (tc_fact){term, TC_POSITIVE}, &middle);
        if (positive == TC_OPEN)
            return false;
        ends[positive == TC_HOLDS] = middle;
    }
    tc_enclose_over(terms, box, search->budget.precision);
    for (int i = 0; i < goal->given_count; i++)
        if (test_by_range(terms, goal->givens[i]) != TC_HOLDS || !goal->givens[i].term->smooth)
            return false;
    return tc_enclose(terms, term)->smooth;
}

bool tc_find_crossing(tc_box *box, tc_search *search, const tc_goal *goal)
{
    const tc_factors *factors = tc_term_factors(&search->terms, goal->claim.term);
    for (slong i = 0; factors && i < factors->count; i++) {
        tc_term *base = factors->items[i].base;
        tc_point ends[2];
        if (find_point(&ends[0], search, goal, base, TC_NEGATIVE) &&
            find_point(&ends[1], search, goal, base, TC_POSITIVE) &&
            close_in(box, search, goal, base, ends))
            return true;
    }
    return false;
}
