#include "analysis/plan/plan.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/plan/estimate.h"
#include "bounds/subsample/union.h"
#include "core/metric/bulk/bulk.h"
#include "core/runtime/memory.h"

enum {
    RADII_A_PASS = 32,
    /* A search and its confirmation take about as long as so many confirmations. */
    CONFIRMATIONS_A_PLAN = 3
};

typedef struct {
    double radius; /* d_H up to this keeps the target within epsilon */
    tc_plan *plan;
} claim;

typedef struct {
    const tc_space *space;
    const tc_plan_options *options;
    claim *claims; /* by rising radius; none is negative */
    size_t claim_count;
    tc_bulk bulk;
    uint32_t *counts, *sizes;
} certifier;

static int compare_radii(const void *first, const void *second)
{
    const claim *a = first, *b = second;
    return (a->radius > b->radius) - (a->radius < b->radius);
}

static tc_status list_claims(certifier *self, tc_plan *plans, size_t count, tc_context *context)
{
    bool by_stability = self->options->target == TC_PLAN_BOTTLENECK;
    tc_stability stability;
    if (by_stability)
        TC_TRY(tc_check_stability(&stability, self->space, context));
    if (by_stability && !stability.is_metric)
        tc_note(context, "only the whole space is certified: %s", stability.reason);
    for (tc_plan *plan = plans; plan < plans + count; plan++) {
        plan->certified = self->space->count;
        double radius = !by_stability         ? plan->epsilon
                        : stability.is_metric ? tc_stable_radius(&stability, plan->epsilon)
                                              : -1;
        if (radius >= 0)
            self->claims[self->claim_count++] = (claim){radius, plan};
    }
    qsort(self->claims, self->claim_count, sizeof *self->claims, compare_radii);
    return TC_OK;
}

static tc_status certify_pass(const certifier *self, tc_span span, tc_context *context)
{
    const claim *claims = self->claims + span.first;
    size_t points = self->space->count;
    double radii[RADII_A_PASS];
    for (size_t k = 0; k < span.count; k++)
        radii[k] = claims[k].radius;
    TC_TRY(tc_count_within(self->counts, &self->bulk, radii, span.count, context));
    for (size_t k = 0; k < span.count; k++) {
        for (size_t i = 0; i < points; i++)
            self->sizes[i] = self->counts[i * span.count + k];
        tc_plan *plan = claims[k].plan;
        TC_TRY(tc_least_certified_size(&plan->certified, self->sizes, points, plan->standard.risk,
                                       context));
    }
    return TC_OK;
}

static tc_status certify(certifier *self, tc_plan *plans, size_t count, tc_context *context)
{
    const tc_space *space = self->space;
    self->claims = tc_allocate(count, sizeof *self->claims, context);
    self->sizes = tc_allocate(space->count, sizeof *self->sizes, context);
    self->counts = tc_allocate(space->count * tc_nth_span(0, RADII_A_PASS, count).count,
                               sizeof *self->counts, context);
    if (!self->claims || !self->sizes || !self->counts)
        return TC_NO_MEMORY;
    TC_TRY(list_claims(self, plans, count, context));
    size_t passes = tc_span_count(RADII_A_PASS, self->claim_count);
    size_t diagrams = self->options->target == TC_PLAN_BOTTLENECK;
    TC_TRY(tc_estimate_passes(space, self->claims[0].radius, passes + diagrams, context));
    if (passes > 0)
        TC_TRY(tc_bulk_init(&self->bulk, space, context));
    for (size_t pass = 0; pass < passes; pass++)
        TC_TRY(certify_pass(self, tc_nth_span(pass, RADII_A_PASS, self->claim_count), context));
    return TC_OK;
}

typedef struct {
    const tc_plan_options *options;
    tc_levels levels;
    tc_trials *trials;
    tc_pace pace;
    double epsilon;
    ulong failures;
} simulator;

static tc_status tally(const tc_trial *trials, size_t count, void *data, tc_context *context)
{
    (void)context;
    simulator *self = data;
    bool bottleneck = self->options->target == TC_PLAN_BOTTLENECK;
    for (size_t k = 0; k < count; k++)
        self->failures += (bottleneck ? trials[k].bottleneck : trials[k].hausdorff) > self->epsilon;
    return TC_OK;
}

static tc_status count_failures(ulong *failures, size_t m, uint64_t first, ulong count, void *data,
                                tc_context *context)
{
    simulator *self = data;
    self->failures = 0;
    double start = tc_seconds();
    tc_trial_range range = {.m = m, .seed = self->options->seed, .first = first, .count = count};
    TC_TRY(tc_trials_run(self->trials, range, tally, self, context));
    tc_estimate_trials(&self->pace, m, (double)count, tc_seconds() - start, context);
    *failures = self->failures;
    return TC_OK;
}

static tc_status prepare(simulator *self, const tc_space *space, tc_context *context)
{
    bool bottleneck = self->options->target == TC_PLAN_BOTTLENECK;
    tc_trial_options wanted = {
        .hausdorff = !bottleneck, .bottleneck = bottleneck, .dim = self->options->dim};
    if (!bottleneck && space->kind == TC_SPACE_POINTS && tc_levels_have_table(space)) {
        tc_stability stability;
        TC_TRY(tc_check_stability(&stability, space, context));
        TC_TRY(tc_levels_init(&self->levels, space, stability.reach, context));
        wanted.levels = &self->levels;
    }
    return tc_trials_new(&self->trials, space, &wanted, context);
}

static tc_status simulate(tc_plan *plans, size_t count, const tc_space *space,
                          const tc_plan_options *options, tc_context *context)
{
    simulator self = {.options = options};
    tc_status status = prepare(&self, space, context);
    for (tc_plan *plan = plans; plan < plans + count && status == TC_OK; plan++) {
        self.epsilon = plan->epsilon;
        self.pace.expected_trials = CONFIRMATIONS_A_PLAN * (double)plan->standard.trials;
        status = tc_confirm_size(&plan->sampled, &plan->standard, plan->certified, count_failures,
                                 &self, context);
    }
    tc_trials_free(self.trials);
    tc_levels_clear(&self.levels);
    return status;
}

tc_status tc_make_plans(tc_plan *plans, size_t count, const tc_space *space,
                        const tc_plan_options *options, tc_context *context)
{
    certifier self = {.space = space, .options = options};
    tc_status status = certify(&self, plans, count, context);
    tc_bulk_clear(&self.bulk);
    free(self.claims);
    free(self.counts);
    free(self.sizes);
    return status == TC_OK ? simulate(plans, count, space, options, context) : status;
}
