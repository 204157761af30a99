/* The order of all points by their distance from one, with ties by index. The point itself has
 * rank 0. Points are dealt into buckets, and only the buckets that are asked about are sorted. */
#ifndef TC_ANALYSIS_QUALITY_RANKING_H
#define TC_ANALYSIS_QUALITY_RANKING_H

#include "analysis/quality/rows.h"

/* One thread's room. Starts as {0}, and is cleared after a failure too. */
typedef struct {
    uint32_t *order; /* the points, bucket by bucket */

    /* The rest belongs to ranking.c. */
    tc_row_band *band;
    int64_t slack;
    size_t most_buckets;
    uint32_t *buckets, *ranks; /* by point; a rank is known once its bucket is sorted */
    uint32_t *starts;          /* by bucket */
    bool *is_sorted;
    tc_edge *members;
} tc_ranking;

tc_status tc_ranking_init(tc_ranking *ranking, size_t points, tc_context *context);
void tc_ranking_clear(tc_ranking *ranking);

/* For the band's row at hand. Sets order[r] to the point of rank r, for r up to `nearest`. */
tc_status tc_rank_row(tc_ranking *ranking, tc_row_band *band, size_t nearest, tc_context *context);

/* The ranks of some points. They may lie in the order of another ranking. */
tc_status tc_find_ranks(uint32_t *ranks, tc_ranking *ranking, const uint32_t *points, size_t count,
                        tc_context *context);

#endif
