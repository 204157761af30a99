#include "analysis/subsample/tally.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <string.h>

#include "bounds/confidence.h"
#include "core/runtime/memory.h"

void tc_tally_clear(tc_tally *tally)
{
    free(tally->classes);
    *tally = (tc_tally){0};
}

/* In these units no sum overflows. */
static double unit_of(const tc_tally *tally)
{
    return isinf(tally->reach) ? 1 : ldexp(1, ilogb(fmax(tally->reach, 0x1p-1000)));
}

static void add_moments(tc_tally *tally, const double *values, size_t count)
{
    double scale = 1 / unit_of(tally);
    for (size_t k = 0; k < count; k++, tally->count++) {
        if (isinf(values[k])) {
            tally->infinite++;
            continue;
        }
        double value = values[k] * scale, sum = tally->sum + value, added = sum - tally->sum;
        tally->origin = tally->count == tally->infinite ? value : tally->origin;
        tally->spill += (tally->sum - (sum - added)) + (value - added);
        tally->sum = sum;
        tally->squares += (value - tally->origin) * (value - tally->origin);
    }
}

static uint64_t key_of(const tc_tally *tally, double value)
{
    uint64_t bits;
    memcpy(&bits, &(double){fabs(value)}, sizeof bits);
    return bits >> tally->dropped_bits;
}

/* The classes are in order of their keys. Joins those with one key. */
static void join_classes(tc_tally *tally)
{
    tc_tally_class *kept = tally->classes, *end = kept + tally->class_count;
    for (const tc_tally_class *next = kept + 1; next < end; next++)
        if (key_of(tally, next->least) == key_of(tally, kept->least))
            *kept =
                (tc_tally_class){fmin(kept->least, next->least),
                                 fmax(kept->greatest, next->greatest), kept->count + next->count};
        else
            *++kept = *next;
    tally->class_count = (size_t)(kept - tally->classes) + 1;
}

tc_status tc_tally_add(tc_tally *tally, double *values, size_t count, tc_context *context)
{
    add_moments(tally, values, count);
    if (!tally->keeps_classes || count == 0)
        return TC_OK;
    size_t old = tally->class_count;
    TC_TRY(tc_reserve(&tally->classes, &tally->class_capacity, old + count, sizeof *tally->classes,
                      context));
    gsl_sort(values, 1, count);
    tally->class_count += count;
    for (tc_tally_class *classes = tally->classes; count > 0;) {
        double value = values[count - 1];
        if (old > 0 && classes[old - 1].least > value) {
            classes[old + count - 1] = classes[old - 1];
            old--;
        } else {
            classes[old + --count] = (tc_tally_class){value, value, 1};
        }
    }
    for (join_classes(tally); tally->class_count > TC_TALLY_CLASSES; join_classes(tally))
        tally->dropped_bits++;
    return TC_OK;
}

/* The remainder of the division corrects it, so that equal values have themselves for their mean.
 */
static double scaled_mean(const tc_tally *tally)
{
    double count = (double)tally->count, mean = tally->sum / count;
    return mean + (fma(-mean, count, tally->sum) + tally->spill) / count;
}

double tc_tally_mean(const tc_tally *tally)
{
    return tally->infinite ? INFINITY : scaled_mean(tally) * unit_of(tally);
}

double tc_tally_standard_error(const tc_tally *tally)
{
    if (tally->infinite || tally->count < 2)
        return NAN;
    double count = (double)tally->count, shift = scaled_mean(tally) - tally->origin;
    return sqrt(fmax(tally->squares / count - shift * shift, 0) / (count - 1)) * unit_of(tally);
}

tc_bracket tc_tally_mean_interval(const tc_tally *tally, double error)
{
    double mean = tc_tally_mean(tally), logarithm = log(4 / error);
    double width = tally->count < 2
                       ? INFINITY
                       : tc_tally_standard_error(tally) * sqrt(2 * logarithm) +
                             tally->reach / (double)(tally->count - 1) * logarithm * 7 / 3;
    return (tc_bracket){fmax(mean - width, 0), fmin(mean + width, tally->reach)};
}

/* The class of the rank-th least value, counting from 1. */
static const tc_tally_class *class_at(const tc_tally *tally, uint64_t rank)
{
    const tc_tally_class *class = tally->classes;
    for (; rank > class->count; class ++)
        rank -= class->count;
    return class;
}

tc_bracket tc_tally_quantile(const tc_tally *tally, const fmpq_t level)
{
    fmpz_t rank;
    fmpz_init(rank);
    fmpz_mul_ui(rank, fmpq_numref(level), tally->count);
    fmpz_cdiv_q(rank, rank, fmpq_denref(level));
    const tc_tally_class *class = class_at(tally, fmpz_get_ui(rank));
    fmpz_clear(rank);
    return (tc_bracket){class->least, class->greatest};
}

/* The greatest r for which, with an event of probability `share`, fewer than r events in all the
 * trials have probability at most `error`. The r-th value from that end is then a limit. */
static uint64_t safe_rank(uint64_t trials, const fmpq_t share, const fmpq_t error)
{
    if (fmpq_is_zero(share) || fmpq_is_one(share))
        return fmpq_is_one(share) ? trials : 0;
    uint64_t safe = 0;
    for (uint64_t unsafe = trials + 1; unsafe - safe > 1;) {
        uint64_t middle = safe + (unsafe - safe) / 2;
        *(tc_confidence_confirms(middle - 1, trials, share, error) ? &safe : &unsafe) = middle;
    }
    return safe;
}

tc_bracket tc_tally_quantile_interval(const tc_tally *tally, const fmpq_t level, const fmpq_t error)
{
    fmpq_t half, rest;
    fmpq_init(half);
    fmpq_init(rest);
    fmpq_div_2exp(half, error, 1);
    fmpq_one(rest);
    fmpq_sub(rest, rest, level);
    uint64_t below = safe_rank(tally->count, level, half);
    uint64_t above = safe_rank(tally->count, rest, half);
    fmpq_clear(half);
    fmpq_clear(rest);
    return (tc_bracket){below ? class_at(tally, below)->least : 0,
                        above ? class_at(tally, tally->count + 1 - above)->greatest : INFINITY};
}
