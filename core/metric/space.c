#include "core/metric/space.h"

#include <string.h>

#include "core/metric/edges.h"
#include "core/runtime/memory.h"

void tc_space_clear(tc_space *space)
{
    if (!space->borrows_points)
        tc_array_clear(&space->points);
    free(space->lower);
    free(space->edges);
    *space = (tc_space){0};
}

static tc_status pick_points(tc_space *subspace, const tc_space *space, const uint32_t *indices,
                             tc_context *context)
{
    size_t dimension = space->points.columns;
    TC_TRY(tc_array_init(&subspace->points, subspace->count, dimension, context));
    for (size_t k = 0; k < subspace->count; k++)
        memcpy(tc_array_row(&subspace->points, k), tc_array_row(&space->points, indices[k]),
               dimension * sizeof(double));
    return TC_OK;
}

tc_status tc_space_own_points(tc_space *space, tc_context *context)
{
    if (!space->borrows_points)
        return TC_OK;
    tc_array own;
    TC_TRY(tc_array_init(&own, space->points.rows, space->points.columns, context));
    memcpy(own.values, space->points.values, own.rows * own.columns * sizeof *own.values);
    space->points = own;
    space->borrows_points = false;
    return TC_OK;
}

static tc_status pick_entries(tc_space *subspace, const tc_space *space, const uint32_t *indices,
                              tc_context *context)
{
    double *entry = tc_allocate(tc_lower_index(subspace->count, 0), sizeof *entry, context);
    if (!entry)
        return TC_NO_MEMORY;
    subspace->lower = entry;
    for (size_t i = 1; i < subspace->count; i++)
        for (size_t j = 0; j < i; j++)
            *entry++ = tc_lower_entry(space->lower, indices[i], indices[j]);
    return TC_OK;
}

static tc_status pick_edges(tc_space *subspace, const tc_space *space, const uint32_t *indices,
                            tc_context *context)
{
    uint32_t *place = tc_allocate(space->count, sizeof *place, context); /* from 1; 0: left out */
    if (!place)
        return TC_NO_MEMORY;
    for (size_t k = 0; k < subspace->count; k++)
        place[indices[k]] = (uint32_t)k + 1;

    tc_edge_list kept = {0};
    tc_status status = TC_OK;
    for (size_t k = 0; k < space->edge_count && status == TC_OK; k++) {
        tc_edge edge = space->edges[k];
        if (place[edge.from] && place[edge.to]) {
            edge = tc_edge_between(place[edge.from] - 1, place[edge.to] - 1, edge.length);
            status = tc_edge_list_append(&kept, &edge, 1, context);
        }
    }
    subspace->edges = kept.edges;
    subspace->edge_count = kept.count;
    free(place);
    return status;
}

tc_status tc_subspace(tc_space *subspace, const tc_space *space, const uint32_t *indices,
                      size_t count, tc_context *context)
{
    *subspace = (tc_space){.kind = space->kind, .count = count, .metric = space->metric};
    tc_status status =
        space->kind == TC_SPACE_POINTS   ? pick_points(subspace, space, indices, context)
        : space->kind == TC_SPACE_MATRIX ? pick_entries(subspace, space, indices, context)
                                         : pick_edges(subspace, space, indices, context);
    if (status != TC_OK)
        tc_space_clear(subspace);
    return status;
}
