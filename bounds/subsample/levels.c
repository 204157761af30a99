#include "bounds/subsample/levels.h"

#include <math.h>
#include <string.h>

#include "core/runtime/memory.h"
#include "core/runtime/parallel.h"

enum { BAND = 32, TILE_COLUMNS = 128 };

/* A cloud gets a table of up to 32 MB, or 256 MB where its distances are dear. A matrix always gets
 * one, which is half its size. */
enum {
    FEW_POINTS = 4096,
    MOST_POINTS = 11520,
    FEW_COORDINATES = 6,
    MOST_COORDINATES_FOR_ROWS = 24
};

/* No radius but 0 is below this, so that sums over the grid never underflow. */
static const double least_radius = 0x1p-900, greatest_radius = 1e307;

static int64_t step_of(double distance)
{
    int64_t bits;
    memcpy(&bits, &distance, sizeof bits);
    return ((bits - 1) >> TC_LEVEL_SHIFT) + 1;
}

size_t tc_level_of(const tc_levels *levels, double distance)
{
    tc_level level;
    tc_levels_kernels(levels)->round_up(&level, &distance, 1, levels->base);
    return (size_t)level;
}

double tc_fill_levels(tc_level *block, const tc_levels *levels, tc_span rows, size_t columns)
{
    const tc_distances *distances = &levels->distances;
    const tc_level_kernels *kernels = tc_levels_kernels(levels);
    double tile[BAND * TILE_COLUMNS], greatest = 0;
    size_t width = rows.count == 1 ? BAND * TILE_COLUMNS / 2 : TILE_COLUMNS;
    for (size_t across = 0; across * width < columns; across++)
        for (size_t down = 0; down * BAND < rows.count; down++) {
            tc_span strip = tc_nth_span(across, width, columns);
            tc_span band = tc_nth_span(down, BAND, rows.count);
            tc_distances_block(tile, width, distances,
                               (tc_span){rows.first + band.first, band.count}, distances, strip);
            for (size_t r = 0; r < band.count; r++) {
                double longest =
                    kernels->round_up(block + (band.first + r) * levels->stride + strip.first,
                                      tile + r * width, strip.count, levels->base);
                greatest = longest > greatest ? longest : greatest;
            }
        }
    return greatest;
}

typedef struct {
    tc_levels *levels;
    double *diameters; /* by band */
} tabulation;

/* Fills a band up to the diagonal, and mirrors it. The longest bands go first. */
static tc_status fill_band(size_t index, void *data, tc_context *worker)
{
    (void)worker;
    const tabulation *self = data;
    tc_level *table = self->levels->table;
    size_t n = self->levels->distances.count, stride = self->levels->stride;
    tc_span band = tc_nth_span(tc_span_count(2 * BAND, n) - 1 - index, 2 * BAND, n);
    size_t end = band.first + band.count;
    self->diameters[index] = tc_fill_levels(table + band.first * stride, self->levels, band, end);
    for (size_t j = 0; j < band.first; j++)
        for (size_t i = band.first; i < end; i++)
            table[j * stride + i] = table[i * stride + j];
    return TC_OK;
}

static tc_status tabulate(tc_levels *levels, tc_context *context)
{
    size_t n = levels->distances.count, bands = tc_span_count(2 * BAND, n);
    levels->table = tc_allocate(n * levels->stride, sizeof *levels->table, context);
    tabulation self = {levels, tc_allocate(bands, sizeof(double), context)};
    tc_status status = levels->table && self.diameters
                           ? tc_parallel_for(bands, fill_band, &self, "distances", context)
                           : TC_NO_MEMORY;
    for (size_t band = 0; status == TC_OK && band < bands; band++)
        levels->diameter = fmax(levels->diameter, self.diameters[band]);
    free(self.diameters);
    return status;
}

bool tc_levels_have_table(const tc_space *space)
{
    return space->kind != TC_SPACE_POINTS ||
           space->count <= (space->points.columns > FEW_COORDINATES ? MOST_POINTS : FEW_POINTS);
}

tc_status tc_levels_init(tc_levels *levels, const tc_space *space, double reach,
                         tc_context *context)
{
    *levels = (tc_levels){0};
    if (reach > greatest_radius)
        return tc_fail(context, TC_LIMIT,
                       "a distance is past the limit of %g; write inf for one "
                       "that is infinite",
                       greatest_radius);
    size_t n = space->count;
    int64_t base = step_of(fmax(reach, least_radius)) - (TC_INFINITE_LEVEL - 1);
    *levels = (tc_levels){.space = space,
                          .isa = context->isa,
                          .has_rows = tc_levels_have_table(space) ||
                                      space->points.columns <= MOST_COORDINATES_FOR_ROWS,
                          .base = base > step_of(least_radius) ? base : step_of(least_radius),
                          .stride = tc_span_count(TC_LEVEL_STRIP, n) * TC_LEVEL_STRIP};
    tc_status status =
        levels->has_rows ? tc_distances_init(&levels->distances, space, context) : TC_OK;
    if (status == TC_OK && tc_levels_have_table(space))
        status = tabulate(levels, context);
    if (status != TC_OK)
        tc_levels_clear(levels);
    return status;
}

void tc_levels_clear(tc_levels *levels)
{
    tc_distances_clear(&levels->distances);
    free(levels->table);
    *levels = (tc_levels){0};
}
