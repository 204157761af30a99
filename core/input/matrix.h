/* Distance matrices. */
#ifndef TC_CORE_INPUT_MATRIX_H
#define TC_CORE_INPUT_MATRIX_H

#include "core/input/input.h"

/* The kinds that arrive as one run of numbers: both triangles, binary and DIPHA. */
tc_status tc_read_matrix(tc_space *space, const char *path, tc_input_kind kind,
                         tc_context *context);

/* Whether two copies of a distance differ by no more than rounding. */
bool tc_distances_agree(double a, double b);

/* Takes the lower triangle of a square matrix, after checking that it holds distances. A failure
 * that concerns one entry leaves its index in *culprit, and does not say where that is. */
tc_status tc_space_from_square(tc_space *space, size_t *culprit, const double *square, size_t count,
                               tc_context *context);

#endif
