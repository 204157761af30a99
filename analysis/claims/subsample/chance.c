#include "analysis/claims/subsample/chance.h"

#include "analysis/subsample/tally.h"
#include "bounds/confidence.h"

/* Of one end of an interval. */
static const fmpq error = {1, 10000000000};

tc_status tc_sampled_chance(tc_bracket *chance, tc_inquiry *inquiry, size_t events, size_t trials)
{
    inquiry->false_alarm += 2 * fmpq_get_d(&error);
    TC_TRY(tc_confidence_lower(&chance->lower, events, trials, &error, inquiry->context));
    return tc_confidence_upper(&chance->upper, events, trials, &error, inquiry->context);
}

tc_status tc_sampled_mean(tc_bracket *mean, tc_inquiry *inquiry, double *values, size_t count,
                          double reach)
{
    inquiry->false_alarm += 2 * fmpq_get_d(&error);
    tc_tally tally = {.reach = reach};
    tc_status status = tc_tally_add(&tally, values, count, inquiry->context);
    if (status == TC_OK)
        *mean = tc_tally_mean_interval(&tally, 2 * fmpq_get_d(&error));
    tc_tally_clear(&tally);
    return status;
}
