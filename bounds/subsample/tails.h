/* Certified bounds on the law of d_H, and through it on that of d_B, for the distances as computed
 * in doubles. docs/subsample.md has the proofs. */
#ifndef TC_BOUNDS_SUBSAMPLE_TAILS_H
#define TC_BOUNDS_SUBSAMPLE_TAILS_H

#include "bounds/subsample/census.h"
#include "bounds/subsample/miss.h"
#include "bounds/subsample/stability.h"

/* The bounds of one space, for the sizes of a list, one size at a time. Starts as {0}. */
typedef struct {
    const tc_levels *levels;
    const tc_stability *stability;
    const size_t *sizes;
    size_t size_count;
    tc_net net; /* with centres, only their balls are counted */
    tc_census census;
    size_t m; /* the size at hand */
    tc_bracket
        *tails; /* by level: on P(some centre is farther than its radius from the subsample) */
} tc_tail_bounds;

/* The centres that suit a space: 0, for all points, unless it is a large cloud of low dimension. */
size_t tc_usual_net_size(const tc_space *space, const tc_stability *stability);

/* Borrows all that it is given. A net needs a cloud with a metric. Clear it after a failure too. */
tc_status tc_tail_bounds_init(tc_tail_bounds *bounds, const tc_space *space,
                              const tc_levels *levels, const tc_stability *stability,
                              const size_t *sizes, size_t size_count, size_t net_size,
                              tc_context *context);
void tc_tail_bounds_clear(tc_tail_bounds *bounds);

/* Turns to sizes[index], about which the functions below then speak. Rising order is quickest. */
tc_status tc_tail_bounds_select(tc_tail_bounds *bounds, size_t index, tc_context *context);

/* On P(d_H > t) for t >= 0, and on the expectation of d_H. */
tc_bracket tc_hausdorff_tail(const tc_tail_bounds *bounds, double t);
tc_bracket tc_hausdorff_mean(const tc_tail_bounds *bounds);

/* Upper bounds, in every dimension; NaN without a metric. */
double tc_bottleneck_tail(const tc_tail_bounds *bounds, double epsilon);
double tc_bottleneck_mean(const tc_tail_bounds *bounds);

/* The bounds on E d_H in Appendices A.3 and A.4 of "Topological Autoencoders". The integrals take
 * F_D from the distinct pairs, each rounded up to its level. They are proved only for independent
 * points, so they are not certified. NaN with a net, and the integrals also where m = n. */
typedef struct {
    double diameter, eq29, eq30;
} tc_paper_bounds;

tc_paper_bounds tc_paper_bounds_of(const tc_tail_bounds *bounds);

#endif
