#include "analysis/quality/topology.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <sys/param.h>

#include "analysis/quality/density.h"
#include "analysis/subsample/draw.h"
#include "core/runtime/memory.h"
#include "core/runtime/parallel.h"
#include "persistence/distance/diagrams.h"
#include "persistence/spanning/tree.h"

typedef struct {
    const tc_space *spaces[2];
    tc_topology_options options;
    double (*distances)[TC_TOPOLOGY_DISTANCES]; /* by trial */
} job;

/* Without the bar that never dies. */
static tc_status find_diagram(tc_diagram *diagram, const tc_space *space, tc_context *context)
{
    tc_densities densities;
    TC_TRY(tc_densities_init(&densities, space, context));
    tc_edge_list tree = {0};
    tc_status status = tc_spanning_tree(&tree, space, context);
    for (size_t k = 0; k < tree.count && status == TC_OK; k++)
        status = tc_diagram_add(diagram, (tc_bar){0, 0, tree.edges[k].length / densities.diameter},
                                context);
    tc_densities_clear(&densities);
    tc_edge_list_clear(&tree);
    return status;
}

static tc_status compare_subsample(const job *self, size_t trial, const uint32_t *subset,
                                   tc_context *context)
{
    static const double orders[TC_TOPOLOGY_DISTANCES] = {1, 2, INFINITY};
    tc_diagram own[2] = {{0}}, *kept = self->options.first_diagrams;
    tc_diagram *diagrams = trial == 0 && kept ? kept : own;
    tc_status status = TC_OK;
    for (int side = 0; side < 2 && status == TC_OK; side++) {
        tc_space part;
        status = tc_subspace(&part, self->spaces[side], subset, self->options.size, context);
        if (status == TC_OK)
            status = tc_name_side(find_diagram(&diagrams[side], &part, context), side, context);
        tc_space_clear(&part);
    }
    for (size_t k = 0; k < TC_TOPOLOGY_DISTANCES && status == TC_OK; k++)
        status =
            tc_diagram_distance(&self->distances[trial][k], NULL, &diagrams[0], &diagrams[1], 0,
                                (tc_diagram_metric){orders[k], TC_GROUND_INFINITY}, context);
    tc_diagram_clear(&own[0]);
    tc_diagram_clear(&own[1]);
    return status;
}

static tc_status run_trial(size_t trial, void *data, tc_context *worker)
{
    const job *self = data;
    size_t count = self->spaces[0]->count;
    uint32_t *deck = tc_allocate(count + self->options.size, sizeof *deck, worker);
    if (!deck)
        return TC_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        deck[i] = (uint32_t)i;
    tc_draw_subset(deck + count, deck, count, self->options.size,
                   tc_random_stream(self->options.seed, trial));
    tc_status status = compare_subsample(self, trial, deck + count, worker);
    free(deck);
    return status;
}

tc_status tc_compare_topology(tc_topology_gap *gap, const tc_space *data, const tc_space *embedding,
                              tc_topology_options options, tc_context *context)
{
    TC_TRY(tc_check_embedded_rows(data->count, embedding->count, context));
    options.size = MIN(options.size, data->count);
    if (options.size < 2 || options.trials < 1)
        return tc_fail(context, TC_BAD_INPUT, "diagrams need a subsample of at least 2 points");
    /* Every subsample of all the points is the same. */
    size_t trials = options.size == data->count ? 1 : options.trials;
    job self = {{data, embedding}, options, tc_allocate(trials, sizeof *self.distances, context)};
    if (!self.distances)
        return TC_NO_MEMORY;
    tc_status status = tc_parallel_for(trials, run_trial, &self, "subsamples", context);
    gap->size = options.size;
    for (size_t k = 0; k < TC_TOPOLOGY_DISTANCES; k++) {
        const double *values = *self.distances + k;
        gap->means[k] = gsl_stats_mean(values, TC_TOPOLOGY_DISTANCES, trials);
        gap->deviations[k] = trials > 1 ? gsl_stats_sd(values, TC_TOPOLOGY_DISTANCES, trials)
                             : options.trials > 1 ? 0
                                                  : NAN;
    }
    free(self.distances);
    return status;
}
