/* What is to be shown, and the points and boxes that it speaks of. */
#ifndef TC_BOUNDS_PROVE_SEARCH_GOAL_H
#define TC_BOUNDS_PROVE_SEARCH_GOAL_H

#include "bounds/prove/terms/enclose.h"
#include "bounds/prove/terms/normal.h"

/* The term is defined, and has one of the signs. */
typedef struct {
    tc_term *term;
    tc_signs signs;
} tc_fact;

enum { TC_MOST_GIVENS = 28 };

/* A point of the box is feasible if every given holds there. The goal holds if the claim does at
 * every feasible point where its term is defined. */
typedef struct {
    tc_fact claim;
    tc_fact givens[TC_MOST_GIVENS];
    int given_count;
    tc_box box;
} tc_goal;

/* Numbers; NULL for a variable that does not matter. */
typedef struct {
    tc_term *values[TC_BOX_VARIABLES];
} tc_point;

/* A given for which there is no room is left out, which can only make the goal harder. */
void tc_goal_assume(tc_goal *goal, tc_term *term, tc_signs signs);

tc_goal tc_goal_assuming(const tc_goal *goal, tc_term *term, tc_signs signs);
tc_goal tc_goal_claiming(const tc_goal *goal, tc_term *term, tc_signs signs);
tc_goal tc_goal_without(const tc_goal *goal, int given);

/* Claims that no point is feasible. */
tc_goal tc_goal_impossible(tc_terms *terms, const tc_goal *goal);

void tc_goal_replace(tc_goal *goal, tc_terms *terms, tc_term *from, tc_term *to);

/* A new variable on [0, upper], or NULL if there is no room. */
tc_term *tc_goal_new_variable(tc_goal *goal, tc_terms *terms, tc_term *upper);

uint32_t tc_goal_variables(const tc_goal *goal);

/* A tuple of the terms of the claim and the givens. */
tc_term *tc_goal_terms(tc_terms *terms, const tc_goal *goal);

/* The same term for two goals only if they say the same. */
tc_term *tc_goal_key(tc_terms *terms, const tc_goal *goal);

/* The signs of `term` at feasible points, from its range and from givens that are its multiples. It
 * stops looking once they are within `enough`. */
tc_signs tc_evident_signs(tc_terms *terms, const tc_goal *goal, tc_term *term, tc_signs enough,
                          slong precision);

/* An equivalent goal, or a harder one: bounds on one variable move into the box, fixed variables
 * are replaced, evident givens go, and no fact is TC_NEGATIVE or TC_NONPOSITIVE. False if no point
 * is feasible. */
bool tc_goal_tidy(tc_goal *goal, tc_terms *terms, slong precision);

bool tc_range_contains(const tc_range *range, const tc_term *value);

/* lower + share * (upper - lower) */
tc_term *tc_range_at(tc_terms *terms, const tc_range *range, tc_term *share);

/* The number with the least denominator between two numbers. */
tc_term *tc_simplest_between(tc_terms *terms, const tc_term *a, const tc_term *b);

/* Where to cut a range: a simple number well inside it. Lemmas touch equality at simple numbers,
 * and cutting there makes such a point an end. */
tc_term *tc_range_middle(tc_terms *terms, const tc_range *range);

/* The simplest number in the range. */
tc_term *tc_range_simplest(tc_terms *terms, const tc_range *range);

/* Keeps the lower (0) or upper (1) part. */
void tc_range_cut(tc_range *range, tc_term *at, int part);

tc_box tc_point_box(const tc_point *point, int count);

#endif
