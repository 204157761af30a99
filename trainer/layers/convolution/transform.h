/* Winograd's transforms, between a square of pixels and its values at 6 by 6 points. */
#ifndef TC_TRAINER_LAYERS_CONVOLUTION_TRANSFORM_H
#define TC_TRAINER_LAYERS_CONVOLUTION_TRANSFORM_H

#include "core/runtime/context.h"

enum { TC_TILE_SIDE = 4, TC_TILE_SPAN = TC_TILE_SIDE + 2, TC_TILE_POINTS = 36 };

/* Pixel (i, j) starts at pixels[corner + i * row_step + j * pixel_step]. Its value at point p
 * starts at points[p * point_step], and takes whole vectors. */
typedef struct {
    float *pixels;
    ptrdiff_t corner, row_step, pixel_step;
    size_t channels;
    unsigned rows, columns; /* bit i is set if that one is in the image; the others are zeros */
    /* In an input gradient, the rows and columns that earlier tiles wrote, which are added to. */
    unsigned old_rows, old_columns;
    float *points;
    size_t point_step;
    float *bias; /* added to outputs; or, unless NULL, where output gradients are added up */
} tc_tile;

typedef void tc_tile_transform(const tc_tile *tile);

/* The tile of outputs is TC_TILE_SIDE pixels wide, that of inputs TC_TILE_SPAN, and that of weights
 * 3. Each transform of a gradient is the transpose of the one that goes the other way. */
typedef struct {
    tc_tile_transform *from_inputs, *from_weights, *to_outputs;
    tc_tile_transform *to_input_gradients, *to_weight_gradients, *from_output_gradients;
} tc_tile_transforms;

TC_DECLARE_KERNEL(const tc_tile_transforms, tc_winograd_transforms);

#endif
