/* Equal points become one site with a mass, and the plan between sites becomes a matching. */
#include "core/runtime/memory.h"
#include "persistence/distance/transport.h"

/* Above this order, costs span too much for the diagonal to set their unit. */
static const double greatest_low_order = 4;

/* A distance that costs well over what any arc of an optimal plan does. */
static tc_status find_reach(double *reach, uint32_t *mates, const tc_sites sides[2],
                            tc_diagram_metric metric, tc_context *context)
{
    double farthest = 0;
    for (int s = 0; s < 2; s++)
        for (size_t i = 0; i < sides[s].count; i++)
            farthest = fmax(farthest, tc_diagonal_distance(metric.ground, sides[s].sites[i]));
    *reach = farthest * pow(3, 1 / metric.order);
    if (metric.order <= greatest_low_order)
        return TC_OK;
    double bottleneck;
    TC_TRY(tc_match_bottleneck(mates, &bottleneck, sides, metric.ground, context));
    double points = (double)(sides[0].count + sides[1].count);
    *reach = fmin(*reach, bottleneck * pow(2 * points, 1 / metric.order));
    return TC_OK;
}

/* The item of a merged site is the first of its points, which are in a row once sorted. */
static tc_status merge_equal(tc_sites *merged, tc_sites points, tc_context *context)
{
    merged->sites = tc_allocate(points.count, sizeof *merged->sites, context);
    if (!merged->sites)
        return TC_NO_MEMORY;
    tc_sort_sites(points);
    for (uint32_t i = 0; i < points.count; i++) {
        const tc_site *point = &points.sites[i];
        if (i == 0 || point->birth != point[-1].birth || point->death != point[-1].death)
            merged->sites[merged->count++] = (tc_site){point->birth, point->death, i, 0};
        merged->sites[merged->count - 1].mass++;
    }
    return tc_arrange_sites(*merged, context);
}

static void share_out(uint32_t *mates, const tc_sites merged[2], const tc_basis *basis)
{
    for (uint32_t node = 0; node < basis->root; node++) {
        tc_basis_node link = basis->nodes[node];
        if (link.parent == basis->root)
            continue;
        uint32_t source = node < link.parent ? node : link.parent;
        tc_site *from = &merged[0].sites[source];
        tc_site *to = &merged[1].sites[node + link.parent - source - basis->sources];
        for (uint32_t k = 0; k < link.flow; k++)
            mates[from->item++] = to->item++;
    }
}

tc_status tc_match_wasserstein(uint32_t *mates, const tc_sites sides[2], tc_diagram_metric metric,
                               tc_context *context)
{
    double reach;
    TC_TRY(find_reach(&reach, mates, sides, metric, context));
    if (reach == 0) /* the bottleneck matching moves nothing */
        return TC_OK;
    tc_sites merged[2] = {0};
    tc_basis basis = {0};
    tc_status status = merge_equal(&merged[0], sides[0], context);
    if (status == TC_OK)
        status = merge_equal(&merged[1], sides[1], context);
    if (status == TC_OK)
        status = tc_transport(&basis, merged, metric, reach, context);
    for (size_t i = 0; i < sides[0].count; i++)
        mates[i] = TC_NO_SITE;
    if (status == TC_OK)
        share_out(mates, merged, &basis);
    tc_basis_clear(&basis);
    free(merged[0].sites);
    free(merged[1].sites);
    return status;
}
