/* Each pair is put once into a shell, that of the least radius that reaches it, for both of its
 * points. Summing the shells gives the balls. */
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "core/metric/bulk/tile.h"
#include "core/runtime/memory.h"

enum { CELLS = 4096 };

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
        uint32_t *counts = self->counts + (block.first + column) * shells, within = 1;
        for (size_t shell = 0; shell < shells; shell++) {
            for (size_t at = shell * TC_TILE_COLUMNS + column; at < all; at += size)
                within += self->column_counts[at];
            counts[shell] = within += counts[shell];
        }
    }
    memset(self->column_counts, 0, all * sizeof *self->column_counts);
}

static tc_status count_all(job *self, const tc_bulk *bulk, tc_context *context)
{
    size_t points = bulk->space->count;
    TC_TRY(tc_tiles_init(&self->tiles, bulk, context));
    build_index(self, bulk);
    memset(self->counts, 0, points * self->radius_count * sizeof *self->counts);
    for (size_t i = 0; i < points; i++)
        self->order[i] = (uint32_t)i;
    for (size_t index = 0; index * TC_TILE_COLUMNS < points; index++) {
        tc_span block = tc_nth_span(index, TC_TILE_COLUMNS, points);
        TC_TRY(tc_sweep_block(&self->tiles, self->order, block, count_tile, self,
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
                .order = tc_allocate(bulk->space->count, sizeof(uint32_t), context)};
    bool allocated = self.index.keys && self.column_counts && self.order;
    tc_status status = allocated ? count_all(&self, bulk, context) : TC_NO_MEMORY;
    tc_tiles_clear(&self.tiles);
    free(self.index.keys);
    free(self.column_counts);
    free(self.order);
    return status;
}
