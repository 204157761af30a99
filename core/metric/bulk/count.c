/* Each pair is put once into a shell, that of the least radius that reaches it, for both of its
 * points. Summing the shells gives the balls. A cloud without a filter is sorted along an axis, and
 * pairs that are too far apart on that axis alone are never visited. */
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "core/metric/bulk/tile.h"
#include "core/runtime/memory.h"
#include "core/select.h"

enum { CELLS = 4096, AXIS_SAMPLES = 64 };

/* Finds the first radius whose key is not below a given one. Floats of one sign are ordered as
 * their bits are, so those pick a cell of a table, from which the search is short. */
typedef struct {
    float *keys; /* of the radii, then infinity */
    int32_t least, greatest;
    int shift;
    uint32_t starts[CELLS];
} shell_index;

typedef struct {
    uint32_t *counts;
    const double *radii;
    size_t radius_count;
    shell_index index;
    uint32_t *column_counts; /* by thread, then shell, then column */
    uint32_t *order;
    tc_keyed *along; /* by place: the coordinate on the axis, or 0 */
    tc_tiles tiles;
} job;

static int32_t bits_of(float key)
{
    int32_t bits;
    memcpy(&bits, &key, sizeof bits);
    return bits;
}

static size_t cell_of(const shell_index *index, float key)
{
    return (size_t)(MIN(MAX(bits_of(key), index->least), index->greatest) - index->least) >>
           index->shift;
}

static void build_index(job *self, const tc_bulk *bulk)
{
    shell_index *index = &self->index;
    for (size_t r = 0; r < self->radius_count; r++) {
        float key = index->keys[r] = tc_bulk_key(bulk, self->radii[r]);
        if (key > 0 && key < INFINITY) {
            index->greatest = bits_of(key);
            index->least = index->least ? index->least : index->greatest;
        }
    }
    index->keys[self->radius_count] = INFINITY;
    while ((index->greatest - index->least) >> index->shift >= CELLS)
        index->shift++;
    for (size_t cell = 0, r = 0; cell < CELLS; cell++) {
        while (r < self->radius_count && cell_of(index, index->keys[r]) < cell)
            r++;
        index->starts[cell] = (uint32_t)r;
    }
}

static size_t shell_of(const job *self, tc_tile *tile, size_t row, size_t column)
{
    const float *keys = self->index.keys;
    float lower = tile->lower[row][column];
    size_t shell = self->index.starts[cell_of(&self->index, lower)];
    while (keys[shell] < lower)
        shell++;
    if (keys[shell] <= tc_tile_upper(tile, row, column)) {
        double distance = tc_tile_distance(tile, row, column);
        while (shell < self->radius_count && self->radii[shell] < distance)
            shell++;
    }
    return shell;
}

static tc_status count_tile(tc_tile *tile, void *data, tc_context *worker)
{
    const job *self = data;
    size_t shells = self->radius_count;
    uint32_t *by_column = self->column_counts + (size_t)worker->worker * shells * TC_TILE_COLUMNS;
    for (size_t row = 0; row < tile->row_count; row++) {
        uint32_t *by_row = self->counts + tile->rows[row] * shells;
        uint8_t listed[TC_TILE_COLUMNS];
        size_t count =
            tile->kernels->list_between(listed, by_row, by_column, tile, row, self->index.keys[0],
                                        self->index.keys[shells - 1]);
        for (size_t k = 0; k < count; k++) {
            size_t shell = shell_of(self, tile, row, listed[k]);
            if (shell < shells) {
                by_row[shell]++;
                by_column[shell * TC_TILE_COLUMNS + listed[k]]++;
            }
        }
    }
    return TC_OK;
}

