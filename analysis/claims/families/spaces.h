/* Every small metric space with integer distances. On these, doubles are exact. */
#ifndef TC_ANALYSIS_CLAIMS_FAMILIES_SPACES_H
#define TC_ANALYSIS_CLAIMS_FAMILIES_SPACES_H

#include "analysis/claims/claim.h"
#include "core/diagram.h"
#include "core/metric/space.h"

enum { TC_FEW_POINTS = 8, TC_FEW_SUBSETS = 1 << TC_FEW_POINTS };

typedef unsigned tc_point_set; /* bit i is point i */

typedef struct {
    int count, diameter;
    int distance[TC_FEW_POINTS][TC_FEW_POINTS];
    bool on_line; /* then point i lies at distance[0][i] */
} tc_small_space;

/* Clouds of integers from 0 to `span` that start at 0, the smallest first; then metric spaces, one
 * of each isometry class. */
typedef struct {
    int cloud_points, span;
    int metric_points, greatest_distance;
    int graph_points; /* up to so many points when every distance is 1 or 2 */
} tc_space_family;

typedef tc_status tc_space_test(tc_inquiry *inquiry, const tc_small_space *space, void *data);

/* Takes the usual family or the thorough one, and adds it to the scope. The witness calls the
 * space X. */
tc_status tc_each_space(tc_inquiry *inquiry, const tc_space_family families[2], tc_space_test *test,
                        void *data);

/* For the inner loop over pairs of spaces: leaves the scope alone. */
tc_status tc_each_other_space(tc_inquiry *inquiry, const tc_space_family families[2],
                              const char *name, tc_space_test *test, void *data);

tc_small_space tc_cloud_on_line(const int *places, int count);

static inline tc_point_set tc_all_points(const tc_small_space *space)
{
    return (1u << space->count) - 1;
}

static inline bool tc_has_point(tc_point_set set, int point)
{
    return set >> point & 1;
}

static inline int tc_set_size(tc_point_set set)
{
    return __builtin_popcount(set);
}

/* Whether the points' numbers are consecutive. */
static inline bool tc_is_one_run(tc_point_set set)
{
    return ((set + (set & -set)) & set) == 0;
}

/* "{0, 2}" on a line, and otherwise "{a, c}". */
tc_words tc_set_words(const tc_small_space *space, tc_point_set set);

/* ---- From the definitions. No set is empty. ---- */

int tc_distance_to_set(const tc_small_space *space, int point, tc_point_set set);
int tc_set_margin(const tc_small_space *space, tc_point_set first, tc_point_set second);

/* The greatest distance from a point of `from` to `to`. */
int tc_set_excess(const tc_small_space *space, tc_point_set from, tc_point_set to);
int tc_set_hausdorff(const tc_small_space *space, tc_point_set first, tc_point_set second);

/* ---- Through the library's own functions, so that the claims test those too. ---- */

/* `space` points into the view, which therefore must not move, and needs no clearing. */
typedef struct {
    tc_space space;
    double values[TC_FEW_POINTS * (TC_FEW_POINTS - 1) / 2];
} tc_space_view;

void tc_view_points(tc_space_view *view, const tc_small_space *space, tc_point_set set);

/* The longest edge of the minimum spanning tree, or 0 for one point. */
tc_status tc_longest_link(int *length, const tc_small_space *space, tc_point_set set,
                          tc_context *context);

/* Replaces the diagram by the Rips barcode up to dimension `top_dim`. */
tc_status tc_small_barcode(tc_diagram *diagram, const tc_small_space *space, tc_point_set set,
                           int top_dim, uint32_t modulus, tc_context *context);

#endif
