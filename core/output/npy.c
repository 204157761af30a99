#include "core/output/npy.h"

#include <stdio.h>

enum { HEADER_BYTES = 128, PREFIX_BYTES = 10, BLOCK = 4096 };

static tc_status write_header(tc_file *file, const char *type, const char *shape,
                              tc_context *context)
{
    char header[HEADER_BYTES] = "\x93NUMPY\x01", *text = header + PREFIX_BYTES;
    header[PREFIX_BYTES - 2] = HEADER_BYTES - PREFIX_BYTES;
    int length = snprintf(text, HEADER_BYTES - PREFIX_BYTES,
                          "{'descr': '%c%s', 'fortran_order': False, 'shape': (%s), }",
                          __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<', type, shape);
    memset(text + length, ' ', (size_t)(HEADER_BYTES - PREFIX_BYTES - length));
    header[HEADER_BYTES - 1] = '\n';
    return tc_file_write(file, header, sizeof header, context);
}

tc_status tc_write_npy(tc_file *file, const tc_array *array, tc_context *context)
{
    char shape[48];
    snprintf(shape, sizeof shape, "%zu, %zu", array->rows, array->columns);
    TC_TRY(write_header(file, "f8", shape, context));
    return tc_file_write(file, array->values, array->rows * array->columns * sizeof(double),
                         context);
}

tc_status tc_write_npy_floats(tc_file *file, const tc_array *array, tc_context *context)
{
    char shape[48];
    snprintf(shape, sizeof shape, "%zu, %zu", array->rows, array->columns);
    TC_TRY(write_header(file, "f4", shape, context));
    for (size_t done = 0, count = array->rows * array->columns; done < count;) {
        float block[2 * BLOCK];
        size_t filled = 0;
        while (filled < TC_COUNT(block) && done < count)
            block[filled++] = (float)array->values[done++];
        TC_TRY(tc_file_write(file, block, filled * sizeof *block, context));
    }
    return TC_OK;
}

tc_status tc_write_npy_integers(tc_file *file, const uint32_t *values, size_t count,
                                tc_context *context)
{
    char shape[24];
    snprintf(shape, sizeof shape, "%zu,", count);
    TC_TRY(write_header(file, "i8", shape, context));
    for (size_t done = 0; done < count;) {
        int64_t block[BLOCK];
        size_t filled = 0;
        while (filled < BLOCK && done < count)
            block[filled++] = values[done++];
        TC_TRY(tc_file_write(file, block, filled * sizeof *block, context));
    }
    return TC_OK;
}
