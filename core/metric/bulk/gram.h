/* A filter for Euclidean distances, from |x - y|^2 = |x|^2 + |y|^2 - 2 x.y in single precision.
 *
 * The key of a length is a float that never falls as the length grows, so a lesser key means a
 * lesser length. With x.y from tc_gemm, let
 *
 *   lower = (floors[i] + floors[j]) - 2 x.y,   width = widths[i] + widths[j],
 *   upper = lower + width,
 *
 * all in single precision. Then the key of tc_distance(i, j) is between lower and upper, and is at
 * least upper - width. docs/products.md has the proof. */
#ifndef TC_CORE_METRIC_BULK_GRAM_H
#define TC_CORE_METRIC_BULK_GRAM_H

#include "core/array.h"
#include "core/gemm/gemm.h"

/* Starts as {0}. */
typedef struct {
    size_t dimension;
    double scale;  /* a power of two */
    float *points; /* centred and scaled, row by row */
    float *floors, *widths;
} tc_gram;

/* Leaves the filter as {0} if the proof does not cover the extent or the dimension of the cloud. */
tc_status tc_gram_init(tc_gram *gram, const tc_array *points, tc_context *context);
void tc_gram_clear(tc_gram *gram);

/* The greatest distance of a point from the centre along an axis. */
double tc_extent_about(const double *centre, const tc_array *points);

static inline float tc_gram_key(const tc_gram *gram, double length)
{
    return (float)((length * gram->scale) * (length * gram->scale));
}

static inline tc_operand tc_gram_lines(const tc_gram *gram, const uint32_t *picks, size_t count)
{
    tc_operand lines = tc_rows_of(gram->points, count, gram->dimension);
    lines.picks = picks;
    return lines;
}

#endif
