/* The spanning tree through the filter, in one pass over the pairs.
 *
 * An edge is not in the tree if its lower bound exceeds every upper bound on some path between its
 * ends. The points are shuffled, and each round pairs a few times more of them with all the others.
 * The paths are those of the tree, by upper bounds, of the earlier rounds. As those are a random
 * sample of the edges, a round keeps a few edges a point. Only the last survivors are measured. */
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "core/metric/bulk/tile.h"
#include "core/metric/edges.h"
#include "core/metric/prim.h"
#include "core/runtime/memory.h"
#include "core/runtime/parallel.h"

enum {
    FIRST_ROUND = 4,
    GROWTH = 3,
    MOST_EDGES_A_POINT = 32, /* more are ties or close calls, and the filter is then given up */
    LEAST_NUMBERS = 1 << 17, /* in a smaller cloud the rounds cost more than they save */
    TASK_EDGES = 256
};

#define NEVER UINT32_MAX

/* A node of a union-find by size that compresses no path, and so remembers every join. */
typedef struct {
    uint32_t parent, time, size;
    float key;
} joint;

typedef struct {
    tc_edge_list edges;  /* until the end, each length is an upper bound on a key */
    tc_edge_list *found; /* by thread, in this round */
    joint *joints;
    float *heights; /* by point: the greatest key on its path to one point that all share */
    uint32_t *order;
    tc_tiles tiles;
} job;

/* The greatest key on the path between two points. */
static float bottleneck(const joint *joints, uint32_t a, uint32_t b)
{
    float key = 0;
    while (a != b) {
        bool a_is_earlier = joints[a].time < joints[b].time;
        const joint *earlier = &joints[a_is_earlier ? a : b];
        if (earlier->time == NEVER)
            return INFINITY;
        key = earlier->key;
        b = a_is_earlier ? b : a;
        a = earlier->parent;
    }
    return key;
}

static uint32_t root_of(const joint *joints, uint32_t point)
{
    while (joints[point].time != NEVER)
        point = joints[point].parent;
    return point;
}

/* Kruskal's algorithm, which also drops the edges that the new paths rule out. */
static tc_status close_round(job *self, tc_context *context)
{
    const tc_bulk *bulk = self->tiles.bulk;
    for (tc_edge_list *own = self->found; own < self->found + context->threads; own++) {
        TC_TRY(tc_edge_list_append(&self->edges, own->edges, own->count, context));
        own->count = 0;
    }
    TC_TRY(tc_sort_edges(self->edges.edges, self->edges.count, context));
    joint *joints = self->joints;
    for (uint32_t point = 0; point < bulk->space->count; point++)
        joints[point] = (joint){point, NEVER, 1, 0};
    uint32_t time = 0;
    size_t kept = 0;
    for (size_t k = 0; k < self->edges.count; k++) {
        tc_edge edge = self->edges.edges[k];
        uint32_t a = root_of(joints, edge.from), b = root_of(joints, edge.to);
        float width = bulk->gram.widths[edge.from] + bulk->gram.widths[edge.to];
        if (a != b) {
            uint32_t large = joints[a].size < joints[b].size ? b : a, small = a ^ b ^ large;
            joints[large].size += joints[small].size;
            joints[small] = (joint){large, time++, 0, (float)edge.length};
        }
        if (a != b || (float)edge.length - width <= bottleneck(joints, edge.from, edge.to))
            self->edges.edges[kept++] = edge;
    }
    self->edges.count = kept;
    uint32_t root = root_of(joints, 0);
    for (uint32_t point = 0; point < bulk->space->count; point++)
        self->heights[point] = bottleneck(joints, point, root);
    return TC_OK;
}

/* The path through the shared point rules out most edges, a vector at a time. */
static tc_status sift_tile(tc_tile *tile, void *data, tc_context *worker)
{
    const job *self = data;
    tc_edge_list *found = &self->found[worker->worker];
    if (found->count > MOST_EDGES_A_POINT * self->tiles.bulk->space->count)
        return TC_OK;
    float heights[TC_TILE_COLUMNS] = {0};
    for (size_t column = 0; column < tile->column_count; column++)
        heights[column] = self->heights[tile->columns[column]];
    for (size_t row = 0; row < tile->row_count; row++) {
        uint32_t point = tile->rows[row];
        uint8_t listed[TC_TILE_COLUMNS];
        tc_edge edges[TC_TILE_COLUMNS];
        size_t count = tile->kernels->list_within(listed, tile, row, self->heights[point], heights);
        size_t kept = 0;
        for (size_t k = 0; k < count; k++) {
            uint32_t other = tile->columns[listed[k]];
            if (tile->lower[row][listed[k]] <= bottleneck(self->joints, point, other))
                edges[kept++] = tc_edge_between(point, other, tc_tile_upper(tile, row, listed[k]));
        }
        if (kept > 0)
            TC_TRY(tc_edge_list_append(found, edges, kept, worker));
    }
    return TC_OK;
}

