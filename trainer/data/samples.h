/* Images or the rows of a table, unscaled, with their labels. docs/inputs.md has the formats. */
#ifndef TC_TRAINER_DATA_SAMPLES_H
#define TC_TRAINER_DATA_SAMPLES_H

#include <stdint.h>

#include "core/input/input.h"
#include "trainer/extent.h"

/* Values are kept in the narrowest of these that holds them all exactly, and become floats only
 * once they are scaled. So images take a byte a value, and a large offset costs no precision. */
typedef enum { TC_STORED_BYTES, TC_STORED_FLOATS, TC_STORED_DOUBLES } tc_storage;

static inline size_t tc_storage_bytes(tc_storage storage)
{
    return storage == TC_STORED_BYTES ? 1 : storage == TC_STORED_FLOATS ? 4 : 8;
}

static inline double tc_stored_value(const void *values, size_t index, tc_storage storage)
{
    if (storage == TC_STORED_BYTES)
        return ((const uint8_t *)values)[index];
    return storage == TC_STORED_FLOATS ? ((const float *)values)[index]
                                       : ((const double *)values)[index];
}

/* Starts as {0}. */
typedef struct {
    size_t count;
    tc_extent extent;
    bool images;    /* even if they were flattened */
    size_t colours; /* the channels of those images; 1 for a table */
    tc_storage storage;
    void *values;     /* read them through trainer/data/scaling.h */
    tc_labels labels; /* count is 0 if there are none */
    tc_names columns; /* of a table with a header */
} tc_samples;

void tc_samples_clear(tc_samples *samples);

static inline size_t tc_sample_bytes(const tc_samples *samples)
{
    return tc_extent_floats(samples->extent) * tc_storage_bytes(samples->storage);
}

/* {0} reads a file as it is. */
typedef struct {
    tc_table_options table; /* `names` is not used */
    const char *labels;     /* a file of labels, in place of any that the samples' file has */
    /* The option --shape: one sample's sizes in the file's order, as 28x28, 32x32x3 or 3x32x32,
     * with a c after the channels where that is not plain (8x8x8c); or NULL. */
    const char *shape;
    /* Each sample becomes one pixel, in PyTorch's order: channel, row, column. For autoencoders. */
    bool flatten;
    tc_header labels_header; /* of the file of labels, to which the label column then applies */
    /* What a trained model takes. If the extent is not {0}, other samples are refused. If both the
     * file and `columns` have names, columns are matched by them. */
    tc_extent extent;
    const tc_names *columns;
    size_t colours; /* unless 0, flattening other colours needs a `shape`, since it moves values */
} tc_samples_format;

/* Replaces the samples; they are left empty on failure. */
tc_status tc_read_samples(tc_samples *samples, const char *path, const tc_samples_format *format,
                          tc_context *context);

/* Renumbers the labels so that their classes are those named. Any other is refused. */
tc_status tc_match_classes(tc_labels *labels, char *const *names, size_t class_count,
                           tc_context *context);

/* Some of the samples, in an order. */
typedef struct {
    const tc_samples *samples; /* borrowed */
    size_t count;
    uint32_t *rows; /* NULL for the first `count` */
} tc_part;

static inline tc_part tc_all_samples(const tc_samples *samples)
{
    return (tc_part){samples, samples->count, NULL};
}

static inline size_t tc_part_row(const tc_part *part, size_t index)
{
    return part->rows ? part->rows[index] : index;
}

static inline const void *tc_part_sample(const tc_part *part, size_t index)
{
    return (const char *)part->samples->values +
           tc_part_row(part, index) * tc_sample_bytes(part->samples);
}

static inline uint32_t tc_part_class(const tc_part *part, size_t index)
{
    return part->samples->labels.classes[tc_part_row(part, index)];
}

#endif
