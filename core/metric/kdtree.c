#include "core/metric/kdtree.h"

#include "core/metric/measure.h"
#include "core/runtime/memory.h"
#include "core/runtime/parallel.h"
#include "core/select.h"

enum { AXIS_SAMPLES = 32, POINTS_WORTH_THREADS = 8192 };

typedef struct {
    tc_kd_tree *tree;
    const tc_array *points;
    tc_keyed *entries;
    bool sorted;
    size_t first_root; /* of the subtrees that threads build */
} builder;

/* Boxes prune less as the dimension rises, and cost as much as two points. */
static size_t leaf_panels(size_t dimension)
{
    return dimension <= 8 ? 4 : 8;
}

/* The one along which a sample of the points varies most. */
static size_t widest_axis(const tc_array *points, const tc_keyed *entries, size_t count)
{
    size_t step = tc_span_count(AXIS_SAMPLES, count), widest = 0;
    double greatest = 0;
    for (size_t axis = 0; axis < points->columns; axis++) {
        double spread = 0, last = tc_array_row(points, entries[count - 1].item)[axis];
        double low = last, high = last;
        for (size_t i = 0; i < count; i += step) {
            double value = tc_array_row(points, entries[i].item)[axis];
            low = value < low ? value : low;
            high = value > high ? value : high;
            spread += fabs(value - last);
            last = value;
        }
        /* The range alone cannot tell apart axes that all fill one interval, as pixels do. */
        spread = (high - low) + spread / (16 * AXIS_SAMPLES);
        if (spread > greatest) {
            greatest = spread;
            widest = axis;
        }
    }
    return widest;
}

static void split(const builder *self, size_t node)
{
    tc_kd_node *nodes = self->tree->nodes;
    uint32_t first = nodes[node].first, count = nodes[node].count;
    uint32_t left = (uint32_t)(tc_span_count(TC_PANEL, count) / 2 * TC_PANEL);
    nodes[2 * node + 1] = (tc_kd_node){.first = first, .count = left};
    nodes[2 * node + 2] = (tc_kd_node){.first = first + left, .count = count - left};
    if (!self->sorted)
        return;
    tc_keyed *entries = self->entries + first;
    size_t axis = widest_axis(self->points, entries, count);
    for (size_t i = 0; i < count; i++)
        entries[i].key = tc_array_row(self->points, entries[i].item)[axis];
    tc_select(entries, count, left);
}

static double *box_of(const tc_kd_tree *tree, size_t node)
{
    return tree->boxes + 2 * node * tree->points.dimension;
}

static void widen(double *range, double low, double high)
{
    range[0] = low < range[0] ? low : range[0];
    range[1] = high > range[1] ? high : range[1];
}

static void bound_leaf(const builder *self, size_t node)
{
    tc_kd_node *leaf = &self->tree->nodes[node];
    double *box = box_of(self->tree, node);
    size_t dimension = self->points->columns;
    for (size_t k = 0; k < dimension; k++) {
        box[2 * k] = INFINITY;
        box[2 * k + 1] = -INFINITY;
    }
    leaf->lowest = TC_NO_POINT;
    for (size_t place = leaf->first; place < leaf->first + leaf->count; place++) {
        uint32_t index = self->entries[place].item;
        const double *point = tc_array_row(self->points, index);
        self->tree->indices[place] = index;
        leaf->lowest = index < leaf->lowest ? index : leaf->lowest;
        for (size_t k = 0; k < dimension; k++)
            widen(box + 2 * k, point[k], point[k]);
    }
}

static void bound_parent(const tc_kd_tree *tree, size_t node)
{
    double *box = box_of(tree, node);
    const double *right = box_of(tree, 2 * node + 2);
    memcpy(box, box_of(tree, 2 * node + 1), 2 * tree->points.dimension * sizeof *box);
    for (size_t k = 0; k < 2 * tree->points.dimension; k += 2)
        widen(box + k, right[k], right[k + 1]);
    uint32_t a = tree->nodes[2 * node + 1].lowest, b = tree->nodes[2 * node + 2].lowest;
    tree->nodes[node].lowest = a < b ? a : b;
}

