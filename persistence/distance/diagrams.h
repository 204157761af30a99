/* Exact bottleneck and Wasserstein distances between persistence diagrams. */
#ifndef TC_PERSISTENCE_DISTANCE_DIAGRAMS_H
#define TC_PERSISTENCE_DISTANCE_DIAGRAMS_H

#include <stdint.h>

#include "core/diagram.h"

#define TC_MAX_ORDER 1e6

enum { TC_MAX_MATCHED_BARS = 100000000 };

/* The norm in the plane. */
typedef enum { TC_GROUND_INFINITY, TC_GROUND_1, TC_GROUND_2 } tc_ground;

typedef struct {
    double order; /* from 1 to TC_MAX_ORDER, or INFINITY for the bottleneck distance */
    tc_ground ground;
} tc_diagram_metric;

/* Between the bars of dimension `dim`. Unless `matching` is NULL, an optimal one is appended to it,
 * with every bar that is off the diagonal.
 *
 * A bar with an infinite end matches only bars that are infinite in the same way, and one left over
 * makes the distance infinite. The bottleneck distance is exactly the least, over all matchings, of
 * the greatest distance as computed in doubles. docs/distances.md bounds Wasserstein's rounding. */
tc_status tc_diagram_distance(double *distance, tc_matching *matching, const tc_diagram *first,
                              const tc_diagram *second, int dim, tc_diagram_metric metric,
                              tc_context *context);

#endif
