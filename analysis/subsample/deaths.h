/* d_B in dimension 0, from the spanning trees of a space and of a subset. */
#ifndef TC_ANALYSIS_SUBSAMPLE_DEATHS_H
#define TC_ANALYSIS_SUBSAMPLE_DEATHS_H

#include "bounds/subsample/levels.h"
#include "core/metric/edges.h"

/* One thread's room. Starts as {0}. */
typedef struct {
    tc_edge_list tree;
    double *square;
    size_t square_capacity;
} tc_deaths_room;

void tc_deaths_room_clear(tc_deaths_room *room);

/* `whole` is the sorted spanning forest of n points, of which `part` is a subspace. */
tc_status tc_bottleneck_of_part(double *distance, const tc_edge_list *whole, size_t n,
                                const tc_space *part, tc_deaths_room *room, tc_context *context);

/* Whether the next is the quicker way, for subsets of m points. */
bool tc_table_suits_bottleneck(const tc_levels *levels, size_t m);

/* The same value, measuring only the few pairs that it depends on. */
tc_status tc_bottleneck_by_table(double *distance, const tc_edge_list *whole,
                                 const tc_levels *levels, const uint32_t *subset, size_t m,
                                 tc_deaths_room *room, tc_context *context);

#endif
