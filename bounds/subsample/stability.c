/* Send each point to its nearest in the subset. If no triangle fails by more than e, that changes
 * no distance by more than 2 d_H + 2 e, and d_B is at most that change (Chazal, de Silva, Oudot).
 */
#include "bounds/subsample/stability.h"

#include <math.h>
#include <stdio.h>

#include "bounds/subsample/detours.h"
#include "core/metric/distances.h"
#include "core/runtime/memory.h"
#include "core/runtime/parallel.h"

enum { TILE = 7 * TC_DETOUR_STEP };

/* Three distances, each rounded to six figures, miss by less than this share of the longest. */
static const double printing_error = 0x1p-16;

/* Raises a value past the error of a million roundings, in any mode and with any underflow. */
static double padded(double value)
{
    return value * (1 + 0x1p-30) + 0x1p-1000;
}

typedef struct {
    double *tiles;
    double defect;
} workspace;

typedef struct {
    tc_distances distances;
    size_t side, bands;
    workspace *workspaces;
} search;

static tc_status name_violation(const tc_distances *distances, size_t i, size_t j, double shortest,
                                tc_context *context)
{
    size_t k = 0;
    while (tc_distance(distances, i, k) + tc_distance(distances, k, j) != shortest)
        k++;
    return tc_fail(context, TC_FALSE,
                   "the matrix is not a metric: points %zu and %zu are %g apart, but %g by way of "
                   "point %zu, counting from 0",
                   i, j, tc_distance(distances, i, j), shortest, k);
}

static tc_status check_tile(size_t index, void *data, tc_context *worker)
{
    const search *self = data;
    const tc_distances *distances = &self->distances;
    size_t n = distances->count, side = self->side;
    size_t band = (size_t)((sqrt(8 * (double)index + 1) - 1) / 2);
    tc_span rows = tc_nth_span(band, side, n);
    tc_span columns = tc_nth_span(index - tc_lower_index(band + 1, 0), side, n);
    workspace *own = &self->workspaces[worker->worker];
    if (!own->tiles && !(own->tiles = tc_allocate(3 * side * side, sizeof(double), worker)))
        return TC_NO_MEMORY;

    double *shortest = own->tiles, *out = shortest + side * side, *back = out + side * side;
    tc_distances_block(shortest, side, distances, rows, distances, columns);
    for (size_t via = 0; via < self->bands; via++) {
        tc_span stops = tc_nth_span(via, side, n);
        tc_distances_block(out, side, distances, rows, distances, stops);
        tc_distances_block(back, side, distances, stops, distances, columns);
        TC_SELECT_KERNEL(tc_shorten_by_detours, worker->isa)
        (shortest, out, back, side, stops.count);
    }
    tc_distances_block(out, side, distances, rows, distances, columns);
    for (size_t r = 0; r < rows.count; r++)
        for (size_t c = 0; c < columns.count; c++) {
            double direct = out[r * side + c], detour = shortest[r * side + c];
            if (direct * (1 - printing_error) > detour)
                return name_violation(distances, rows.first + r, columns.first + c, detour, worker);
            if (direct > detour && direct - detour > own->defect)
                own->defect = direct - detour;
        }
    return TC_OK;
}

/* The most by which a triangle fails, or TC_FALSE if printing cannot explain it. */
static tc_status find_defect(double *defect, const tc_space *space, tc_context *context)
{
    size_t n = space->count;
    if (n > TC_MAX_CHECKED_POINTS)
        return tc_fail(context, TC_FALSE,
                       "a matrix of more than %d points is not checked to be a metric",
                       TC_MAX_CHECKED_POINTS);
    search self = {.side = n < TILE ? (n / TC_DETOUR_STEP + 1) * TC_DETOUR_STEP : TILE};
    self.bands = tc_span_count(self.side, n);
    self.workspaces = tc_allocate((size_t)context->threads, sizeof *self.workspaces, context);
    if (!self.workspaces)
        return TC_NO_MEMORY;
    tc_status status = tc_distances_init(&self.distances, space, context);
    if (status == TC_OK)
        status = tc_parallel_for(tc_lower_index(self.bands + 1, 0), check_tile, &self,
                                 "triangle inequality", context);
    for (int thread = 0; thread < context->threads; thread++) {
        *defect = fmax(*defect, self.workspaces[thread].defect);
        free(self.workspaces[thread].tiles);
    }
    free(self.workspaces);
    tc_distances_clear(&self.distances);
    return status;
}

