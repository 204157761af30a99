#include "persistence/spanning/boruvka.h"

#include <math.h>

#include "core/metric/bulk/bulk.h"
#include "core/metric/components.h"
#include "core/runtime/parallel.h"

enum { TASK_PANELS = 256, SAMPLED_PANELS = 16 };

/* Where a tree takes about as long as all pairs do, without and with their filter. */
enum { LEAST_POINTS = 192, POINTS_A_COORDINATE = 32 };
static const double greatest_share = 0.4, greatest_share_with_filter = 0.1;

/* Points and components are named by their places in the tree. */
typedef struct {
    const tc_kd_tree *tree;
    uint32_t *parents;
    uint32_t *labels, *node_labels; /* the components as the round began */
    uint32_t *nearest;              /* the nearest point of another component, if it is known */
    double *lengths;                /* the distance to that point, or else a lower bound on it */
    _Atomic double *bounds;         /* by component: it has an edge out of this length */
    uint32_t *leaders;              /* by component: the point with the best edge out */
} forest;

static void label_nodes(const forest *self)
{
    const tc_kd_tree *tree = self->tree;
    for (size_t node = tree->node_count; node-- > 0;) {
        bool leaf = node >= tree->first_leaf;
        const uint32_t *parts =
            leaf ? self->labels + tree->nodes[node].first : self->node_labels + 2 * node + 1;
        uint32_t differences = 0;
        for (size_t k = 1; k < (leaf ? tree->nodes[node].count : 2); k++)
            differences |= parts[k] ^ parts[0];
        self->node_labels[node] = differences ? TC_NO_POINT : parts[0];
    }
}

static double bound_of(const forest *self, size_t place)
{
    return atomic_load_explicit(&self->bounds[self->labels[place]], memory_order_relaxed);
}

/* A race may leave the greater of two bounds, which costs time and changes no result. */
static void lower_bound_of(const forest *self, size_t place)
{
    if (self->lengths[place] < bound_of(self, place))
        atomic_store_explicit(&self->bounds[self->labels[place]], self->lengths[place],
                              memory_order_relaxed);
}

/* A nearest point stays so for as long as it is in another component. */
static void begin_round(const forest *self)
{
    size_t count = self->tree->points.count;
    for (size_t place = 0; place < count; place++) {
        self->parents[place] = self->parents[self->parents[place]]; /* parents come first */
        self->labels[place] = self->parents[place];
        self->leaders[place] = TC_NO_POINT;
        atomic_store_explicit(&self->bounds[place], INFINITY, memory_order_relaxed);
    }
    label_nodes(self);
    for (size_t place = 0; place < count; place++) {
        if (self->nearest[place] == TC_NO_POINT)
            continue;
        if (self->labels[self->nearest[place]] == self->labels[place])
            self->nearest[place] = TC_NO_POINT;
        else
            lower_bound_of(self, place);
    }
}

static void search_panel(const forest *self, size_t panel)
{
    tc_span places = tc_nth_span(panel, TC_PANEL, self->tree->points.count);
    tc_kd_search search = {.queries = tc_kd_panel(self->tree, panel),
                           .home = places.first,
                           .point_labels = self->labels,
                           .node_labels = self->node_labels};
    bool needed = false;
    for (size_t lane = 0, place = places.first; lane < TC_PANEL; lane++, place++) {
        search.lengths[lane] = -1;
        if (lane >= places.count || self->nearest[place] != TC_NO_POINT)
            continue;
        search.labels[lane] = self->labels[place];
        double bound = bound_of(self, place);
        if (self->lengths[place] <= bound) {
            search.lengths[lane] = bound;
            needed = true;
        }
    }
    if (!needed)
        return;
    tc_kd_searches(self->tree)->nearest(&search, self->tree);
    for (size_t lane = 0, place = places.first; lane < places.count; lane++, place++) {
        if (search.lengths[lane] < 0)
            continue;
        self->nearest[place] = search.places[lane];
        self->lengths[place] = search.lengths[lane];
        lower_bound_of(self, place);
    }
}

static tc_status search_panels(size_t index, void *data, tc_context *worker)
{
    const forest *self = data;
    size_t all = tc_span_count(TC_PANEL, self->tree->points.count);
    tc_span panels = tc_nth_span(index, TASK_PANELS, all);
    for (size_t k = 0; k < panels.count; k++) {
        TC_TRY(tc_check_cancelled(worker));
        search_panel(self, panels.first + k);
    }
    return TC_OK;
}

static tc_edge edge_from(const forest *self, size_t place)
{
    const uint32_t *indices = self->tree->indices;
    return tc_edge_between(indices[place], indices[self->nearest[place]], self->lengths[place]);
}