/* The points of the block have now met all others. */
static void finish_block(const job *self, tc_span block)
{
    size_t shells = self->radius_count, size = shells * TC_TILE_COLUMNS;
    size_t all = size * (size_t)self->tiles.threads;
    for (size_t column = 0; column < block.count; column++) {
        uint32_t *counts = self->counts + self->order[block.first + column] * shells, within = 1;
        for (size_t shell = 0; shell < shells; shell++) {
            for (size_t at = shell * TC_TILE_COLUMNS + column; at < all; at += size)
                within += self->column_counts[at];
            counts[shell] = within += counts[shell];
        }
    }
    memset(self->column_counts, 0, all * sizeof *self->column_counts);
}

static size_t widest_axis(const tc_array *points)
{
    size_t widest = 0, step = tc_span_count(AXIS_SAMPLES, points->rows);
    double greatest = 0;
    for (size_t axis = 0; axis < points->columns; axis++) {
        double spread = 0;
        for (size_t i = step; i < points->rows; i += step)
            spread += fabs(tc_array_row(points, i)[axis] - points->values[axis]);
        widest = spread > greatest ? axis : widest;
        greatest = fmax(spread, greatest);
    }
    return widest;
}

static int compare_keys(const void *first, const void *second)
{
    const tc_keyed *a = first, *b = second;
    return (a->key > b->key) - (a->key < b->key);
}

static void arrange(const job *self, const tc_bulk *bulk)
{
    const tc_space *space = bulk->space;
    bool sorts = space->kind == TC_SPACE_POINTS && !bulk->gram.points && !bulk->directions.values;
    size_t axis = sorts ? widest_axis(&space->points) : 0;
    for (uint32_t i = 0; i < space->count; i++)
        self->along[i] = (tc_keyed){sorts ? tc_array_row(&space->points, i)[axis] : 0, i};
    if (sorts)
        qsort(self->along, space->count, sizeof *self->along, compare_keys);
    for (size_t place = 0; place < space->count; place++)
        self->order[place] = self->along[place].item;
}

static tc_status count_all(job *self, const tc_bulk *bulk, tc_context *context)
{
    size_t points = bulk->space->count;
    TC_TRY(tc_tiles_init(&self->tiles, bulk, context));
    build_index(self, bulk);
    memset(self->counts, 0, points * self->radius_count * sizeof *self->counts);
    arrange(self, bulk);
    /* A true distance is at least the gap on one axis; the rest allows for rounding. */
    tc_distance_error error = tc_space_rounding_error(bulk->space);
    double reach =
        (self->radii[self->radius_count - 1] + 2 * error.absolute) * (1 + 4 * error.relative);
    for (size_t index = 0, end = 0; index * TC_TILE_COLUMNS < points; index++) {
        tc_span block = tc_nth_span(index, TC_TILE_COLUMNS, points);
        double last = self->along[block.first + block.count - 1].key;
        while (end < points && self->along[end].key - last <= reach)
            end++;
        TC_TRY(tc_sweep_block(&self->tiles, self->order, block, end, count_tile, self,
                              "counting neighbours", context));
        finish_block(self, block);
    }
    return TC_OK;
}

tc_status tc_count_within(uint32_t *counts, const tc_bulk *bulk, const double *radii,
                          size_t radius_count, tc_context *context)
{
    if (radius_count == 0)
        return TC_OK;
    size_t column_counts = (size_t)context->threads * radius_count * TC_TILE_COLUMNS;
    job self = {counts,
                radii,
                radius_count,
                {.keys = tc_allocate(radius_count + 1, sizeof(float), context)},
                tc_allocate(column_counts, sizeof(uint32_t), context),
                .order = tc_allocate(bulk->space->count, sizeof(uint32_t), context),
                tc_allocate(bulk->space->count, sizeof(tc_keyed), context)};
    bool allocated = self.index.keys && self.column_counts && self.order && self.along;
    tc_status status = allocated ? count_all(&self, bulk, context) : TC_NO_MEMORY;
    tc_tiles_clear(&self.tiles);
    free(self.index.keys);
    free(self.column_counts);
    free(self.order);
    free(self.along);
    return status;
}
