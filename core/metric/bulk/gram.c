#include "core/metric/bulk/gram.h"

#include <math.h>

#include "core/metric/distances.h"
#include "core/runtime/memory.h"
#include "core/runtime/parallel.h"
#include "core/runtime/simd.h"

enum { MOST_COORDINATES = 1 << 20, SPARE_ROUNDINGS = 16, TASK_POINTS = 256 };

static const double greatest_extent = 0x1p400;

/* Smaller coordinates become zero. All others are multiples of 2^-63, so no product underflows. */
static const double least_coordinate = 0x1p-40;

typedef struct {
    const tc_gram *gram;
    const tc_array *points;
    const double *centre;
} job;

static void find_centre(double *centre, const tc_array *points)
{
    double share = 1 / (double)points->rows;
    for (size_t i = 0; i < points->rows; i++) {
        const double *point = tc_array_row(points, i);
#pragma omp simd
        for (size_t k = 0; k < points->columns; k++)
            centre[k] += point[k] * share;
    }
}

double tc_extent_about(const double *centre, const tc_array *points)
{
    size_t whole = points->columns - points->columns % TC_DOUBLE_LANES;
    tc_vd extents = {0};
    double extent = 0;
    for (size_t i = 0; i < points->rows; i++) {
        const double *point = tc_array_row(points, i);
        for (size_t k = 0; k < whole; k += TC_DOUBLE_LANES)
            extents = tc_vd_max(tc_vd_abs(tc_vd_load(point + k) - tc_vd_load(centre + k)), extents);
        for (size_t k = whole; k < points->columns; k++) {
            double offset = fabs(point[k] - centre[k]);
            extent = offset > extent ? offset : extent;
        }
    }
    for (int lane = 0; lane < TC_DOUBLE_LANES; lane++)
        extent = fmax(extent, extents[lane]);
    return extent;
}

static tc_status convert_points(size_t index, void *data, tc_context *worker)
{
    (void)worker;
    const job *self = data;
    const tc_gram *gram = self->gram;
    size_t dimension = gram->dimension;
    double relative = (double)(tc_gemm_roundings(dimension) + SPARE_ROUNDINGS) * 0x1p-24;
    tc_span span = tc_nth_span(index, TASK_POINTS, self->points->rows);
    for (size_t i = span.first; i < span.first + span.count; i++) {
        const double *point = tc_array_row(self->points, i), *centre = self->centre;
        float *converted = gram->points + i * dimension;
        double square = 0, scale = gram->scale;
#pragma omp simd reduction(+ : square)
        for (size_t k = 0; k < dimension; k++) {
            double coordinate = (point[k] - centre[k]) * scale;
            square += coordinate * coordinate;
            converted[k] = (float)(fabs(coordinate) < least_coordinate ? 0 : coordinate);
        }
        double margin = relative * square + (double)dimension * 0x1p-54;
        gram->floors[i] = (float)(square - margin);
        gram->widths[i] = (float)(2 * margin);
    }
    return TC_OK;
}

static tc_status convert(tc_gram *gram, const tc_array *points, double *centre, tc_context *context)
{
    find_centre(centre, points);
    double extent = tc_extent_about(centre, points);
    if (!(extent >= 1 / greatest_extent && extent <= greatest_extent))
        return TC_OK;
    *gram = (tc_gram){.dimension = points->columns,
                      .scale = ldexp(0.5, -ilogb(extent)),
                      .points = tc_allocate(points->rows * points->columns, sizeof(float), context),
                      .floors = tc_allocate(points->rows, sizeof(float), context),
                      .widths = tc_allocate(points->rows, sizeof(float), context)};
    if (!gram->points || !gram->floors || !gram->widths)
        return TC_NO_MEMORY;
    return tc_parallel_for(tc_span_count(TASK_POINTS, points->rows), convert_points,
                           &(job){gram, points, centre}, NULL, context);
}

tc_status tc_gram_init(tc_gram *gram, const tc_array *points, tc_context *context)
{
    *gram = (tc_gram){0};
    if (points->columns > MOST_COORDINATES)
        return TC_OK;
    double *centre = tc_allocate(points->columns, sizeof *centre, context);
    tc_status status = centre ? convert(gram, points, centre, context) : TC_NO_MEMORY;
    free(centre);
    if (status != TC_OK)
        tc_gram_clear(gram);
    return status;
}

void tc_gram_clear(tc_gram *gram)
{
    free(gram->points);
    free(gram->floors);
    free(gram->widths);
    *gram = (tc_gram){0};
}
