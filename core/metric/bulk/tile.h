/* A tile of pairs of points, each with bounds on the key of its distance (see gram.h), and with the
 * distance itself on demand. Without a filter every distance is computed at once, and both bounds
 * are that distance as a float. So the algorithms on tiles are the same either way. */
#ifndef TC_CORE_METRIC_BULK_TILE_H
#define TC_CORE_METRIC_BULK_TILE_H

#include "core/metric/bulk/bulk.h"

enum { TC_TILE_ROWS = 96, TC_TILE_COLUMNS = 3 * TC_PACKED_GROUP };

static inline float tc_bulk_key(const tc_bulk *bulk, double length)
{
    return bulk->gram.points ? tc_gram_key(&bulk->gram, length) : (float)length;
}

/* The points in an order that is fixed but has no pattern, or NULL if memory ran out. */
uint32_t *tc_new_shuffle(tc_span points, tc_context *context);

/* Points prepared to be the columns of tiles. Starts as {0}; threads may share one. */
typedef struct {
    const uint32_t *points; /* borrowed */
    size_t count;
    tc_packed packed;
    tc_distances laid_out;
} tc_tile_columns;

tc_status tc_tile_columns_set(tc_tile_columns *columns, const tc_bulk *bulk, const uint32_t *points,
                              size_t count, tc_context *context);
void tc_tile_columns_clear(tc_tile_columns *columns);

typedef struct {
    /* A NaN stands for no pair, and fills each row up to a whole vector. */
    float lower[TC_TILE_ROWS][TC_TILE_COLUMNS];
    float row_widths[TC_TILE_ROWS], column_widths[TC_TILE_COLUMNS];
    const uint32_t *rows, *columns; /* the points */
    size_t row_count, column_count;
    const struct tc_tile_kernels *kernels;

    /* The rest belongs to tile.c and its kernels. */
    const tc_bulk *bulk;
    float row_floors[TC_TILE_ROWS], column_floors[TC_TILE_COLUMNS];
    double distances[TC_TILE_ROWS][TC_TILE_COLUMNS];
    bool is_measured;
    size_t asked, patience; /* past so many single distances, the whole tile is measured */
    tc_distances row_room, column_room;
} tc_tile;

/* The tile of each thread, made when it is first used. */
typedef struct {
    const tc_bulk *bulk;
    int threads;
    tc_tile **tiles;
} tc_tiles;

tc_status tc_tiles_init(tc_tiles *tiles, const tc_bulk *bulk, tc_context *context);
void tc_tiles_clear(tc_tiles *tiles);

tc_status tc_own_tile(tc_tile **tile, const tc_tiles *tiles, tc_context *worker);

/* Any two points of a cloud. The tile only lends its room. */
double tc_measure_pair(tc_tile *tile, uint32_t a, uint32_t b);

/* Fills the worker's tile, which borrows `rows`. `part` starts at a multiple of TC_PACKED_GROUP. */
tc_status tc_tile_fill(tc_tile **filled, const tc_tiles *tiles, const uint32_t *rows,
                       size_t row_count, const tc_tile_columns *columns, tc_span part,
                       tc_context *worker);

static inline float tc_tile_upper(const tc_tile *tile, size_t row, size_t column)
{
    return tile->lower[row][column] + (tile->row_widths[row] + tile->column_widths[column]);
}

double tc_tile_measure(tc_tile *tile, size_t row, size_t column);

static inline double tc_tile_distance(tc_tile *tile, size_t row, size_t column)
{
    return tile->is_measured ? tile->distances[row][column] : tc_tile_measure(tile, row, column);
}

/* Those that list columns of a row return how many, and need room for TC_TILE_COLUMNS. */
typedef struct tc_tile_kernels {
    void (*bound_products)(tc_tile *tile);
    void (*bound_distances)(tc_tile *tile);
    float (*least_upper)(const tc_tile *tile, size_t row);
    /* Lists those with lower <= key, or lower <= column_keys[column] unless that is NULL. */
    size_t (*list_within)(uint8_t *listed, const tc_tile *tile, size_t row, float key,
                          const float *column_keys);
    /* Counts each pair with upper < least for its row and its column, and lists the others with
     * lower <= greatest. */
    size_t (*list_between)(uint8_t *listed, uint32_t *row_count, uint32_t *column_counts,
                           const tc_tile *tile, size_t row, float least, float greatest);
} tc_tile_kernels;

TC_DECLARE_KERNEL(const tc_tile_kernels, tc_tile_scans);

typedef tc_status tc_tile_visitor(tc_tile *tile, void *data, tc_context *worker);

/* Visits, on all threads, the pairs of a point of `block` and a later point before the place `end`,
 * in an order of all the points. The block has at most TC_TILE_COLUMNS places, and no two tiles
 * share a row. */
tc_status tc_sweep_block(const tc_tiles *tiles, const uint32_t *order, tc_span block, size_t end,
                         tc_tile_visitor *visit, void *data, const char *label,
                         tc_context *context);

#endif
