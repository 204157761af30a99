/* The index set of Definition 3, and where Lemma S5 starts its inner sums. */
#ifndef TC_ANALYSIS_CLAIMS_TDD_INDEX_SET_H
#define TC_ANALYSIS_CLAIMS_TDD_INDEX_SET_H

#include <stdbool.h>

/* Whether (u, v, b - u - v) is in I(b, l). */
static inline bool tc_in_index_set(int u, int v, int b, int l)
{
    int w = b - u - v;
    return u >= 1 && v >= 1 && w >= 0 && w <= l - 1;
}

/* g(x) */
static inline int tc_first_index(int x, int b, int l)
{
    return b - x - l + 1 > 1 ? b - x - l + 1 : 1;
}

#endif
