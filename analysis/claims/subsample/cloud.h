/* One space with the library's trials and certified bounds, for the claims about subsamples. */
#ifndef TC_ANALYSIS_CLAIMS_SUBSAMPLE_CLOUD_H
#define TC_ANALYSIS_CLAIMS_SUBSAMPLE_CLOUD_H

#include "analysis/claims/claim.h"
#include "analysis/subsample/trials.h"
#include "bounds/subsample/tails.h"

typedef struct tc_tested_cloud tc_tested_cloud;

typedef struct {
    const size_t *sizes; /* the values of m */
    size_t size_count;
    int dim;
    bool certifies; /* whether the test reads `bounds` */
    /* Called for each size in turn. */
    tc_status (*test)(tc_inquiry *inquiry, const tc_tested_cloud *cloud);
    const void *data;
} tc_cloud_test;

struct tc_tested_cloud {
    const tc_space *space;
    const tc_cloud_test *test;
    size_t m;
    tc_stability stability;
    tc_levels levels;
    tc_tail_bounds bounds;
    tc_trials *trials; /* these leave d_B <= 2 d_H for the claims to check */
};

tc_status tc_test_cloud(tc_inquiry *inquiry, const tc_space *space, const tc_cloud_test *test);

/* Runs the range, and keeps every trial. */
tc_status tc_collect_trials(tc_trial *trials, const tc_tested_cloud *cloud, tc_trial_range range,
                            tc_context *context);

/* As tc_require_that, for left <= right in doubles. */
tc_status tc_require_real(tc_inquiry *inquiry, const char *left_name, double left,
                          const char *right_name, double right);

#endif
