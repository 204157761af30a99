/* Boruvka's algorithm on a k-d tree: in each round, every component takes its best edge out. */
#ifndef TC_PERSISTENCE_SPANNING_BORUVKA_H
#define TC_PERSISTENCE_SPANNING_BORUVKA_H

#include "core/metric/kdtree.h"

/* Writes count - 1 edges, sorted. */
tc_status tc_boruvka(tc_edge *edges, const tc_kd_tree *tree, tc_context *context);

/* The share of the points that a search for nearest neighbours tries, from a sample. It is small
 * when the cloud has a low dimension of its own, whatever the number of coordinates. */
tc_status tc_share_searched(double *share, const tc_kd_tree *tree, tc_context *context);

#endif