static tc_status check_matrix(tc_stability *stability, const tc_space *space, tc_context *context)
{
    size_t pairs = tc_lower_index(space->count, 0), finite = 0;
    bool is_sparse = space->kind == TC_SPACE_SPARSE;
    for (size_t k = 0; k < (is_sparse ? space->edge_count : pairs); k++) {
        double distance = is_sparse ? space->edges[k].length : space->lower[k];
        finite += distance < INFINITY;
        if (distance > stability->reach && distance < INFINITY)
            stability->reach = distance;
    }
    stability->is_finite = finite == pairs;

    double defect = 0;
    tc_status status = find_defect(&defect, space, context);
    stability->is_metric = status == TC_OK;
    /* The second term covers the rounding of the detours' lengths. */
    stability->slack = padded(2 * (defect + 0x1p-52 * stability->reach));
    if (status != TC_FALSE)
        return status;
    snprintf(stability->reason, sizeof stability->reason, "%.199s", context->message);
    return TC_OK;
}

static tc_status measure_box(double *diagonal, const tc_space *space, tc_context *context)
{
    size_t dimension = space->points.columns;
    double *least = tc_allocate(2 * dimension, sizeof *least, context);
    if (!least)
        return TC_NO_MEMORY;
    double *greatest = least + dimension;
    for (size_t i = 0; i < space->count; i++) {
        const double *point = tc_array_row(&space->points, i);
        for (size_t k = 0; k < dimension; k++) {
            least[k] = i == 0 || point[k] < least[k] ? point[k] : least[k];
            greatest[k] = i == 0 || point[k] > greatest[k] ? point[k] : greatest[k];
        }
    }
    for (size_t k = 0; k < dimension; k++) {
        double width = greatest[k] - least[k];
        *diagonal = space->metric == TC_METRIC_EUCLIDEAN   ? hypot(*diagonal, width)
                    : space->metric == TC_METRIC_MANHATTAN ? *diagonal + width
                                                           : fmax(*diagonal, width);
    }
    free(least);
    return TC_OK;
}

static tc_status check_cloud(tc_stability *stability, const tc_space *space, tc_context *context)
{
    double reach = space->metric == TC_METRIC_COSINE    ? 2
                   : space->metric == TC_METRIC_ANGULAR ? M_PI
                                                        : 0;
    if (reach == 0)
        TC_TRY(measure_box(&reach, space, context));
    tc_distance_error error = tc_space_rounding_error(space);
    stability->reach = padded(padded(reach) + error.absolute);
    stability->is_finite = true;
    stability->is_metric = space->metric != TC_METRIC_COSINE;
    /* The true distances are a metric, and four computed ones enter: two pairs, and two moves. */
    stability->slack = padded(4 * (error.relative * stability->reach + error.absolute));
    if (!stability->is_metric)
        snprintf(stability->reason, sizeof stability->reason,
                 "the cosine distance is not a metric (--metric angular is one)");
    return TC_OK;
}

tc_status tc_check_stability(tc_stability *stability, const tc_space *space, tc_context *context)
{
    *stability = (tc_stability){0};
    return space->kind == TC_SPACE_POINTS ? check_cloud(stability, space, context)
                                          : check_matrix(stability, space, context);
}

double tc_stable_radius(const tc_stability *stability, double epsilon)
{
    double room = epsilon - stability->slack;
    return room < 0x1p-1000 ? -1 : nextafter(room, 0) / 2;
}

double tc_stable_bottleneck(const tc_stability *stability, double hausdorff)
{
    return nextafter(2 * hausdorff + stability->slack, INFINITY);
}
