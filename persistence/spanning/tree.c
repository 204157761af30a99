#include "persistence/spanning/tree.h"

#include "core/metric/prim.h"
#include "core/runtime/memory.h"
#include "persistence/spanning/boruvka.h"

/* Where the two methods take about the same time. */
enum { LEAST_POINTS_FOR_BORUVKA = 192, POINTS_A_COORDINATE = 32 };
static const double greatest_share_for_boruvka = 0.4;

/* Leaves the list without edges if all pairs would be quicker. */
static tc_status try_boruvka(tc_edge_list *tree, const tc_space *space, tc_context *context)
{
    if (space->kind != TC_SPACE_POINTS || space->count < LEAST_POINTS_FOR_BORUVKA ||
        space->count < POINTS_A_COORDINATE * space->points.columns)
        return TC_OK;
    tc_kd_tree index;
    TC_TRY(tc_kd_tree_init(&index, space, context));
    double share;
    tc_status status = tc_share_searched(&share, &index, context);
    if (status == TC_OK && share <= greatest_share_for_boruvka) {
        status = tc_boruvka(tree->edges, &index, context);
        tree->count = space->count - 1;
    }
    tc_kd_tree_clear(&index);
    return status;
}

static tc_status span(tc_edge_list *tree, const tc_space *space, tc_context *context)
{
    if (space->kind == TC_SPACE_SPARSE) {
        TC_TRY(tc_edge_list_append(tree, space->edges, space->edge_count, context));
        return tc_keep_spanning_forest(tree, space->count, context);
    }
    TC_TRY(tc_reserve(&tree->edges, &tree->capacity, space->count, sizeof *tree->edges, context));
    TC_TRY(try_boruvka(tree, space, context));
    if (tree->count > 0)
        return TC_OK;
    tc_distances distances;
    TC_TRY(tc_distances_init(&distances, space, context));
    tc_status status = tc_dense_spanning_tree(tree->edges, &tree->count, &distances, context);
    tc_distances_clear(&distances);
    return status;
}

tc_status tc_spanning_tree(tc_edge_list *tree, const tc_space *space, tc_context *context)
{
    tc_status status = span(tree, space, context);
    if (status != TC_OK)
        tc_edge_list_clear(tree);
    return status;
}