static bool is_swamped(const job *self)
{
    size_t edges = self->edges.count;
    for (int thread = 0; thread < self->tiles.threads; thread++)
        edges += self->found[thread].count;
    return edges > MOST_EDGES_A_POINT * self->tiles.bulk->space->count;
}

static tc_status measure_edges(size_t index, void *data, tc_context *worker)
{
    const job *self = data;
    tc_tile *tile;
    TC_TRY(tc_own_tile(&tile, &self->tiles, worker));
    tc_span span = tc_nth_span(index, TASK_EDGES, self->edges.count);
    for (size_t k = span.first; k < span.first + span.count; k++) {
        tc_edge *edge = &self->edges.edges[k];
        edge->length = tc_measure_pair(tile, edge->from, edge->to);
    }
    return TC_OK;
}

/* Leaves no edges if the filter is given up. */
static tc_status sift(job *self, const tc_bulk *bulk, tc_context *context)
{
    size_t points = bulk->space->count;
    TC_TRY(tc_tiles_init(&self->tiles, bulk, context));
    TC_TRY(close_round(self, context));
    for (size_t first = 0, end = FIRST_ROUND; first < points; end = MIN(end * GROWTH, points)) {
        while (first < end) {
            tc_span block = {first, MIN(TC_TILE_COLUMNS, end - first)};
            TC_TRY(tc_sweep_block(&self->tiles, self->order, block, points, sift_tile, self,
                                  "spanning tree", context));
            if (is_swamped(self)) {
                self->edges.count = 0;
                return TC_OK;
            }
            first += block.count;
        }
        TC_TRY(close_round(self, context));
    }
    TC_TRY(tc_parallel_for(tc_span_count(TASK_EDGES, self->edges.count), measure_edges, self, NULL,
                           context));
    return tc_keep_spanning_forest(&self->edges, points, context);
}

static tc_status filtered_tree(tc_edge *tree, size_t *edge_count, const tc_bulk *bulk,
                               tc_context *context)
{
    size_t points = bulk->space->count;
    job self = {.found = tc_allocate((size_t)context->threads, sizeof *self.found, context),
                .joints = tc_allocate(points, sizeof *self.joints, context),
                .heights = tc_allocate(points, sizeof *self.heights, context),
                .order = tc_new_shuffle((tc_span){0, points}, context)};
    bool allocated = self.found && self.joints && self.heights && self.order;
    tc_status status = allocated ? sift(&self, bulk, context) : TC_NO_MEMORY;
    if (status == TC_OK && self.edges.count > 0) {
        memcpy(tree, self.edges.edges, self.edges.count * sizeof *tree);
        *edge_count = self.edges.count;
    }
    for (int thread = 0; self.found && thread < context->threads; thread++)
        tc_edge_list_clear(&self.found[thread]);
    tc_edge_list_clear(&self.edges);
    tc_tiles_clear(&self.tiles);
    free(self.found);
    free(self.joints);
    free(self.heights);
    free(self.order);
    return status;
}

tc_status tc_bulk_spanning_tree(tc_edge *tree, size_t *edge_count, const tc_space *space,
                                tc_context *context)
{
    *edge_count = 0;
    if (tc_suits_filter(space) && space->count * space->points.columns >= LEAST_NUMBERS) {
        tc_bulk bulk;
        TC_TRY(tc_bulk_init(&bulk, space, context));
        tc_status status =
            bulk.gram.points ? filtered_tree(tree, edge_count, &bulk, context) : TC_OK;
        tc_bulk_clear(&bulk);
        if (status != TC_OK || *edge_count > 0)
            return status;
    }
    tc_distances distances;
    TC_TRY(tc_distances_init(&distances, space, context));
    tc_status status = tc_dense_spanning_tree(tree, edge_count, &distances, context);
    tc_distances_clear(&distances);
    return status;
}
