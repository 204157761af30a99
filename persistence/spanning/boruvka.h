/* Boruvka's algorithm on a k-d tree: in each round, every component takes its best edge out. */
#ifndef TC_PERSISTENCE_SPANNING_BORUVKA_H
#define TC_PERSISTENCE_SPANNING_BORUVKA_H

#include "core/metric/kdtree.h"

/* Writes count - 1 edges, sorted. */
tc_status tc_boruvka(tc_edge *edges, const tc_kd_tree *tree, tc_context *context);

/* Leaves the tree as {0} where going through all pairs would be quicker than searching it. */
tc_status tc_kd_tree_if_useful(tc_kd_tree *tree, const tc_space *space, tc_context *context);

#endif
