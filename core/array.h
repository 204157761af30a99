/* A matrix of doubles, row by row: a point cloud has one point a row. */
#ifndef TC_CORE_ARRAY_H
#define TC_CORE_ARRAY_H

#include <stddef.h>

#include "core/runtime/context.h"

/* Starts as {0}. */
typedef struct {
    size_t rows, columns;
    double *values;
} tc_array;

/* Filled with zeros. */
tc_status tc_array_init(tc_array *array, size_t rows, size_t columns, tc_context *context);
void tc_array_clear(tc_array *array);

static inline double *tc_array_row(const tc_array *array, size_t row)
{
    return array->values + row * array->columns;
}

#endif
