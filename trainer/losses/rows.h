/* What losses work on. */
#ifndef TC_TRAINER_LOSSES_ROWS_H
#define TC_TRAINER_LOSSES_ROWS_H

#include <stddef.h>

/* One after another. Nothing past the last is read. */
typedef struct {
    const float *values;
    size_t count, columns;
} tc_rows;

static inline const float *tc_nth_row(tc_rows rows, size_t index)
{
    return rows.values + index * rows.columns;
}

#endif
