/* Where the sides of a claim meet at one corner of a box in several variables, the claim's term
 * lies above its Taylor polynomial there, with each second derivative taken at its worst. */
#include "bounds/prove/search/rules.h"

enum { MOST_VARIABLES = 5 };

static bool find_touching_corner(tc_point *corner, tc_search *search, const tc_goal *goal)
{
    tc_term *term = goal->claim.term;
    uint32_t upper = 0;
    do {
        for (int x = 0; x < goal->box.count; x++)
            corner->values[x] = goal->box.ranges[x].ends[upper >> x & 1];
        tc_box box = tc_point_box(corner, goal->box.count);
        tc_enclose_over(&search->terms, &box, search->budget.precision);
        if (tc_enclose(&search->terms, term)->signs & TC_ZERO)
            return true;
        upper = (upper - term->variables) & term->variables; /* the next subset */
    } while (upper);
    return false;
}

/* A simple number that `term` stays above on the box (below, if `upper`); unknown if there is none.
 */
static tc_term *bound(tc_terms *terms, tc_term *term, bool upper)
{
    enum { COARSE = 20 };
    fmpq *ends = _fmpq_vec_init(2);
    tc_interval rough;
    tc_interval_init(&rough);
    arf_set_round(rough.lower, tc_enclose(terms, term)->range.lower, COARSE, ARF_RND_FLOOR);
    arf_set_round(rough.upper, term->range.upper, COARSE, ARF_RND_CEIL);
    bool bounded = tc_interval_get_rationals(ends, ends + 1, &rough, COARSE);
    tc_term *number = bounded ? tc_term_number(terms, ends + upper) : &terms->unknown;
    tc_interval_clear(&rough);
    _fmpq_vec_clear(ends, 2);
    return number;
}

/* From a corner, each step has one sign throughout the box. */
static tc_term *polynomial_below(tc_terms *terms, const tc_goal *goal, const tc_point *corner)
{
    tc_term *term = goal->claim.term, *sum = tc_term_at(terms, term, corner);
    tc_term *steps[TC_BOX_VARIABLES] = {0};
    bool falls[TC_BOX_VARIABLES] = {0};
    for (int x = 0; x < goal->box.count; x++) {
        if (!tc_term_depends(term, x))
            continue;
        steps[x] = tc_term_subtract(terms, tc_term_variable(terms, x), corner->values[x]);
        falls[x] = corner->values[x] == goal->box.ranges[x].ends[1];
        tc_term *slope = tc_term_derivative(terms, term, x),
                *rate = tc_term_at(terms, slope, corner);
        for (int y = 0; y <= x; y++) {
            if (!tc_term_depends(term, y))
                continue;
            tc_term *bend = bound(terms, tc_term_derivative(terms, slope, y), falls[x] != falls[y]);
            bend = tc_term_multiply(terms, tc_term_fraction(terms, 1, x == y ? 2 : 1), bend);
            rate = tc_term_add(terms, rate, tc_term_multiply(terms, bend, steps[y]));
        }
        sum = tc_term_add(terms, sum, tc_term_multiply(terms, rate, steps[x]));
    }
    return sum;
}

tc_outcome tc_use_taylor(tc_search *search, const tc_goal *goal)
{
    tc_terms *terms = &search->terms;
    tc_term *term = goal->claim.term;
    int count = __builtin_popcount(term->variables);
    tc_point corner = {0};
    if (search->within_taylor || count < 2 || count > MOST_VARIABLES ||
        term->kinds & (TC_KINDS_PIECEWISE | TC_KINDS_SPECIAL) ||
        !find_touching_corner(&corner, search, goal))
        return TC_INAPPLICABLE;
    tc_enclose_over(terms, &goal->box, search->budget.precision);
    if (!tc_enclose(terms, term)->smooth)
        return TC_INAPPLICABLE;
    tc_term *below = polynomial_below(terms, goal, &corner);
    tc_goal lowered = tc_goal_claiming(goal, below, goal->claim.signs);
    search->within_taylor = true;
    tc_outcome outcome = tc_argue_whole(search, &lowered);
    search->within_taylor = false;
    return outcome == TC_HOLDS ? TC_HOLDS : TC_OPEN;
}
