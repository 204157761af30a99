/* The chance that sorted uniform variables U(1) <= ... <= U(n) cross a boundary from above. */
#ifndef TC_BOUNDS_BAND_CROSSING_H
#define TC_BOUNDS_BAND_CROSSING_H

#include <stddef.h>

#include "core/runtime/context.h"

/* Crossed when U(rank) < height. */
typedef struct {
    size_t rank;
    double height;
} tc_step;

/* Ranks rise strictly from 1 to at most `trials`, and heights rise weakly within [0, 1]. */
typedef struct {
    size_t trials, count;
    tc_step *steps;
} tc_boundary;

/* A certified upper bound on the chance of crossing some step. It exceeds that chance by about
 * `slack`, and by 10^-9 or less for rounding. Every instruction set gives the same double. */
typedef tc_status tc_crossing_kernel(double *chance, const tc_boundary *boundary, double slack,
                                     tc_context *context);
TC_DECLARE_KERNEL(tc_crossing_kernel, tc_crossing_chance);

#endif
