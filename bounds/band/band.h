/* Lower confidence limits on a distribution function, at many thresholds at once.
 *
 * If k of n independent draws of X lie below t, the limit on P(X < t) is the binomial one for k of
 * n, at an error rate so chosen that all thresholds hold together. docs/audit.md has the proof. */
#ifndef TC_BOUNDS_BAND_BAND_H
#define TC_BOUNDS_BAND_BAND_H

#include <stdint.h>

#include "bounds/band/crossing.h"
#include "core/numbers/flint.h"

#define TC_EVERY_THRESHOLD SIZE_MAX

/* A band whose bytes are all zero can be cleared. */
typedef struct {
    fmpq_t local_error;   /* of each limit on its own */
    bool everywhere;      /* it holds at every real threshold, even one chosen from the draws */
    tc_boundary boundary; /* has no steps if the error was simply shared out */
} tc_band;

/* For 1 <= trials <= TC_MAX_CONFIDENCE_TRIALS, and so many thresholds fixed in advance. With chance
 * at least 1 - error no limit is wrong. The local error is at least error / thresholds. */
tc_status tc_band_init(tc_band *band, size_t trials, size_t thresholds, const fmpq_t error,
                       tc_context *context);
void tc_band_clear(tc_band *band);

tc_status tc_band_lower(double *limit, const tc_band *band, size_t below, tc_context *context);

#endif
