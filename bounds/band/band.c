#include "bounds/band/band.h"

#include <math.h>

#include "bounds/confidence.h"
#include "core/numbers/rational.h"
#include "core/runtime/memory.h"

enum { MOST_TRIALS = 1000000, MOST_ATTEMPTS = 8 };

/* Below this error, rounding in the crossing chance would take all that the boundary gains. */
#define LEAST_ERROR 1e-9

/* Ranks share a step when they lie within a small part of a standard deviation. That leaves a few
 * thousand steps at most, and every rank its own up to 700 trials. */
static size_t next_rank(size_t rank, size_t trials)
{
    double k = (double)rank, n = (double)trials;
    return rank + (size_t)fmax(1, fmax(0.15, sqrt(n) / 640) * sqrt(k * (n - k) / n));
}

/* Each step is as high as the limit for the last rank that it covers. Estimates will do, since the
 * crossing chance is the certificate. */
static void shape(tc_boundary *boundary, double local_error)
{
    size_t trials = boundary->trials;
    double height = 0;
    for (size_t j = 0, rank = 1; j < boundary->count; j++) {
        size_t next = next_rank(rank, trials);
        height = fmin(1, fmax(height, tc_confidence_estimate(next - 1, trials, local_error)));
        boundary->steps[j] = (tc_step){rank, height};
        rank = next;
    }
}

/* The greatest local error, to about 2%, whose boundary is proved to be crossed with chance at most
 * `error`; 0 if there is none from `least` on. The chance grows nearly as its 0.88th power. */
static tc_status calibrate(double *best, tc_boundary *boundary, double least, double error,
                           tc_context *context)
{
    double local = fmax(least, error / 40), shaped = 0;
    *best = 0;
    for (int i = 0; i < MOST_ATTEMPTS && local != shaped; i++) {
        double chance;
        shape(boundary, shaped = local);
        TC_TRY(TC_SELECT_KERNEL(tc_crossing_chance, context->isa)(&chance, boundary, error / 100,
                                                                  context));
        if (chance <= error)
            *best = fmax(*best, local);
        if (chance <= error && chance >= 0.98 * error)
            break;
        local *= pow(0.99 * error / chance, 1 / 0.88);
        local = fmin(fmax(local, least), TC_GREATEST_ESTIMATED_ERROR);
    }
    if (*best > 0 && *best != shaped)
        shape(boundary, *best);
    return TC_OK;
}

tc_status tc_band_init(tc_band *band, size_t trials, size_t thresholds, const fmpq_t error,
                       tc_context *context)
{
    /* The draws tell apart no more than `trials` thresholds. */
    size_t shares = FLINT_MIN(trials, thresholds);
    *band = (tc_band){.everywhere = shares == trials, .boundary.trials = trials};
    fmpq_init(band->local_error);
    fmpq_set_ui(band->local_error, 1, shares);
    fmpq_mul(band->local_error, band->local_error, error);

    double whole = tc_rational_below(error);
    double least = 1.01 * whole / (double)shares, local;
    if (shares == 1 || trials > MOST_TRIALS || whole < LEAST_ERROR ||
        least > TC_GREATEST_ESTIMATED_ERROR)
        return TC_OK;

    tc_boundary *boundary = &band->boundary;
    for (size_t rank = 1; rank <= trials; rank = next_rank(rank, trials))
        boundary->count++;
    boundary->steps = tc_allocate(boundary->count, sizeof *boundary->steps, context);
    if (!boundary->steps)
        return TC_NO_MEMORY;
    TC_TRY(calibrate(&local, boundary, least, whole, context));
    if (local > 0) {
        tc_rational_set_double(band->local_error, local);
        band->everywhere = true;
    } else {
        boundary->count = 0;
    }
    return TC_OK;
}

void tc_band_clear(tc_band *band)
{
    fmpq_clear(band->local_error);
    free(band->boundary.steps);
    *band = (tc_band){0};
}

tc_status tc_band_lower(double *limit, const tc_band *band, size_t below, tc_context *context)
{
    const tc_boundary *boundary = &band->boundary;
    if (boundary->count == 0 || below == 0)
        return tc_confidence_lower(limit, below, boundary->trials, band->local_error, context);
    size_t step = 0;
    for (size_t end = boundary->count; end - step > 1;) {
        size_t middle = (step + end) / 2;
        *(boundary->steps[middle].rank <= below ? &step : &end) = middle;
    }
    *limit = fmin(boundary->steps[step].height,
                  tc_confidence_estimate(below, boundary->trials, fmpq_get_d(band->local_error)));
    return TC_OK;
}
