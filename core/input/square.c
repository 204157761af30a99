#include "core/input/square.h"

#include <math.h>

#include "core/runtime/memory.h"
#include "core/runtime/parallel.h"

/* A few roundings in single precision. */
#define ROUNDING 1e-6

tc_status tc_check_distance(double value, tc_context *context)
{
    if (isnan(value))
        return tc_fail(context, TC_BAD_INPUT, "NaN is a missing value");
    return value >= 0 ? TC_OK
                      : tc_fail(context, TC_BAD_INPUT, "the distance %g is negative", value);
}

/* Two values that were close can still print one unit apart, in the last of their decimals. */
static bool differ_in_last_figure(double a, double b)
{
    const double least_figures = 1000, slack = 1e-6;
    double difference = fabs(a - b), unit = pow(10, round(log10(difference))), figures = a / unit;
    return unit < 1 && figures >= least_figures && fabs(difference / unit - 1) < slack &&
           fabs(figures - round(figures)) < slack;
}

bool tc_distances_agree(double a, double b)
{
    return a == b ||
           (isfinite(a - b) && (fabs(a - b) <= ROUNDING * fabs(a) || differ_in_last_figure(a, b)));
}

static tc_status check_row(size_t *culprit, const double *square, size_t count, size_t i,
                           tc_context *context)
{
    const double *row = square + i * count;
    double largest = 0;
    for (size_t j = 0; j < count; j++) {
        *culprit = i * count + j;
        if (j == i)
            continue;
        if (!(row[j] >= 0))
            return tc_check_distance(row[j], context);
        if (j < i && row[j] != square[j * count + i] &&
            !tc_distances_agree(row[j], square[j * count + i]))
            return tc_fail(context, TC_BAD_INPUT,
                           "the matrix is not symmetric: %.9g here, and %.9g across the diagonal",
                           row[j], square[j * count + i]);
        if (isfinite(row[j]) && row[j] > largest)
            largest = row[j];
    }
    *culprit = i * count + i;
    if (fabs(row[i]) <= ROUNDING * largest)
        return TC_OK;
    return tc_fail(context, TC_BAD_INPUT, "the diagonal of a distance matrix is 0, not %g", row[i]);
}

enum { BAND_ROWS = 64 };

typedef struct {
    const double *square;
    size_t count;
    double *lower;
} folding;

static tc_status fold_band(size_t band, void *data, tc_context *worker)
{
    const folding *work = data;
    for (size_t i = band * BAND_ROWS, culprit; i < work->count && i / BAND_ROWS == band; i++) {
        TC_TRY(check_row(&culprit, work->square, work->count, i, worker));
        for (size_t j = 0; j < i; j++)
            work->lower[tc_lower_index(i, j)] =
                work->square[i * work->count + j] + 0.0; /* not -0 */
    }
    return TC_OK;
}

tc_status tc_space_from_square(tc_space *space, size_t *culprit, const double *square, size_t count,
                               tc_context *context)
{
    folding work = {square, count, tc_allocate(tc_lower_index(count, 0), sizeof(double), context)};
    if (!work.lower)
        return TC_NO_MEMORY;
    tc_status status =
        tc_parallel_for((count + BAND_ROWS - 1) / BAND_ROWS, fold_band, &work, NULL, context);
    if (status == TC_OK) {
        *space = (tc_space){.kind = TC_SPACE_MATRIX, .count = count, .lower = work.lower};
        return TC_OK;
    }
    free(work.lower);
    /* The threads found that there is a fault; this finds where the first is. */
    for (size_t i = 0; i < count && status == TC_BAD_INPUT; i++)
        TC_TRY(check_row(culprit, square, count, i, context));
    return status;
}
