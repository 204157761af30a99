/* A finite set of points with the distances between them, however those are given. */
#ifndef TC_CORE_METRIC_SPACE_H
#define TC_CORE_METRIC_SPACE_H

#include <stdint.h>

#include "core/array.h"

typedef enum {
    TC_METRIC_EUCLIDEAN,
    TC_METRIC_MANHATTAN,
    TC_METRIC_CHEBYSHEV,
    TC_METRIC_COSINE,
    TC_METRIC_ANGULAR
} tc_metric;

typedef enum { TC_SPACE_POINTS, TC_SPACE_MATRIX, TC_SPACE_SPARSE } tc_space_kind;

/* from < to */
typedef struct {
    uint32_t from, to;
    double length;
} tc_edge;

/* Starts as {0}. Coordinates are finite. A distance is never negative or NaN; an infinite one, like
 * an edge that a sparse space does not list, never enters a filtration. */
typedef struct {
    tc_space_kind kind;
    size_t count;
    tc_array points; /* TC_SPACE_POINTS */
    tc_metric metric;
    double *lower;  /* TC_SPACE_MATRIX: d(i, j) for j < i is at i (i - 1) / 2 + j */
    tc_edge *edges; /* TC_SPACE_SPARSE: each pair at most once, in any order */
    size_t edge_count;
    bool borrows_points; /* they are another's: neither changed nor released */
} tc_space;

void tc_space_clear(tc_space *space);

/* Before the points of a space that was read are changed: copies them if they are borrowed. */
tc_status tc_space_own_points(tc_space *space, tc_context *context);

/* Where d(i, j) is in `lower`, for j < i. */
static inline size_t tc_lower_index(size_t i, size_t j)
{
    return i * (i - 1) / 2 + j;
}

/* d(i, j) for any i and j. */
static inline double tc_lower_entry(const double *lower, size_t i, size_t j)
{
    return i == j ? 0 : lower[j < i ? tc_lower_index(i, j) : tc_lower_index(j, i)];
}

/* A space of the same kind, whose point k is point indices[k]. The indices are distinct. */
tc_status tc_subspace(tc_space *subspace, const tc_space *space, const uint32_t *indices,
                      size_t count, tc_context *context);

#endif
