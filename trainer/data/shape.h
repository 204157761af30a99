/* Which of a sample's axes are its rows, columns and channels. */
#ifndef TC_TRAINER_DATA_SHAPE_H
#define TC_TRAINER_DATA_SHAPE_H

#include "trainer/data/samples.h"

typedef struct {
    tc_extent extent;
    bool images, channels_first;
} tc_arrangement;

static inline size_t tc_arranged_colours(const tc_arrangement *arrangement)
{
    return arrangement->images ? arrangement->extent.channels : 1;
}

/* A sample as its file has it. The sizes multiply to at least 1. */
typedef struct {
    const size_t *sizes;
    size_t axes;
    bool channels_first; /* the file's format says so */
} tc_file_shape;

/* Refuses what can be read two ways, or does not fit the format's shape or extent. */
tc_status tc_arrange_sample(tc_arrangement *arrangement, tc_file_shape shape,
                            const tc_samples_format *format, tc_context *context);

/* Where a value of the file's sample goes, in an image with its channels last or a flat one. */
size_t tc_arranged_place(const tc_arrangement *arrangement, size_t place, bool flatten);

#endif
