/* Whether d_B <= 2 d_H holds between a space and its subsets, and with what slack for rounding. */
#ifndef TC_BOUNDS_SUBSAMPLE_STABILITY_H
#define TC_BOUNDS_SUBSAMPLE_STABILITY_H

#include "core/metric/space.h"

/* Checking a matrix takes cubic time, so a larger one is not taken for a metric. */
enum { TC_MAX_CHECKED_POINTS = 10000 };

typedef struct {
    double reach; /* no finite distance is greater */
    bool is_finite;
    bool is_metric;
    double slack;     /* if it is, d_B <= 2 d_H + slack, for the distances as computed */
    char reason[200]; /* if it is not, why: "the cosine distance is not a metric" */
} tc_stability;

/* A matrix counts as a metric if it misses the triangle inequality by no more than printing six
 * figures can; the slack covers what it misses by. */
tc_status tc_check_stability(tc_stability *stability, const tc_space *space, tc_context *context);

/* For a metric: a radius t such that d_H <= t implies d_B <= epsilon. It is (epsilon - slack) / 2,
 * rounded down. Where that is negative, only m = n is certain. */
double tc_stable_radius(const tc_stability *stability, double epsilon);

/* For a metric: 2 d_H + slack, rounded up. */
double tc_stable_bottleneck(const tc_stability *stability, double hausdorff);

#endif
