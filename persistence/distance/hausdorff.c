/* A point stops looking once it has a neighbour nearer than the greatest distance so far. */
#include "persistence/distance/hausdorff.h"

#include <math.h>

#include "core/runtime/memory.h"
#include "core/runtime/parallel.h"

enum { TASK_PANELS = 32 };

typedef struct {
    const tc_kd_tree *from, *to;
    size_t panels, tasks;
    _Atomic double reached;     /* a race may leave the lesser of two, which changes no result */
    tc_farthest_point *results; /* by task */
} job;

static void keep_farther(tc_farthest_point *best, tc_farthest_point other)
{
    if (other.distance > best->distance ||
        (other.distance == best->distance && other.farthest < best->farthest))
        *best = other;
}

static void search_panel(tc_farthest_point *best, job *self, size_t panel)
{
    tc_span places = tc_nth_span(panel, TC_PANEL, self->from->points.count);
    tc_kd_search search = {.queries = tc_kd_panel(self->from, panel), .near_enough = self->reached};
    for (size_t lane = 0; lane < TC_PANEL; lane++)
        search.lengths[lane] = lane < places.count ? INFINITY : -1;
    tc_kd_searches(self->to)->nearest(&search, self->to);
    for (size_t lane = 0; lane < places.count; lane++)
        keep_farther(best, (tc_farthest_point){self->from->indices[places.first + lane],
                                               self->to->indices[search.places[lane]],
                                               search.lengths[lane]});
    if (best->distance > self->reached)
        self->reached = best->distance;
}

/* Each task takes panels from all over the cloud, so that a great distance is met early. */
static tc_status search_panels(size_t index, void *data, tc_context *worker)
{
    job *self = data;
    tc_farthest_point best = {.distance = -1};
    for (size_t panel = index; panel < self->panels; panel += self->tasks) {
        TC_TRY(tc_check_cancelled(worker));
        search_panel(&best, self, panel);
    }
    self->results[index] = best;
    return TC_OK;
}

tc_status tc_directed_hausdorff(tc_farthest_point *result, const tc_kd_tree *from,
                                const tc_kd_tree *to, tc_context *context)
{
    if (from->points.dimension != to->points.dimension)
        return tc_fail(context, TC_BAD_INPUT,
                       "the points have %zu coordinates in one cloud and %zu in the other",
                       from->points.dimension, to->points.dimension);
    job self = {.from = from, .to = to, .panels = tc_span_count(TC_PANEL, from->points.count)};
    self.tasks = tc_span_count(TASK_PANELS, self.panels);
    self.results = tc_allocate(self.tasks, sizeof *self.results, context);
    if (!self.results)
        return TC_NO_MEMORY;
    tc_status status =
        tc_parallel_for(self.tasks, search_panels, &self, "Hausdorff distance", context);
    *result = self.results[0];
    for (size_t task = 1; task < self.tasks; task++)
        keep_farther(result, self.results[task]);
    free(self.results);
    return status;
}
