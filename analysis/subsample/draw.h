/* Subsets of m of n points: at random, or all in turn. */
#ifndef TC_ANALYSIS_SUBSAMPLE_DRAW_H
#define TC_ANALYSIS_SUBSAMPLE_DRAW_H

#include <stddef.h>

#include "core/numbers/random.h"

/* The first m cards of a shuffle. `deck` holds 0 to n - 1 in order, before and after. */
void tc_draw_subset(uint32_t *subset, uint32_t *deck, size_t n, size_t m, tc_random random);

/* C(n, m), or UINT64_MAX if it is no less. */
uint64_t tc_subset_count(size_t n, size_t m);

/* Subsets rise, and are numbered in lexicographic order. C(n, m) is below UINT64_MAX. */
void tc_nth_subset(uint32_t *subset, size_t n, size_t m, uint64_t number);

/* For any subset but the last. */
void tc_next_subset(uint32_t *subset, size_t n, size_t m);

#endif
