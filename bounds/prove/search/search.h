/* The search for a proof or a counterexample of one goal, on one thread. Its course depends only on
 * the goal and the budget, unless the deadline comes first. */
#ifndef TC_BOUNDS_PROVE_SEARCH_SEARCH_H
#define TC_BOUNDS_PROVE_SEARCH_SEARCH_H

#include "bounds/prove/search/goal.h"

typedef enum {
    TC_HOLDS,
    TC_FAILS, /* at the search's `point`; check it with tc_fails_at against the goal you care for */
    TC_OPEN,
    TC_INAPPLICABLE /* from a rule */
} tc_outcome;

typedef struct {
    int64_t work;
    slong precision;
    double started, deadline; /* by tc_seconds */
    tc_context *listener;     /* is told how much of the time has gone; may be NULL */
} tc_budget;

typedef struct {
    tc_terms terms;
    tc_budget budget;
    int64_t limit, next_look; /* values of terms.work: to give up at, to look at the clock at */
    int depth;
    bool starved; /* some step gave up for want of work */
    bool stopped; /* by the deadline or by cancellation */
    /* Two rules would otherwise apply again and again to their own goals. */
    bool within_levels, within_taylor;
    tc_point point;
    tc_box remaining; /* around what is left of the outermost goal, if it stays open */
} tc_search;

void tc_search_init(tc_search *search, const tc_budget *budget, tc_context *context);
void tc_search_clear(tc_search *search);

/* Whether the step at hand must give up. */
bool tc_exhausted(tc_search *search);

static inline int64_t tc_work_left(const tc_search *search)
{
    return search->limit - search->terms.work;
}

/* Holds the steps that follow to `work`. Returns the limit to put back afterwards. */
int64_t tc_ration(tc_search *search, int64_t work);

tc_outcome tc_argue(tc_search *search, const tc_goal *goal);

/* The same, without cutting up the box. */
tc_outcome tc_argue_whole(tc_search *search, const tc_goal *goal);

/* The goal with `value` for x. The caller adds whatever is known of the value's range. */
tc_outcome tc_argue_with(tc_search *search, const tc_goal *goal, int x, tc_term *value);

/* The goal at the points where x equals `value`. */
tc_outcome tc_argue_at(tc_search *search, const tc_goal *goal, int x, tc_term *value);

/* The goal where `term` has one of the signs, and then where it has none of them. */
tc_outcome tc_argue_cases(tc_search *search, const tc_goal *goal, tc_term *term, tc_signs signs);

/* Side questions about the feasible points of a goal, each on a share of the work. */
bool tc_shows(tc_search *search, const tc_goal *goal, tc_term *term, tc_signs signs);
/* Tries to rule out one sign, and then 0 too if `strictly`. */
tc_signs tc_provable_signs(tc_search *search, const tc_goal *goal, tc_term *term, bool strictly);

/* The normal form, with each abs and max resolved whose branch is the same at all feasible points.
 */
tc_term *tc_simplify(tc_search *search, const tc_goal *goal, tc_term *term);

/* The two branches of abs or max: it is the greater. */
void tc_branches(tc_term *branches[2], tc_terms *terms, const tc_term *piecewise);

/* ---- Points ---- */

/* A term with numbers for all its variables. */
tc_term *tc_term_at(tc_terms *terms, tc_term *term, const tc_point *point);

/* Certain unless TC_OPEN, provided that the fact's term is defined at the point. */
tc_outcome tc_test_at(tc_search *search, tc_fact fact, const tc_point *point);

/* Whether the givens certainly hold and the claim certainly does not, once the coordinates outside
 * the box are replaced. If so, that becomes the search's point. */
bool tc_fails_at(tc_search *search, const tc_goal *goal, tc_point point);

/* Tries a few simple points. */
bool tc_fails_at_sample(tc_search *search, const tc_goal *goal);

/* Makes the search's point, at which the goal fails, as simple as it can. */
void tc_simplify_witness(tc_search *search, const tc_goal *goal);

/* Looks for a tiny feasible box in which a factor of the claim's term changes sign, and so is 0. */
bool tc_find_crossing(tc_box *box, tc_search *search, const tc_goal *goal);

#endif
