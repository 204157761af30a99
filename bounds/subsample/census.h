/* One pass over all the balls of a space, at every level, for several subsample sizes at once.
 *
 * Hunter's bound: if each ball but the first has an earlier one for its parent, then the chance of
 * missing some ball is at most the sum of the chances of missing a ball but not its parent. Each is
 * p(|B|) - p(|B ∪ parent|). The parent is the ball about the nearest earlier point. */
#ifndef TC_BOUNDS_SUBSAMPLE_CENSUS_H
#define TC_BOUNDS_SUBSAMPLE_CENSUS_H

#include "bounds/subsample/levels.h"
#include "bounds/subsample/net.h"

/* Starts as {0}. All sums are of integers, so their order does not matter. */
typedef struct {
    const tc_levels *levels;
    const size_t *sizes;
    size_t size_count;
    double unit;        /* a power of two: the probability that 1 stands for in `sums` */
    uint64_t *sums;     /* [level * size_count + size]: Hunter's sum, rounded up */
    uint32_t *smallest; /* by level: the fewest points in a ball */
    uint64_t *pairs;    /* by level: how many distances from the centres have it */
    /* Below `first` all is as at level 0, and past `last` as at `last`, up to the infinite level.
     */
    size_t first, last;
    size_t fine_from; /* without rows, a ball between two levels of coarse.h is counted too small */
    double diameter;  /* the greatest finite distance from a centre */
} tc_census;

/* How many sizes one census of n points takes. */
size_t tc_census_capacity(size_t n);

/* Of the balls about the centres of a net or, if that is NULL, about all points. A net needs rows.
 * Borrows the levels and the sizes, which are from 1 to n. Clear it after a failure too. */
tc_status tc_take_census(tc_census *census, const tc_levels *levels, const tc_net *net,
                         const size_t *sizes, size_t size_count, tc_context *context);
void tc_census_clear(tc_census *census);

#endif
