/* Clopper–Pearson limits on a probability, from `events` in `trials` independent trials.
 *
 * `error` is the chance that a limit is wrong: one minus the confidence, strictly between 0 and 1.
 * Each limit is one-sided, so an interval gives half of its error to each end. */
#ifndef TC_BOUNDS_CONFIDENCE_H
#define TC_BOUNDS_CONFIDENCE_H

#include "core/numbers/flint.h"
#include "core/runtime/context.h"

enum { TC_MAX_CONFIDENCE_TRIALS = 2000000000 };

/* For events <= trials <= TC_MAX_CONFIDENCE_TRIALS. The limit is proved to lie on the safe side of
 * the exact one, and is within a few units in its last place. With no trials it is 0 or 1. */
tc_status tc_confidence_lower(double *limit, ulong events, ulong trials, const fmpq_t error,
                              tc_context *context);
tc_status tc_confidence_upper(double *limit, ulong events, ulong trials, const fmpq_t error,
                              tc_context *context);

#define TC_GREATEST_ESTIMATED_ERROR 0.25

/* The lower limit to about eight digits, or five at the most trials: quick, and not certified. For
 * at least one event, and an error from 10^-100 to TC_GREATEST_ESTIMATED_ERROR. */
double tc_confidence_estimate(ulong events, ulong trials, double error);

/* Whether the exact upper limit is at most `rate`, for 0 < rate < 1. Ties are decided exactly. */
bool tc_confidence_confirms(ulong events, ulong trials, const fmpq_t rate, const fmpq_t error);

/* The fewest trials in which `events` events confirm `rate`. With 0 events, no fewer trials can
 * confirm it at all. TC_LIMIT past TC_MAX_CONFIDENCE_TRIALS. */
tc_status tc_confidence_trials(ulong *trials, ulong events, const fmpq_t rate, const fmpq_t error,
                               tc_context *context);

#endif
