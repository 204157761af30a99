#include "analysis/claims/subsample/cloud.h"

#include "core/numbers/format.h"

static tc_status test_sizes(tc_inquiry *inquiry, tc_tested_cloud *cloud)
{
    tc_context *context = inquiry->context;
    const tc_cloud_test *test = cloud->test;
    TC_TRY(tc_check_stability(&cloud->stability, cloud->space, context));
    TC_TRY(tc_levels_init(&cloud->levels, cloud->space, cloud->stability.reach, context));
    if (test->certifies)
        TC_TRY(tc_tail_bounds_init(&cloud->bounds, cloud->space, &cloud->levels, &cloud->stability,
                                   test->sizes, test->size_count, 0, context));
    tc_trial_options options = {true, true, test->dim, .levels = &cloud->levels};
    TC_TRY(tc_trials_new(&cloud->trials, cloud->space, &options, context));
    for (size_t i = 0; i < test->size_count; i++) {
        cloud->m = test->sizes[i];
        if (test->certifies)
            TC_TRY(tc_tail_bounds_select(&cloud->bounds, i, context));
        TC_TRY_AT(inquiry, test->test(inquiry, cloud), "m = %zu", cloud->m);
    }
    return TC_OK;
}

tc_status tc_test_cloud(tc_inquiry *inquiry, const tc_space *space, const tc_cloud_test *test)
{
    tc_tested_cloud cloud = {.space = space, .test = test};
    tc_status status = test_sizes(inquiry, &cloud);
    tc_trials_free(cloud.trials);
    tc_tail_bounds_clear(&cloud.bounds);
    tc_levels_clear(&cloud.levels);
    return status;
}

static tc_status keep(const tc_trial *trials, size_t count, void *data, tc_context *context)
{
    (void)context;
    tc_trial **next = data;
    memcpy(*next, trials, count * sizeof *trials);
    *next += count;
    return TC_OK;
}

tc_status tc_collect_trials(tc_trial *trials, const tc_tested_cloud *cloud, tc_trial_range range,
                            tc_context *context)
{
    return tc_trials_run(cloud->trials, range, keep, (void *)&trials, context);
}

tc_status tc_require_real(tc_inquiry *inquiry, const char *left_name, double left,
                          const char *right_name, double right)
{
    inquiry->cases++;
    if (left <= right)
        return TC_OK;
    tc_text values[2] = {0};
    tc_format_double(&values[0], left);
    tc_format_double(&values[1], right);
    tc_witness_values(inquiry, left_name, tc_text_string(&values[0]), 1, right_name,
                      tc_text_string(&values[1]));
    tc_text_clear(&values[0]);
    tc_text_clear(&values[1]);
    return TC_FALSE;
}
