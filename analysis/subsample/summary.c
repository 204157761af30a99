#include "analysis/subsample/summary.h"

#include "core/runtime/memory.h"

typedef struct {
    tc_summary *summary;
    const tc_summary_options *options;
    double *values;
    size_t capacity;
} collector;

static tc_status collect(const tc_trial *trials, size_t count, void *data, tc_context *context)
{
    collector *self = data;
    TC_TRY(tc_reserve(&self->values, &self->capacity, count, sizeof *self->values, context));
    for (int which = 0; which < TC_SUBSAMPLE_DISTANCES; which++) {
        for (size_t k = 0; k < count; k++)
            self->values[k] = which == TC_HAUSDORFF ? trials[k].hausdorff : trials[k].bottleneck;
        for (size_t t = 0; t < self->options->threshold_count; t++) {
            uint64_t beyond = 0;
            for (size_t k = 0; k < count; k++)
                beyond += self->values[k] > self->options->thresholds[t];
            self->summary->beyond[which][t] += beyond;
        }
        TC_TRY(tc_tally_add(&self->summary->tallies[which], self->values, count, context));
    }
    return TC_OK;
}

/* No finite bar is longer than the diameter, so the diagonal is within half of it. */
tc_status tc_summarise(tc_summary *summary, tc_trials *trials, tc_trial_range range,
                       double diameter, const tc_summary_options *options, tc_context *context)
{
    *summary = (tc_summary){.tallies = {{diameter, .keeps_classes = options->quantiles},
                                        {diameter / 2, .keeps_classes = options->quantiles}}};
    for (int which = 0; which < TC_SUBSAMPLE_DISTANCES; which++) {
        summary->beyond[which] = tc_allocate(options->threshold_count, sizeof(uint64_t), context);
        if (!summary->beyond[which])
            return TC_NO_MEMORY;
    }
    collector self = {.summary = summary, .options = options};
    tc_status status = tc_trials_run(trials, range, collect, &self, context);
    free(self.values);
    return status;
}

void tc_summary_clear(tc_summary *summary)
{
    for (int which = 0; which < TC_SUBSAMPLE_DISTANCES; which++) {
        tc_tally_clear(&summary->tallies[which]);
        free(summary->beyond[which]);
    }
    *summary = (tc_summary){0};
}
