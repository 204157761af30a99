/* Files of distances that are not tables. */
#ifndef TC_CORE_INPUT_MATRIX_H
#define TC_CORE_INPUT_MATRIX_H

#include "core/input/input.h"

/* The kinds that arrive as one run of numbers: both triangles, binary and DIPHA. */
tc_status tc_read_matrix(tc_space *space, const char *path, tc_input_kind kind,
                         tc_context *context);

#endif
