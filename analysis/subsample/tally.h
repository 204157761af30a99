/* The distribution of one distance over many trials, in bounded memory. */
#ifndef TC_ANALYSIS_SUBSAMPLE_TALLY_H
#define TC_ANALYSIS_SUBSAMPLE_TALLY_H

#include <stdint.h>

#include "bounds/subsample/miss.h"
#include "core/numbers/flint.h"
#include "core/runtime/context.h"

/* Up to this many distinct values, each has a class of its own, and quantiles are exact. Past it,
 * values that agree in all but their last bits share a class. */
enum { TC_TALLY_CLASSES = 1 << 16 };

typedef struct {
    double least, greatest;
    uint64_t count;
} tc_tally_class;

/* Starts as {.reach = ...}, and with `keeps_classes` if quantiles are wanted. */
typedef struct {
    double reach; /* no finite value is greater, and none is negative */
    bool keeps_classes;
    int dropped_bits;
    uint64_t count, infinite;
    double origin; /* the first finite value */
    double sum,
        spill;      /* of the finite values, in units of a power of two; their sum is the total */
    double squares; /* of their differences from the origin, in those units */
    tc_tally_class *classes; /* rising, and disjoint */
    size_t class_count, class_capacity;
} tc_tally;

void tc_tally_clear(tc_tally *tally);

/* May reorder the values. */
tc_status tc_tally_add(tc_tally *tally, double *values, size_t count, tc_context *context);

/* The rest need at least one value. `error` is the chance that an interval misses. */

double tc_tally_mean(const tc_tally *tally);

/* NaN with one value, or an infinite one. */
double tc_tally_standard_error(const tc_tally *tally);

/* Maurer and Pontil's empirical Bernstein interval, for a distance that is never infinite. */
tc_bracket tc_tally_mean_interval(const tc_tally *tally, double error);

/* Encloses the least value with at least a share `level`, from 0 to 1, of the values at or below
 * it. Both ends are values, and they are equal until classes are shared. */
tc_bracket tc_tally_quantile(const tc_tally *tally, const fmpq_t level);

/* Between two order statistics. Where the trials are too few for one, that end is 0 or infinite. */
tc_bracket tc_tally_quantile_interval(const tc_tally *tally, const fmpq_t level,
                                      const fmpq_t error);

#endif
