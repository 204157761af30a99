#include "analysis/quality/ranking.h"

#include <math.h>
#include <sys/param.h>

#include "analysis/quality/kernels.h"
#include "core/metric/edges.h"
#include "core/runtime/memory.h"

enum {
    BUCKET_MEMBERS = 3, /* on average */
    SPARE_BUCKETS = 8,  /* for the point itself, its duplicates, the ends, and counting */
    FEW_MEMBERS = 64
};

tc_status tc_ranking_init(tc_ranking *ranking, size_t points, tc_context *context)
{
    size_t most_buckets = howmany(points, BUCKET_MEMBERS), room = most_buckets + SPARE_BUCKETS;
    *ranking = (tc_ranking){
        .order = tc_allocate(points, sizeof(uint32_t), context),
        .most_buckets = most_buckets,
        .buckets = tc_allocate(roundup(points, TC_ROW_UNIT), sizeof(uint32_t), context),
        .ranks = tc_allocate(points, sizeof(uint32_t), context),
        .starts = tc_allocate(room, sizeof(uint32_t), context),
        .is_sorted = tc_allocate(room, sizeof(bool), context),
        .members = tc_allocate(points, sizeof(tc_edge), context)};
    bool complete = ranking->order && ranking->buckets && ranking->ranks && ranking->starts &&
                    ranking->is_sorted && ranking->members;
    return complete ? TC_OK : TC_NO_MEMORY;
}

void tc_ranking_clear(tc_ranking *ranking)
{
    free(ranking->order);
    free(ranking->buckets);
    free(ranking->ranks);
    free(ranking->starts);
    free(ranking->is_sorted);
    free(ranking->members);
    *ranking = (tc_ranking){0};
}

/* Gives each point the bucket of its distance, which is measured if its estimate is near the edge
 * of one. Buckets are even in the logarithm, so they suit any scale. Returns how many there are. */
static size_t find_buckets(tc_ranking *self)
{
    tc_row_band *band = self->band;
    const tc_distance_rows *rows = band->rows;
    double range[2];
    rows->kernels->find_range(range, band->row, rows->space->count);
    range[0] = fmin(range[0], range[1]);
    self->slack = tc_row_band_slack(band, range[0]);
    int64_t least = tc_length_bits(range[0]) - self->slack;
    int64_t greatest = tc_length_bits(range[1]) + self->slack;
    uint64_t width = (uint64_t)(greatest - least) / self->most_buckets;
    tc_buckets buckets = {.shift = 64 - __builtin_clzll(width | 1)};
    /* An odd start keeps the edges off the round numbers at which distances often tie. */
    buckets.origin = MAX(least - (INT64_C(1) << buckets.shift) / 7, 1);

    size_t count = rows->kernels->find_buckets(self->buckets, band->listed, band->row,
                                               rows->space->count, buckets, self->slack);
    for (size_t k = 0; k < count; k++)
        self->buckets[band->listed[k]] =
            tc_bucket_of(buckets, tc_length_bits(tc_row_band_distance(band, band->listed[k])));
    self->buckets[band->point] = 0;
    return tc_bucket_of(buckets, greatest) + 1;
}

/* A counting sort. */
static void deal(tc_ranking *self, size_t bucket_count)
{
    size_t count = self->band->rows->space->count;
    const uint32_t *buckets = self->buckets;
    uint32_t *starts = self->starts, *places = self->ranks, *order = self->order;
    memset(starts, 0, (bucket_count + 1) * sizeof *starts);
    memset(self->is_sorted, 0, bucket_count * sizeof *self->is_sorted);
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++)
        places[j] = starts[buckets[j] + 1]++;
    uint32_t sum = 0;
#pragma GCC unroll 4
    for (size_t b = 1; b <= bucket_count; b++)
        starts[b] = sum += starts[b];
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++)
        order[starts[buckets[j]] + places[j]] = (uint32_t)j;
}

static tc_status sort_members(tc_edge *members, size_t count, tc_context *context)
{
    size_t sorted = 1;
    while (sorted < count && tc_edge_precedes(members[sorted - 1], members[sorted]))
        sorted++;
    return sorted < count ? tc_sort_edges(members, count, context) : TC_OK;
}

/* Measures each sorted member whose estimate is too close to a neighbour's to tell their order. */
static void measure_close_calls(tc_ranking *self, size_t count)
{
    tc_edge *members = self->members;
    bool close_below = false;
    for (size_t k = 0; k < count; k++) {
        bool close_above = k + 1 < count && tc_length_bits(members[k + 1].length) -
                                                    tc_length_bits(members[k].length) <=
                                                2 * self->slack;
        if ((close_below || close_above) && members[k].length > 0)
            members[k].length = tc_row_band_distance(self->band, members[k].to);
        close_below = close_above;
    }
}

static tc_status sort_buckets(tc_ranking *self, uint32_t first, uint32_t last, tc_context *context)
{
    uint32_t start = self->starts[first], count = self->starts[last + 1] - start;
    uint32_t *order = self->order + start;
    tc_edge *members = self->members;
    for (size_t k = 0; k < count; k++)
        members[k] = (tc_edge){0, order[k], self->band->row[order[k]]};
    TC_TRY(sort_members(members, count, context));
    if (self->slack) {
        measure_close_calls(self, count);
        TC_TRY(sort_members(members, count, context));
    }
    for (uint32_t k = 0; k < count; k++) {
        order[k] = members[k].to;
        self->ranks[order[k]] = start + k;
    }
    memset(self->is_sorted + first, true, last + 1 - first);
    return TC_OK;
}

tc_status tc_rank_row(tc_ranking *ranking, tc_row_band *band, size_t nearest, tc_context *context)
{
    ranking->band = band;
    deal(ranking, find_buckets(ranking));
    return sort_buckets(ranking, 1, ranking->buckets[ranking->order[nearest]], context);
}

/* The usual case, which needs no sorting: a small bucket with no close call. Otherwise 0. */
static uint32_t count_rank(const tc_ranking *self, uint32_t point, uint32_t bucket)
{
    uint32_t start = self->starts[bucket], end = self->starts[bucket + 1];
    if (end - start > FEW_MEMBERS)
        return 0;
    const double *row = self->band->row;
    int64_t own = tc_length_bits(row[point]), margin = 2 * self->slack;
    uint32_t surely_before = 0, perhaps_before = 0;
    for (uint32_t k = start; k < end; k++) {
        int64_t lead = own - tc_length_bits(row[self->order[k]]);
        surely_before += lead > margin;
        perhaps_before += lead >= -margin;
    }
    return perhaps_before == surely_before + 1 ? start + surely_before : 0;
}

tc_status tc_find_ranks(uint32_t *ranks, tc_ranking *ranking, const uint32_t *points, size_t count,
                        tc_context *context)
{
    for (size_t k = 0; k < count; k++) {
        uint32_t point = points[k], bucket = ranking->buckets[point];
        if (!ranking->is_sorted[bucket]) {
            ranks[k] = count_rank(ranking, point, bucket);
            if (ranks[k])
                continue;
            TC_TRY(sort_buckets(ranking, bucket, bucket, context));
        }
        ranks[k] = ranking->ranks[point];
    }
    return TC_OK;
}