static void build(const builder *self, size_t node)
{
    if (node >= self->tree->first_leaf) {
        bound_leaf(self, node);
        return;
    }
    split(self, node);
    build(self, 2 * node + 1);
    build(self, 2 * node + 2);
    bound_parent(self->tree, node);
}

static tc_status split_root(size_t index, void *data, tc_context *worker)
{
    (void)worker;
    const builder *self = data;
    split(self, self->first_root + index);
    return TC_OK;
}

static tc_status build_subtree(size_t index, void *data, tc_context *worker)
{
    (void)worker;
    const builder *self = data;
    build(self, self->first_root + index);
    return TC_OK;
}

static tc_status build_all(builder *self, tc_context *context)
{
    for (size_t i = 0; i < self->points->rows; i++)
        self->entries[i].item = (uint32_t)i;
    self->tree->nodes[0].count = (uint32_t)self->points->rows;
    for (; self->tree->nodes[self->first_root].count >= POINTS_WORTH_THREADS;
         self->first_root = 2 * self->first_root + 1)
        TC_TRY(tc_parallel_for(self->first_root + 1, split_root, self, NULL, context));
    TC_TRY(tc_parallel_for(self->first_root + 1, build_subtree, self, NULL, context));
    for (size_t node = self->first_root; node-- > 0;)
        bound_parent(self->tree, node);
    return TC_OK;
}

/* From the smallest node that has any width, so that an outlier does not set it. */
static double safe_scale(const tc_kd_tree *tree)
{
    if (tree->points.metric != TC_METRIC_EUCLIDEAN)
        return 1;
    double width = 0;
    for (size_t node = tree->node_count; width == 0 && node > 0; node /= 2)
        for (size_t k = 0; k < 2 * tree->points.dimension; k += 2)
            width = fmax(width, box_of(tree, node * 3 / 4)[k + 1] - box_of(tree, node * 3 / 4)[k]);
    return width == 0 ? 1 : width < 0x1p-300 ? 0x1p600 : width > 0x1p300 ? 0x1p-600 : 1;
}

static tc_status plant(tc_kd_tree *tree, const tc_array *points, tc_metric metric, bool sorted,
                       tc_context *context)
{
    size_t count = points->rows, leaves = 1;
    while (leaves * leaf_panels(points->columns) < tc_span_count(TC_PANEL, count))
        leaves *= 2;
    tree->points.dimension = points->columns;
    tree->first_leaf = leaves - 1;
    tree->node_count = 2 * leaves - 1;
    tree->indices = tc_allocate(count, sizeof *tree->indices, context);
    tree->nodes = tc_allocate(tree->node_count, sizeof *tree->nodes, context);
    tree->boxes = tc_allocate(2 * tree->node_count * points->columns, sizeof(double), context);
    builder self = {tree, points, tc_allocate(count, sizeof(tc_keyed), context), sorted, 0};
    tc_status status = tree->indices && tree->nodes && tree->boxes && self.entries
                           ? build_all(&self, context)
                           : TC_NO_MEMORY;
    free(self.entries);
    TC_TRY(status);
    TC_TRY(tc_lay_out_points(&tree->points, points, tree->indices, metric, context));
    tree->scale = safe_scale(tree);
    return TC_OK;
}

static tc_status init(tc_kd_tree *tree, const tc_space *space, bool sorted, tc_context *context)
{
    *tree = (tc_kd_tree){0};
    const tc_array *points;
    tc_array scratch;
    tc_status status = tc_measured_points(&points, &scratch, space, context);
    if (status == TC_OK)
        status = plant(tree, points, space->metric, sorted, context);
    tc_array_clear(&scratch);
    if (status != TC_OK)
        tc_kd_tree_clear(tree);
    return status;
}

tc_status tc_kd_tree_init(tc_kd_tree *tree, const tc_space *space, tc_context *context)
{
    return init(tree, space, true, context);
}

tc_status tc_kd_tree_init_unsorted(tc_kd_tree *tree, const tc_space *space, tc_context *context)
{
    return init(tree, space, false, context);
}

void tc_kd_tree_clear(tc_kd_tree *tree)
{
    tc_distances_clear(&tree->points);
    free(tree->indices);
    free(tree->nodes);
    free(tree->boxes);
    *tree = (tc_kd_tree){0};
}