/* Returns the number of edges added. */
static size_t end_round(tc_edge *edges, const forest *self)
{
    size_t count = self->tree->points.count, added = 0;
    for (uint32_t place = 0; place < count; place++) {
        uint32_t *leader = &self->leaders[self->labels[place]];
        if (self->lengths[place] <= bound_of(self, place) && self->nearest[place] != TC_NO_POINT &&
            (*leader == TC_NO_POINT ||
             tc_edge_precedes(edge_from(self, place), edge_from(self, *leader))))
            *leader = place;
    }
    for (size_t component = 0; component < count; component++) {
        uint32_t leader = self->leaders[component];
        if (leader != TC_NO_POINT &&
            tc_join_components(self->parents, leader, self->nearest[leader]))
            edges[added++] = edge_from(self, leader);
    }
    return added;
}

static tc_status grow(tc_edge *edges, forest *self, tc_context *context)
{
    size_t count = self->tree->points.count, tasks = tc_span_count(TASK_PANELS * TC_PANEL, count);
    for (size_t place = 0; place < count; place++)
        self->nearest[place] = TC_NO_POINT;
    for (size_t found = 0; found + 1 < count; found += end_round(edges + found, self)) {
        /* Each round divides the number of components by about the same factor. */
        double done = 1 - log((double)(count - found)) / log((double)count);
        TC_TRY(tc_progress(context, "spanning tree", done));
        begin_round(self);
        TC_TRY(tc_parallel_for(tasks, search_panels, self, NULL, context));
    }
    TC_TRY(tc_progress(context, "spanning tree", 1));
    return tc_sort_edges(edges, count - 1, context);
}

tc_status tc_boruvka(tc_edge *edges, const tc_kd_tree *tree, tc_context *context)
{
    size_t count = tree->points.count;
    forest self = {.tree = tree,
                   .parents = tc_new_components(count, context),
                   .labels = tc_allocate(count, sizeof *self.labels, context),
                   .node_labels = tc_allocate(tree->node_count, sizeof *self.node_labels, context),
                   .nearest = tc_allocate(count, sizeof *self.nearest, context),
                   .lengths = tc_allocate(count, sizeof *self.lengths, context),
                   .bounds = tc_allocate(count, sizeof *self.bounds, context),
                   .leaders = tc_allocate(count, sizeof *self.leaders, context)};
    bool allocated = self.parents && self.labels && self.node_labels && self.nearest &&
                     self.lengths && self.bounds && self.leaders;
    tc_status status = allocated ? grow(edges, &self, context) : TC_NO_MEMORY;
    free(self.parents);
    free(self.labels);
    free(self.node_labels);
    free(self.nearest);
    free(self.lengths);
    free((void *)self.bounds);
    free(self.leaders);
    return status;
}

/* The share of the points that a search for nearest neighbours tries, from a sample. It is small
 * when the cloud has a low dimension of its own, whatever the number of coordinates. */
static tc_status find_share_searched(double *share, const tc_kd_tree *tree, tc_context *context)
{
    size_t count = tree->points.count, tried = 0;
    uint32_t *labels = tc_new_components(count, context);
    if (!labels)
        return TC_NO_MEMORY;
    for (size_t k = 0; k < SAMPLED_PANELS; k++) {
        size_t panel = (2 * k + 1) * (count / TC_PANEL) / (2 * SAMPLED_PANELS);
        tc_kd_search search = {.queries = tc_kd_panel(tree, panel), .point_labels = labels};
        for (size_t lane = 0; lane < TC_PANEL; lane++) {
            search.lengths[lane] = INFINITY;
            search.labels[lane] = (uint32_t)(panel * TC_PANEL + lane);
        }
        tc_kd_searches(tree)->nearest(&search, tree);
        tried += search.points_tried;
    }
    free(labels);
    *share = (double)tried / SAMPLED_PANELS / (double)count;
    return TC_OK;
}

tc_status tc_kd_tree_if_useful(tc_kd_tree *tree, const tc_space *space, tc_context *context)
{
    *tree = (tc_kd_tree){0};
    if (space->kind != TC_SPACE_POINTS || space->count < LEAST_POINTS ||
        space->count < POINTS_A_COORDINATE * space->points.columns)
        return TC_OK;
    TC_TRY(tc_kd_tree_init(tree, space, context));
    double share;
    tc_status status = find_share_searched(&share, tree, context);
    if (status != TC_OK ||
        share > (tc_suits_filter(space) ? greatest_share_with_filter : greatest_share))
        tc_kd_tree_clear(tree);
    return status;
}
