#include "commands/trees.h"

#include <math.h>
#include <string.h>

#include "core/metric/prim.h"
#include "core/runtime/memory.h"
#include "trainer/losses/batch_tree.h"

enum { MOST_POINTS = 16384 }; /* the matrix then takes 2 GiB */

typedef struct {
    tc_point_batches points;
    double *room; /* for one batch's matrix */
    tc_edge *tree;
} job;

/* Distances or their squares, which have the same tree. Left NULL if a coordinate is not finite. */
static tc_status measure(tc_batch_distances *matrix, const job *self, size_t first_row,
                         tc_context *context)
{
    size_t count = self->points.count, columns = self->points.columns;
    if (self->points.single) {
        tc_rows rows = {(const float *)self->points.values + first_row * columns, count, columns};
        *matrix = tc_measure_batch(self->room, rows,
                                   &(tc_engine){context->isa, .threads = context->threads});
        return TC_OK;
    }
    double *values = (double *)self->points.values + first_row * columns;
    for (size_t k = 0; k < count * columns; k++)
        if (!isfinite(values[k]))
            return TC_OK;
    tc_space cloud = {.count = count, .points = {count, columns, values}};
    tc_distances distances = {0};
    TC_TRY(tc_distances_init(&distances, &cloud, context));
    tc_span all = {0, count};
    tc_distances_block(self->room, count, &distances, all, &distances, all);
    tc_distances_clear(&distances);
    *matrix = (tc_batch_distances){self->room, count};
    return TC_OK;
}

/* Its length is not finite unless all are. */
static tc_edge longest_edge(tc_batch_distances matrix, size_t count)
{
    tc_edge longest = {.length = matrix.squares ? 0 : NAN};
    for (uint32_t row = 1; row < count && isfinite(longest.length); row++) {
        const double *lengths = matrix.squares + row * matrix.stride;
        for (uint32_t column = 0; column < row; column++)
            if (!(lengths[column] <= longest.length) && !isnan(longest.length))
                longest = (tc_edge){column, row, lengths[column]};
    }
    return longest;
}

/* A large matrix is packed into a triangle where it lies. */
static tc_status find_tree(tc_edge *tree, tc_batch_distances matrix, size_t count,
                           tc_context *context)
{
    if (count <= TC_SMALL_TREE_POINTS) {
        tc_small_spanning_tree(tree, matrix.squares, matrix.stride, count, context->isa);
        return TC_OK;
    }
    for (size_t row = 1; row < count; row++)
        memmove(matrix.squares + tc_lower_index(row, 0), matrix.squares + row * matrix.stride,
                row * sizeof *matrix.squares);
    tc_space space = {TC_SPACE_MATRIX, count, .lower = matrix.squares};
    tc_distances distances = {0};
    size_t edge_count;
    TC_TRY(tc_distances_init(&distances, &space, context));
    tc_status status = tc_dense_spanning_tree(tree, &edge_count, &distances, context);
    tc_distances_clear(&distances);
    return status;
}

static void set_pair(int64_t pair[2], size_t first_row, tc_edge edge)
{
    pair[0] = (int64_t)(first_row + edge.from);
    pair[1] = (int64_t)(first_row + edge.to);
}

static tc_status span_batches(int64_t (*edges)[2], int64_t (*farthest)[2], const job *self,
                              tc_context *context)
{
    tc_point_batches points = self->points;
    for (size_t batch = 0; batch < points.batches; batch++) {
        size_t first = batch * points.count;
        tc_batch_distances matrix = {0};
        TC_TRY(measure(&matrix, self, first, context));
        tc_edge longest = longest_edge(matrix, points.count);
        bool finite = isfinite(longest.length);
        if (finite)
            TC_TRY(find_tree(self->tree, matrix, points.count, context));
        for (uint32_t k = 0; k + 1 < points.count; k++)
            set_pair(*edges++, first, finite ? self->tree[k] : (tc_edge){k, .to = k + 1});
        if (farthest)
            set_pair(farthest[batch], first, longest);
    }
    return TC_OK;
}

tc_status tc_batch_trees(int64_t (*edges)[2], int64_t (*farthest)[2], tc_point_batches points,
                         tc_context *context)
{
    if (points.count == 0 || points.columns == 0)
        return tc_fail(context, TC_BAD_INPUT, "a batch needs a point, and a point a coordinate");
    if (points.count > MOST_POINTS)
        return tc_fail(context, TC_LIMIT, "a batch of %zu is past the limit of %d", points.count,
                       MOST_POINTS);
    job self = {points, tc_allocate(tc_batch_distance_room(points.count), sizeof(double), context),
                .tree = tc_allocate(points.count, sizeof(tc_edge), context)};
    tc_status status =
        self.room && self.tree ? span_batches(edges, farthest, &self, context) : TC_NO_MEMORY;
    free(self.room);
    free(self.tree);
    return status;
}
