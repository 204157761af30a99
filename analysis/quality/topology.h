/* Distances between the diagrams in dimension 0 of data and an embedding, on subsamples of the same
 * rows of both. Each subsample is scaled to a diameter of 1. */
#ifndef TC_ANALYSIS_QUALITY_TOPOLOGY_H
#define TC_ANALYSIS_QUALITY_TOPOLOGY_H

#include "core/diagram.h"
#include "core/metric/space.h"

enum { TC_TOPOLOGY_W1, TC_TOPOLOGY_W2, TC_TOPOLOGY_BOTTLENECK, TC_TOPOLOGY_DISTANCES };

/* As in Table A.1 of Topological Autoencoders. */
enum { TC_TOPOLOGY_SIZE = 500, TC_TOPOLOGY_TRIALS = 10 };

typedef struct {
    size_t size; /* a smaller space is taken whole */
    size_t trials;
    uint64_t seed;
    /* Unless NULL, two empty diagrams that get the first subsample's finite bars, the data's first.
     * The caller clears them, even after a failure. */
    tc_diagram *first_diagrams;
} tc_topology_options;

typedef struct {
    size_t size; /* as taken */
    double means[TC_TOPOLOGY_DISTANCES];
    double deviations[TC_TOPOLOGY_DISTANCES]; /* divided by trials - 1; NaN for one trial */
} tc_topology_gap;

/* Refuses different counts, and a subsample that tc_densities_init would. */
tc_status tc_compare_topology(tc_topology_gap *gap, const tc_space *data, const tc_space *embedding,
                              tc_topology_options options, tc_context *context);

#endif
