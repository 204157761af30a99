/* Solving term = 0 for one variable, in closed form. */
#ifndef TC_BOUNDS_PROVE_SEARCH_ROOTS_H
#define TC_BOUNDS_PROVE_SEARCH_ROOTS_H

#include "bounds/prove/search/search.h"

enum { TC_MOST_ROOTS = 12 };

/* Terms free of the variable. Starts as {0}. */
typedef struct {
    tc_term *items[TC_MOST_ROOTS];
    int count;
    tc_term *exception; /* unless NULL, nothing is said of the points where this is 0 */
} tc_roots;

/* Adds to `roots`, so that at each feasible point where `term` is 0, one of them is defined and
 * equals x. Some may be spurious. Along a line in x where the exception is 0, some factor of the
 * term is constant, and the roots of the others still hold. False if there is no closed form. */
bool tc_solve(tc_roots *roots, tc_search *search, const tc_goal *goal, tc_term *term, int x);

#endif
