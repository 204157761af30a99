#include "trainer/data/augment.h"

#include <stdlib.h>
#include <string.h>

static inline void reverse_pixels(char *to, const char *from, size_t count, size_t bytes)
{
    for (size_t x = 0; x < count; x++)
        memcpy(to + x * bytes, from + (count - 1 - x) * bytes, bytes);
}

/* Sizes that the compiler knows become plain moves. */
static void reverse(char *to, const char *from, size_t count, size_t bytes)
{
    if (bytes == 1)
        reverse_pixels(to, from, count, 1);
    else if (bytes == 3)
        reverse_pixels(to, from, count, 3);
    else if (bytes == sizeof(float))
        reverse_pixels(to, from, count, sizeof(float));
    else if (bytes == 3 * sizeof(float))
        reverse_pixels(to, from, count, 3 * sizeof(float));
    else
        reverse_pixels(to, from, count, bytes);
}

static size_t positive_part(ptrdiff_t shift)
{
    return shift > 0 ? (size_t)shift : 0;
}

void tc_crop_image(void *cropped, const void *image, const tc_samples *samples, tc_crop crop)
{
    size_t pixel = samples->extent.channels * tc_storage_bytes(samples->storage);
    size_t line = samples->extent.width * pixel;
    size_t rows = samples->extent.height - (size_t)labs(crop.down);
    size_t columns = samples->extent.width - (size_t)labs(crop.right);
    const char *from =
        (const char *)image + positive_part(crop.down) * line + positive_part(crop.right) * pixel;
    char *to = (char *)cropped + positive_part(-crop.down) * line +
               positive_part(crop.flip ? crop.right : -crop.right) * pixel;
    memset(cropped, 0, tc_sample_bytes(samples));
    for (size_t y = 0; y < rows; y++) {
        if (crop.flip)
            reverse(to + y * line, from + y * line, columns, pixel);
        else
            memcpy(to + y * line, from + y * line, columns * pixel);
    }
}
