/* The distances within a batch, and their minimum spanning tree. */
#ifndef TC_TRAINER_LOSSES_BATCH_TREE_H
#define TC_TRAINER_LOSSES_BATCH_TREE_H

#include "core/metric/space.h"
#include "trainer/losses/rows.h"
#include "trainer/network/engine.h"

/* The squared distance between points i and j is squares[i * stride + j]. */
typedef struct {
    double *squares;
    size_t stride;
} tc_batch_distances;

/* TC_LIMIT if a tree cannot have so many points. `what` names them: "batch". */
tc_status tc_check_tree_points(size_t count, const char *what, tc_context *context);

/* The doubles that the distances of so many points take. */
size_t tc_batch_distance_room(size_t count);

/* From differences of coordinates, so nothing cancels. */
tc_batch_distances tc_measure_batch(double *room, tc_rows points, const tc_engine *engine);

/* All count - 1 edges, those of length zero too; of equal edges the lowest pair of indices comes
 * first. False if too few distances are finite. */
bool tc_batch_tree(tc_edge *tree, tc_batch_distances distances, size_t count, tc_isa isa);

/* Adds `slope` times the gradient of the distance between the edge's ends, which is `length`. Where
 * they coincide, that gradient is taken to be zero. */
void tc_add_length_gradient(float *gradient, tc_rows points, tc_edge edge, double length,
                            double slope);

/* Rows and columns are filled in whole tiles, so both are rounded up. */
enum { TC_DISTANCE_TILE = 16 };
typedef void tc_distance_kernel(tc_batch_distances distances, tc_rows points,
                                const tc_engine *engine);
TC_DECLARE_KERNEL(tc_distance_kernel, tc_fill_batch_distances);

#endif
