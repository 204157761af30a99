/* What the trials of one size come to. */
#ifndef TC_ANALYSIS_SUBSAMPLE_SUMMARY_H
#define TC_ANALYSIS_SUBSAMPLE_SUMMARY_H

#include "analysis/subsample/tally.h"
#include "analysis/subsample/trials.h"

enum { TC_HAUSDORFF, TC_BOTTLENECK, TC_SUBSAMPLE_DISTANCES };

typedef struct {
    bool quantiles;
    const double *thresholds;
    size_t threshold_count;
} tc_summary_options;

/* Each array is indexed by distance. */
typedef struct {
    tc_tally tallies[TC_SUBSAMPLE_DISTANCES];
    uint64_t *beyond[TC_SUBSAMPLE_DISTANCES]; /* by threshold: the trials that exceed it */
} tc_summary;

/* The trials find both distances, in a space of that diameter or less. Clear the summary after a
 * failure too. */
tc_status tc_summarise(tc_summary *summary, tc_trials *trials, tc_trial_range range,
                       double diameter, const tc_summary_options *options, tc_context *context);
void tc_summary_clear(tc_summary *summary);

#endif
