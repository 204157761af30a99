/* The minimum spanning forest of a space: the edges at which the bars of dimension 0 die. */
#ifndef TC_PERSISTENCE_SPANNING_TREE_H
#define TC_PERSISTENCE_SPANNING_TREE_H

#include "core/metric/edges.h"

/* Fills an empty list with the edges that Kruskal's algorithm takes in the order of
 * tc_edge_precedes, in that order. Edges of length zero count, and infinite ones do not. Memory is
 * linear in the input. For a threshold, keep the edges up to it. */
tc_status tc_spanning_tree(tc_edge_list *tree, const tc_space *space, tc_context *context);

#endif
