#include "tests/bounds/small_spaces.h"

#include <math.h>

#include "core/runtime/memory.h"

tc_space test_small_space(tc_random *random, size_t count)
{
    if (tc_random_below(random, 4))
        return test_cloud(random, count, 1 + tc_random_below(random, 3));
    size_t pairs = tc_lower_index(count, 0);
    tc_space space = {TC_SPACE_MATRIX, count,
                      .lower = tc_allocate(pairs, sizeof(double), test_context())};
    REQUIRE(space.lower != NULL);
    uint64_t kind = tc_random_below(random, 4);
    for (size_t i = 1; i < count; i++)
        for (size_t j = 0; j < i; j++) {
            double whole = (double)tc_random_below(random, 4);
            space.lower[tc_lower_index(i, j)] = kind == 0     ? whole
                                                : kind == 1   ? (whole + 3) / 10
                                                : kind == 2   ? (whole == 3 ? INFINITY : whole)
                                                : (i - j) % 2 ? INFINITY
                                                              : whole + 3;
        }
    test_describe("a matrix of %zu points, of kind %d", count, (int)kind);
    return space;
}

double test_hausdorff(const tc_distances *distances, const uint32_t *subset, size_t m)
{
    double greatest = 0;
    for (size_t i = 0; i < distances->count; i++) {
        double least = INFINITY;
        for (size_t k = 0; k < m; k++)
            least = fmin(least, tc_distance(distances, i, subset[k]));
        greatest = fmax(greatest, least);
    }
    return greatest;
}

size_t test_members(uint32_t *subset, unsigned set)
{
    size_t count = 0;
    for (; set; set &= set - 1)
        subset[count++] = (uint32_t)__builtin_ctz(set);
    return count;
}
