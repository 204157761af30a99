/* Distances within a space, or between two clouds.
 *
 * The distance of two points depends on nothing but their coordinates and the metric. It is
 * symmetric, and the same double from every function, instruction set and number of threads:
 * coordinates are subtracted first and summed in their order, without fused operations.
 *
 * With d coordinates, u = 2^-53 and rounding to nearest, a computed distance differs from the true
 * distance D of the stored points by at most
 *
 *   Euclidean   (d / 2 + 3) u D + 2^-1074
 *   Manhattan   (d + 1) u D
 *   Chebyshev   u D
 *   angular     (4 d + 40) u D + (2 d + 40) u     D is the angle, from 0 to pi
 *   cosine      (2 d + 16) u D + 10 u sqrt(D) + ((d + 10) u)^2     D = 1 - cos(angle)
 *
 * for d up to 10^7. The angular bound takes the C library's asin to be within 2 ulp. Equal points
 * are at distance 0, and under the last two metrics so are exact positive multiples. */
#ifndef TC_CORE_METRIC_DISTANCES_H
#define TC_CORE_METRIC_DISTANCES_H

#include "core/metric/space.h"

/* Larger coordinates are refused, so that no distance overflows. */
#define TC_MAX_COORDINATE 1e300
tc_status tc_check_coordinates(const tc_array *points, tc_context *context);

enum { TC_PANEL = 8 };

/* A space laid out for measuring. Starts as {0}; threads may share one. */
typedef struct {
    size_t count, dimension;
    tc_metric metric;
    tc_isa isa;
    double *panels;      /* points, TC_PANEL at a time, coordinate by coordinate; or NULL */
    const double *lower; /* otherwise the matrix */
    double *expanded;    /* the matrix of a sparse space */
} tc_distances;

/* Copies points, borrows a matrix, and expands a sparse space to a matrix. Refuses a zero vector
 * under the cosine and angular metrics. */
tc_status tc_distances_init(tc_distances *distances, const tc_space *space, tc_context *context);
void tc_distances_clear(tc_distances *distances);

typedef struct {
    size_t first, count;
} tc_span;

/* `total` items cut into spans of `size`, of which the last may be shorter. */
static inline size_t tc_span_count(size_t size, size_t total)
{
    return (total + size - 1) / size;
}

static inline tc_span tc_nth_span(size_t index, size_t size, size_t total)
{
    size_t first = index * size;
    return (tc_span){first, total - first < size ? total - first : size};
}

/* block[r * stride + c] is the distance from point rows.first + r of `from` to point
 * columns.first + c of `to`. The two are the same, or clouds of one metric and dimension. Runs on
 * the calling thread. In high dimension, several rows at once are much faster than one by one. */
void tc_distances_block(double *block, size_t stride, const tc_distances *from, tc_span rows,
                        const tc_distances *to, tc_span columns);

/* From one point to the points 0 to count - 1. */
void tc_distances_row(double *row, const tc_distances *distances, size_t point, size_t count);

double tc_distance(const tc_distances *distances, size_t i, size_t j);

/* A bound on the rounding error of a computed distance: relative * distance + absolute. It follows
 * from the table above, and is zero for distances that were given. */
typedef struct {
    double relative, absolute;
} tc_distance_error;

tc_distance_error tc_space_rounding_error(const tc_space *space);

#endif
