#include "trainer/data/shape.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_AXES = 3, MOST_COLOURS = 4, UNMARKED = -1 };

static bool same_extent(tc_extent a, tc_extent b)
{
    return a.height == b.height && a.width == b.width && a.channels == b.channels;
}

static tc_arrangement image_of(const size_t *sizes, bool channels_first)
{
    return (tc_arrangement){channels_first ? (tc_extent){sizes[1], sizes[2], sizes[0]}
                                           : (tc_extent){sizes[0], sizes[1], sizes[2]},
                            true, channels_first};
}

/* False if the sizes leave it open. */
static bool interpret(tc_arrangement *found, const size_t *sizes, size_t axes, int channel_axis,
                      tc_extent wanted)
{
    if (axes <= 1) {
        *found = (tc_arrangement){.extent = {1, 1, axes ? sizes[0] : 1}};
    } else if (axes == 2) {
        *found = (tc_arrangement){{sizes[0], sizes[1], 1}, true, false};
    } else if (axes == MOST_AXES) {
        bool first = channel_axis == 0, last = channel_axis == 2;
        if (!first && !last) {
            first = same_extent(image_of(sizes, true).extent, wanted);
            last = same_extent(image_of(sizes, false).extent, wanted);
        }
        if (first == last) {
            first = sizes[0] <= MOST_COLOURS;
            last = sizes[2] <= MOST_COLOURS;
        }
        *found = image_of(sizes, first);
        return first != last;
    }
    return axes <= MOST_AXES;
}

static size_t product(const size_t *sizes, size_t axes)
{
    size_t count = 1;
    for (size_t axis = 0; axis < axes; axis++)
        count *= sizes[axis];
    return count;
}

static bool parse_shape(size_t *sizes, size_t *axes, int *channel_axis, const char *at)
{
    for (*axes = 0; *axes < MOST_AXES && '0' <= *at && *at <= '9'; at += 1 + (at[1] == ' ')) {
        char *end;
        size_t size = strtoull(at, &end, 10);
        if (size == 0 || size > TC_MAX_INPUT_COLUMNS)
            return false;
        bool marked = *end == 'c' && *channel_axis == UNMARKED;
        if (marked)
            *channel_axis = (int)*axes;
        sizes[(*axes)++] = size;
        at = end + marked;
        if (!*at)
            return *channel_axis == UNMARKED || (*axes == MOST_AXES && *channel_axis != 1);
        if (!strchr("xX,", *at))
            return false;
    }
    return false;
}

/* Axes of size 1 change no order. */
static bool same_sizes(const size_t *sizes, size_t axes, tc_file_shape shape)
{
    for (size_t i = 0, j = 0;; i++, j++) {
        while (i < axes && sizes[i] == 1)
            i++;
        while (j < shape.axes && shape.sizes[j] == 1)
            j++;
        if (i == axes || j == shape.axes || sizes[i] != shape.sizes[j])
            return i == axes && j == shape.axes;
    }
}

static tc_status which_are_channels(const char *subject, const size_t *sizes, tc_context *context)
{
    return tc_fail(context, TC_BAD_INPUT,
                   "%s channels may come first or last; say which, with --shape %zucx%zux%zu or "
                   "--shape %zux%zux%zuc",
                   subject, sizes[0], sizes[1], sizes[2], sizes[0], sizes[1], sizes[2]);
}

/* `own` says whether the arrangement already holds what the file's own axes mean. */
static tc_status apply_stated(tc_arrangement *found, bool own, tc_file_shape shape,
                              const tc_samples_format *format, tc_context *context)
{
    size_t sizes[MOST_AXES] = {0}, axes, count = product(shape.sizes, shape.axes);
    int channel_axis = UNMARKED;
    if (!parse_shape(sizes, &axes, &channel_axis, format->shape))
        return tc_fail(context, TC_BAD_INPUT,
                       "--shape is written as 28x28, 32x32x3, 3x32x32 or 8x8x8c, not '%.40s'",
                       format->shape);
    if (product(sizes, axes) != count)
        return tc_fail(context, TC_BAD_INPUT, "has %zu values a sample, but --shape %.40s has %zu",
                       count, format->shape, product(sizes, axes));
    tc_arrangement stated;
    if (!interpret(&stated, sizes, axes, channel_axis, format->extent))
        return which_are_channels("the", sizes, context);
    if (axes == 1 || same_sizes(&count, 1, shape) || same_sizes(sizes, axes, shape))
        *found = stated;
    else if (!own || !same_extent(found->extent, stated.extent))
        return tc_fail(context, TC_BAD_INPUT, "has axes of other sizes than --shape %.40s",
                       format->shape);
    return TC_OK;
}

static tc_status check_extent(tc_arrangement *found, const tc_samples_format *format,
                              tc_context *context)
{
    tc_extent has = found->extent, wanted = format->extent;
    size_t count = tc_extent_floats(has), needed = tc_extent_floats(wanted);
    if (needed == 0 || same_extent(has, wanted) || (format->flatten && count == needed))
        return TC_OK;
    if (count == needed && !found->images && wanted.channels == 1) {
        *found = (tc_arrangement){wanted, true, false};
        return TC_OK;
    }
    if (count != needed && (!found->images || needed == wanted.channels))
        return tc_fail(context, TC_BAD_INPUT,
                       "has %zu values a sample, but the training data have %zu", count, needed);
    return tc_fail(context, TC_BAD_INPUT,
                   "has samples of %zux%zux%zuc, but the training data have %zux%zux%zuc%s",
                   has.height, has.width, has.channels, wanted.height, wanted.width,
                   wanted.channels,
                   count == needed ? "; give the order of the values with --shape" : "");
}

/* Flattening reorders images with several channels, and leaves a table as it is. */
static tc_status check_colours(const tc_arrangement *found, const tc_samples_format *format,
                               tc_context *context)
{
    if (!format->flatten || !format->colours || format->colours == tc_arranged_colours(found) ||
        format->shape)
        return TC_OK;
    if (format->colours > 1)
        return tc_fail(context, TC_BAD_INPUT,
                       "the training data are images of %zu colours; give the order of these "
                       "values with --shape, as in 32x32x3 or 3x32x32",
                       format->colours);
    return tc_fail(context, TC_BAD_INPUT,
                   "has images of %zu colours, unlike the training data; --shape %zu reads them "
                   "in the file's order",
                   tc_arranged_colours(found), tc_extent_floats(found->extent));
}

tc_status tc_arrange_sample(tc_arrangement *arrangement, tc_file_shape shape,
                            const tc_samples_format *format, tc_context *context)
{
    bool own = interpret(arrangement, shape.sizes, shape.axes, shape.channels_first ? 0 : UNMARKED,
                         format->extent);
    if (format->shape)
        TC_TRY(apply_stated(arrangement, own, shape, format, context));
    else if (!own && shape.axes == MOST_AXES)
        return which_are_channels("its", shape.sizes, context);
    else if (!own)
        return tc_fail(context, TC_BAD_INPUT,
                       "has samples of %zu axes, which are no images; read each as a row with "
                       "--shape %zu",
                       shape.axes, product(shape.sizes, shape.axes));
    TC_TRY(check_extent(arrangement, format, context));
    return check_colours(arrangement, format, context);
}

size_t tc_arranged_place(const tc_arrangement *arrangement, size_t place, bool flatten)
{
    size_t channels = arrangement->extent.channels;
    size_t pixels = arrangement->extent.height * arrangement->extent.width;
    if (arrangement->channels_first == flatten)
        return place;
    return flatten ? place % channels * pixels + place / channels
                   : place % pixels * channels + place / pixels;
}
