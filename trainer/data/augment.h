/* Random crops and flips, on an image as it is stored. */
#ifndef TC_TRAINER_DATA_AUGMENT_H
#define TC_TRAINER_DATA_AUGMENT_H

#include "trainer/data/samples.h"

/* Pixel (y, x) of the crop is pixel (y + down, x + right) of the image, or zero outside it. The
 * crop is then flipped. */
typedef struct {
    ptrdiff_t down, right;
    bool flip;
} tc_crop;

/* The image is one of the samples, and neither shift is as long as its side. */
void tc_crop_image(void *cropped, const void *image, const tc_samples *samples, tc_crop crop);

#endif
