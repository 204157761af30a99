/* A size m that is chosen on one set of trials and confirmed on fresh ones.
 *
 * Attempt j = 1, 2, ... tests one size on trials that nothing has seen, with a Clopper-Pearson
 * limit that errs with probability error / 2^j. However the sizes were chosen, the chance that any
 * attempt confirms a size whose trials fail with probability above `risk` is then less than
 * `error`. So the search is free to guess, and nothing needs the failures to fall as m grows. */
#ifndef TC_ANALYSIS_PLAN_CONFIRM_H
#define TC_ANALYSIS_PLAN_CONFIRM_H

#include <stdint.h>

#include "core/numbers/rational.h"

/* `risk` and `error` are borrowed, and strictly between 0 and 1. */
typedef struct {
    const fmpq *risk, *error;
    ulong trials; /* of a confirmation; 0 for the default */
} tc_plan_standard;

/* Fills in the default number of trials, or refuses too few. */
tc_status tc_settle_trials(tc_plan_standard *standard, tc_context *context);

/* Counts the failures among `count` trials of size m, numbered from `first`. Trials of different
 * numbers are independent. */
typedef tc_status tc_failure_counter(ulong *failures, size_t m, uint64_t first, ulong count,
                                     void *data, tc_context *context);

typedef struct {
    size_t m;
    int attempts;           /* confirmations that were run, those that failed included */
    ulong trials, failures; /* of the one that confirmed m; both 0 if m is the safe size */
    double risk_upper;      /* its limit on the probability of failure; NaN likewise */
} tc_confirmed_size;

/* `safe` is a size that is known to meet the risk, and is the answer if no less is confirmed. */
tc_status tc_confirm_size(tc_confirmed_size *result, const tc_plan_standard *standard, size_t safe,
                          tc_failure_counter *count_failures, void *data, tc_context *context);

#endif
