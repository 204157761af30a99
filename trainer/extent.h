/* The size of one sample. Samples lie one after another, each row by row with its channels last.
 * A row of a table is one pixel, with a channel for each column. */
#ifndef TC_TRAINER_EXTENT_H
#define TC_TRAINER_EXTENT_H

#include <stddef.h>

typedef struct {
    size_t height, width, channels;
} tc_extent;

static inline size_t tc_extent_floats(tc_extent extent)
{
    return extent.height * extent.width * extent.channels;
}

#endif
