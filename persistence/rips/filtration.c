#include "persistence/rips/filtration.h"

#include "core/runtime/memory.h"

tc_status tc_filtration_init(tc_filtration *filtration, const tc_space *space, double threshold,
                             tc_context *context)
{
    tc_edge_list list = {0};
    TC_TRY(tc_edges_within(&list, space, threshold, TC_NEVER - 1, context));
    *filtration = (tc_filtration){space->count, (tc_rank)list.count, list.edges, NULL};
    return tc_sort_edges(list.edges, list.count, context);
}

void tc_filtration_clear(tc_filtration *filtration)
{
    free(filtration->edges);
    free(filtration->causes);
    *filtration = (tc_filtration){0};
}

tc_status tc_filtration_stop_at_cone(tc_filtration *filtration, tc_context *context)
{
    uint32_t *degrees = tc_allocate(filtration->vertices, sizeof *degrees, context);
    if (!degrees)
        return TC_NO_MEMORY;
    size_t others = filtration->vertices - 1;
    for (tc_rank rank = 0; rank < filtration->count; rank++) {
        tc_edge edge = filtration->edges[rank];
        if (++degrees[edge.from] == others || ++degrees[edge.to] == others)
            filtration->count = rank + 1;
    }
    free(degrees);
    return TC_OK;
}
