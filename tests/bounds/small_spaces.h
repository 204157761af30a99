/* Small spaces with ties and duplicates, and their subsets measured from the definitions. */
#ifndef TC_TESTS_BOUNDS_SMALL_SPACES_H
#define TC_TESTS_BOUNDS_SMALL_SPACES_H

#include "core/metric/distances.h"
#include "tests/core/clouds.h"

/* A cloud of any metric and scale, or a matrix: mostly no metric, and at times with infinities. */
tc_space test_small_space(tc_random *random, size_t count);

double test_hausdorff(const tc_distances *distances, const uint32_t *subset, size_t m);

/* The members of a set of bits. Returns how many. */
size_t test_members(uint32_t *subset, unsigned set);

#endif
