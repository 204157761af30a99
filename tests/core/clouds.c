#include "tests/core/clouds.h"

#include <math.h>
#include <stdlib.h>

#include "core/metric/distances.h"

static double coordinate(tc_random *random, uint64_t shape, size_t point, size_t axis)
{
    switch (shape) {
    case 0:
        return tc_random_normal(random);
    case 1:
        return (double)tc_random_below(random, 4) - 1.5;
    case 2:
        return (double)tc_random_below(random, 12) + 1;
    case 3:
        return (double)((point % 5 + 1) * (axis + 2) % 7 + 1) + 1e-9 * tc_random_normal(random);
    default:
        return (point % 2 ? -1.0 : 1.0) * (double)(point + 1) *
               (1 + 1e-7 * tc_random_normal(random));
    }
}

tc_space test_cloud(tc_random *random, size_t count, size_t dimension)
{
    static const double scales[] = {1, 1, 1, 1, 0.1, 1e-200, 1e200, 0x1p-450, 0x1p450, 1e-320};
    tc_space space = {.count = count, .metric = (tc_metric)tc_random_below(random, 5)};
    REQUIRE(tc_array_init(&space.points, count, dimension, test_context()) == TC_OK);
    uint64_t shape = tc_random_below(random, 5);
    double scale = scales[tc_random_below(random, TC_COUNT(scales) - (count > 50))];
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < dimension; k++) {
            double value = scale * coordinate(random, shape, i, k);
            tc_array_row(&space.points, i)[k] = value == 0 ? scale : value;
        }
    test_describe("%zu points in %zu dimensions, metric %d, shape %d, scale %g", count, dimension,
                  (int)space.metric, (int)shape, scale);
    return space;
}

tc_context *test_varied_context(tc_random *random)
{
    tc_context *context = test_context();
    context->isa = (tc_isa)tc_random_below(random, (uint64_t)tc_best_isa() + 1);
    context->threads = tc_random_below(random, 8) ? 1 : 3;
    return context;
}

static int compare_edges(const void *a, const void *b)
{
    const tc_edge *first = a, *second = b;
    return tc_edge_precedes(*second, *first) - tc_edge_precedes(*first, *second);
}

tc_space test_matrix_of(const tc_space *space, tc_context *context)
{
    size_t count = space->count;
    tc_distances distances;
    REQUIRE(tc_distances_init(&distances, space, context) == TC_OK);
    double *square = calloc(count * count + 1, sizeof *square);
    double *lower = calloc(tc_lower_index(count, 0) + 1, sizeof *lower);
    REQUIRE(square && lower);
    tc_span all = {0, count};
    tc_distances_block(square, count, &distances, all, &distances, all);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            lower[tc_lower_index(i, j)] = square[i * count + j];
    free(square);
    tc_distances_clear(&distances);
    return (tc_space){.kind = TC_SPACE_MATRIX, .count = count, .lower = lower};
}

tc_edge_list test_all_edges(const tc_space *space, double threshold)
{
    tc_edge_list list = {0};
    tc_distances distances;
    REQUIRE(tc_distances_init(&distances, space, test_context()) == TC_OK);
    for (uint32_t i = 0; i < space->count; i++)
        for (uint32_t j = 0; j < i; j++) {
            tc_edge edge = {j, i, tc_distance(&distances, i, j)};
            if (edge.length <= threshold && isfinite(edge.length) &&
                tc_edge_list_append(&list, &edge, 1, test_context()) != TC_OK)
                abort();
        }
    if (list.count > 0)
        qsort(list.edges, list.count, sizeof *list.edges, compare_edges);
    tc_distances_clear(&distances);
    return list;
}

bool test_same_edges(const tc_edge *edges, size_t count, const tc_edge_list *expected)
{
    bool same = count == expected->count;
    for (size_t k = 0; same && k < count; k++)
        same = compare_edges(&edges[k], &expected->edges[k]) == 0;
    return same;
}
