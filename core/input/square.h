/* What passes for a distance, and for a square matrix of them, in any kind of file. */
#ifndef TC_CORE_INPUT_SQUARE_H
#define TC_CORE_INPUT_SQUARE_H

#include "core/metric/space.h"

/* A failure does not say where the value is. */
tc_status tc_check_distance(double value, tc_context *context);

/* Whether two copies of a distance differ by no more than rounding. */
bool tc_distances_agree(double a, double b);

/* Takes the lower triangle of a square matrix, after checking that it holds distances. A failure
 * that concerns one entry leaves its index in *culprit, and does not say where that is. */
tc_status tc_space_from_square(tc_space *space, size_t *culprit, const double *square, size_t count,
                               tc_context *context);

#endif
