#include "analysis/plan/confirm.h"

#include <math.h>
#include <sys/param.h>

#include "bounds/confidence.h"

enum {
    /* By default, a size that only just met the risk would fail so often in a confirmation. */
    USUAL_FAILURES = 50,
    LEAST_USUAL_TRIALS = 1000,
    FIRST_BATCH = 2,
    RESOLUTION = 64, /* the search ends within 1 / RESOLUTION of m */
    FIRST_STEP = 16  /* after a failed confirmation, it steps up by 1 / FIRST_STEP of m */
};

tc_status tc_settle_trials(tc_plan_standard *standard, tc_context *context)
{
    fmpq_t first_error;
    fmpq_init(first_error);
    fmpq_div_2exp(first_error, standard->error, 1);
    ulong least = 0;
    tc_status status = tc_confidence_trials(&least, 0, standard->risk, first_error, context);
    fmpq_clear(first_error);
    TC_TRY(status);
    if (standard->trials == 0) {
        double usual = round(USUAL_FAILURES / tc_rational_nearest(standard->risk));
        standard->trials = (ulong)MIN(MAX(usual, LEAST_USUAL_TRIALS), TC_MAX_CONFIDENCE_TRIALS);
        standard->trials = MAX(standard->trials, least);
    }
    if (standard->trials < least)
        return tc_fail(context, TC_BAD_INPUT,
                       "%lu trials are too few to confirm this confidence, even if none fails; it "
                       "takes at least %lu",
                       standard->trials, least);
    return TC_OK;
}

typedef struct {
    tc_failure_counter *count_failures;
    void *data;
    const fmpq *risk;
    fmpq_t error;   /* this attempt's share */
    ulong trials;   /* of its confirmation, and the most for one size in its search */
    double aim;     /* the failures in so many trials that the search accepts */
    uint64_t first; /* trials from this number on have not been seen */
} attempt;

/* The aim is below what confirms by 1.5 standard deviations, so that most confirmations pass. */
static tc_status begin(attempt *self, tc_context *context)
{
    fmpq_div_2exp(self->error, self->error, 1);
    ulong least;
    TC_TRY(tc_confidence_trials(&least, 0, self->risk, self->error, context));
    self->trials = MAX(self->trials, least);
    ulong allowed = 0, refused = self->trials;
    while (refused - allowed > 1) {
        ulong middle = allowed + (refused - allowed) / 2;
        if (tc_confidence_confirms(middle, self->trials, self->risk, self->error))
            allowed = middle;
        else
            refused = middle;
    }
    double spread = sqrt((double)allowed * (1 - (double)allowed / (double)self->trials));
    self->aim = fmax((double)allowed - 1.5 * spread, 0) + 0.5;
    return TC_OK;
}

/* Batches double, and stop as soon as the failures are clearly more or fewer than the aim. */
static tc_status probe(bool *passes, const attempt *self, size_t m, tc_context *context)
{
    ulong done = 0, failures = 0;
    for (bool decided = false; !decided;) {
        ulong count = MIN(MAX(done, FIRST_BATCH), self->trials - done), found;
        TC_TRY(self->count_failures(&found, m, self->first + done, count, self->data, context));
        done += count;
        failures += found;
        double expected = self->aim * (double)done / (double)self->trials;
        double excess = (double)failures - expected, doubt = 2 * sqrt(expected);
        *passes = excess < 0;
        decided = done == self->trials || excess < -doubt || excess > doubt + 1 ||
                  (double)failures > self->aim;
    }
    return TC_OK;
}

/* Steps up from a size that is too small, by growing steps, and then bisects. */
static tc_status search(size_t *chosen, const attempt *self, size_t small, size_t large,
                        tc_context *context)
{
    for (size_t step = MAX(small / FIRST_STEP, 1); large - small > MAX(large / RESOLUTION, 1);) {
        size_t m = small + MIN(step, (large - small) / 2);
        bool passes;
        TC_TRY(probe(&passes, self, m, context));
        *(passes ? &large : &small) = m;
        step = MIN(2 * step, large);
    }
    *chosen = large;
    return TC_OK;
}

static tc_status try_sizes(tc_confirmed_size *result, attempt *self, tc_context *context)
{
    for (size_t m = 0;;) {
        TC_TRY(begin(self, context));
        TC_TRY(search(&m, self, m, result->m, context));
        if (m == result->m)
            return TC_OK;
        ulong failures;
        TC_TRY(self->count_failures(&failures, m, self->first + self->trials, self->trials,
                                    self->data, context));
        self->first += 2 * self->trials;
        result->attempts++;
        if (tc_confidence_confirms(failures, self->trials, self->risk, self->error)) {
            *result = (tc_confirmed_size){m, result->attempts, self->trials, failures, NAN};
            return tc_confidence_upper(&result->risk_upper, failures, self->trials, self->error,
                                       context);
        }
    }
}

tc_status tc_confirm_size(tc_confirmed_size *result, const tc_plan_standard *standard, size_t safe,
                          tc_failure_counter *count_failures, void *data, tc_context *context)
{
    *result = (tc_confirmed_size){.m = safe, .risk_upper = NAN};
    attempt self = {count_failures, data, standard->risk, .trials = standard->trials};
    fmpq_init(self.error);
    fmpq_set(self.error, standard->error);
    tc_status status = try_sizes(result, &self, context);
    fmpq_clear(self.error);
    return status;
}
