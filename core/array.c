#include "core/array.h"

#include "core/runtime/memory.h"

tc_status tc_array_init(tc_array *array, size_t rows, size_t columns, tc_context *context)
{
    size_t count;
    *array = (tc_array){0};
    if (__builtin_mul_overflow(rows, columns, &count))
        return tc_fail(context, TC_LIMIT, "an array of %zu by %zu is too large", rows, columns);
    double *values = tc_allocate(count, sizeof *values, context);
    if (!values)
        return TC_NO_MEMORY;
    *array = (tc_array){rows, columns, values};
    return TC_OK;
}

void tc_array_clear(tc_array *array)
{
    free(array->values);
    *array = (tc_array){0};
}
