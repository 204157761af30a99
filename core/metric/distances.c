#include "core/metric/distances.h"

#include "core/metric/measure.h"
#include "core/runtime/memory.h"

/* So many rows meet each strip of columns while it is in the cache. */
enum { BAND_ROWS = 32 };

static tc_status expand(double **lower, const tc_space *space, tc_context *context)
{
    size_t pairs = tc_lower_index(space->count, 0);
    double *entries = tc_allocate(pairs, sizeof *entries, context);
    if (!entries)
        return TC_NO_MEMORY;
    for (size_t k = 0; k < pairs; k++)
        entries[k] = INFINITY;
    for (const tc_edge *edge = space->edges; edge != space->edges + space->edge_count; edge++)
        entries[tc_lower_index(edge->to, edge->from)] = edge->length;
    *lower = entries;
    return TC_OK;
}

tc_status tc_distances_init(tc_distances *distances, const tc_space *space, tc_context *context)
{
    *distances = (tc_distances){.count = space->count, .isa = context->isa, .lower = space->lower};
    if (space->kind == TC_SPACE_MATRIX)
        return TC_OK;
    if (space->kind == TC_SPACE_SPARSE) {
        TC_TRY(expand(&distances->expanded, space, context));
        distances->lower = distances->expanded;
        return TC_OK;
    }
    const tc_array *points;
    tc_array scratch;
    tc_status status = tc_measured_points(&points, &scratch, space, context);
    if (status == TC_OK)
        status = tc_lay_out_points(distances, points, NULL, space->metric, context);
    tc_array_clear(&scratch);
    return status;
}

void tc_distances_clear(tc_distances *distances)
{
    free(distances->panels);
    free(distances->expanded);
    *distances = (tc_distances){0};
}

static void copy_row(double *row, const double *lower, size_t point, tc_span columns)
{
    size_t below = point > columns.first ? point - columns.first : 0;
    below = below < columns.count ? below : columns.count;
    if (below)
        memcpy(row, lower + tc_lower_index(point, columns.first), below * sizeof *row);
    for (size_t c = below; c < columns.count; c++)
        row[c] = tc_lower_entry(lower, point, columns.first + c);
}

static void fill_rows(double *const *outputs, const tc_distances *from, tc_span rows,
                      const tc_distances *to, tc_span columns)
{
    if (to->panels)
        TC_SELECT_KERNEL(tc_measure_block, to->isa)(outputs, from, rows, to, columns);
    else
        for (size_t r = 0; r < rows.count; r++)
            copy_row(outputs[r], to->lower, rows.first + r, columns);
}

void tc_distances_block(double *block, size_t stride, const tc_distances *from, tc_span rows,
                        const tc_distances *to, tc_span columns)
{
    for (size_t index = 0; index * BAND_ROWS < rows.count; index++) {
        tc_span band = tc_nth_span(index, BAND_ROWS, rows.count);
        double *outputs[BAND_ROWS];
        for (size_t r = 0; r < band.count; r++)
            outputs[r] = block + (band.first + r) * stride;
        band.first += rows.first;
        fill_rows(outputs, from, band, to, columns);
    }
}

void tc_distances_row(double *row, const tc_distances *distances, size_t point, size_t count)
{
    fill_rows(&row, distances, (tc_span){point, 1}, distances, (tc_span){0, count});
}

double tc_distance(const tc_distances *distances, size_t i, size_t j)
{
    double distance = 0;
    fill_rows(&(double *){&distance}, distances, (tc_span){i, 1}, distances, (tc_span){j, 1});
    return distance;
}

/* Each factor is a unit above the table's, since it multiplies the computed distance and not the
 * true one. For the cosine, 10 sqrt(D) <= 5 D + 5. */
tc_distance_error tc_space_rounding_error(const tc_space *space)
{
    const double u = 0x1p-53, d = (double)space->points.columns;
    const tc_distance_error errors[] = {[TC_METRIC_EUCLIDEAN] = {(d / 2 + 4) * u, 0x1p-1073},
                                        [TC_METRIC_MANHATTAN] = {(d + 2) * u, 0},
                                        [TC_METRIC_CHEBYSHEV] = {2 * u, 0},
                                        [TC_METRIC_COSINE] = {(2 * d + 22) * u, 6 * u},
                                        [TC_METRIC_ANGULAR] = {(4 * d + 41) * u, (2 * d + 41) * u}};
    return space->kind == TC_SPACE_POINTS ? errors[space->metric] : (tc_distance_error){0, 0};
}
