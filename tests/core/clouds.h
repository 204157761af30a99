/* Random clouds that are awkward for distances and trees. */
#ifndef TC_TESTS_CORE_CLOUDS_H
#define TC_TESTS_CORE_CLOUDS_H

#include "core/metric/edges.h"
#include "tests/harness.h"

/* Of any metric, scale and shape: scattered, on a lattice with repeats, clustered or nearly on a
 * line. No point is zero. */
tc_space test_cloud(tc_random *random, size_t count, size_t dimension);

/* The test's context, with a random instruction set and number of threads. */
tc_context *test_varied_context(tc_random *random);

/* The same space as a TC_SPACE_MATRIX, from one block of all distances. */
tc_space test_matrix_of(const tc_space *space, tc_context *context);

/* Every finite edge up to the threshold, from tc_distance, sorted by qsort. */
tc_edge_list test_all_edges(const tc_space *space, double threshold);

bool test_same_edges(const tc_edge *edges, size_t count, const tc_edge_list *expected);

#endif
