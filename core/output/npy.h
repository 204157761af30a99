/* NumPy's .npy format, version 1.0. */
#ifndef TC_CORE_OUTPUT_NPY_H
#define TC_CORE_OUTPUT_NPY_H

#include <stdint.h>

#include "core/array.h"
#include "core/output/file.h"

/* As float64, with two axes. */
tc_status tc_write_npy(tc_file *file, const tc_array *array, tc_context *context);

/* The same, as float32. */
tc_status tc_write_npy_floats(tc_file *file, const tc_array *array, tc_context *context);

/* As int64, with one axis. */
tc_status tc_write_npy_integers(tc_file *file, const uint32_t *values, size_t count,
                                tc_context *context);

#endif
