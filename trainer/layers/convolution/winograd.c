/* Winograd's F(4 x 4, 3 x 3). Tiles and weights are transformed to 36 points, where the convolution
 * is one matrix product a point. Going backward transposes each step, so both gradients share one
 * transform of the output gradients. Tiles go in blocks that stay in the second-level cache. */
#include <string.h>

#include "trainer/layers/convolution/method.h"
#include "trainer/layers/convolution/product.h"
#include "trainer/layers/convolution/transform.h"

enum { SIDE = TC_TILE_SIDE, SPAN = TC_TILE_SPAN, POINTS = TC_TILE_POINTS };

static size_t tiles_of(const tc_convolution *job)
{
    return howmany(job->output.height, SIDE) * howmany(job->output.width, SIDE);
}

/* A matrix at each point, with a row for each tile of a block. */
typedef struct {
    float *values;
    size_t pitch, point_step;
} matrices;

static size_t pitch_of(size_t channels, const tc_convolution *job)
{
    if (channels <= TC_LINE_FLOATS / 2 && job->isa != TC_ISA_BASELINE)
        return TC_LINE_FLOATS / 2;
    return channels < 8 * TC_LINE_FLOATS ? roundup(channels, TC_LINE_FLOATS)
                                         : tc_odd_lines(channels);
}

static const tc_tile_transforms *transforms_of(size_t channels, const tc_convolution *job)
{
    bool narrow = job->isa == TC_ISA_AVX512 && channels <= TC_LINE_FLOATS / 2;
    return TC_SELECT_KERNEL(tc_winograd_transforms, narrow ? TC_ISA_AVX2 : job->isa);
}

static size_t most_tiles(const tc_convolution *job, bool learns)
{
    size_t weights = job->input.channels * job->output.channels;
    return MIN(weights <= 2048 ? 24 : learns ? 192 : 96, job->count * tiles_of(job));
}

static size_t point_step_of(size_t channels, const tc_convolution *job, bool learns)
{
    return tc_odd_lines(most_tiles(job, learns) * pitch_of(channels, job));
}

/* Transformed weights are in panels, as the weights are, with rows of one kind of channel. */
static size_t weight_step(size_t rows, size_t columns)
{
    return tc_odd_lines(rows * roundup(columns, TC_LINE_FLOATS));
}

static tc_panel panel_at(size_t first, size_t rows, size_t columns, const tc_convolution *job)
{
    size_t count = MIN(job->weights->panel_width, columns - first);
    return (tc_panel){first, count, first * rows, roundup(count, job->weights->lanes)};
}

static tc_convolution_cost cost(const tc_convolution *job, bool learns)
{
    size_t inputs = job->input.channels, outputs = job->output.channels;
    size_t in = howmany(inputs, job->weights->lanes), out = howmany(outputs, job->weights->lanes);
    size_t cycles = tiles_of(job) * (POINTS * inputs * out * 11 / 16 + 150 * (in + out));
    if (!learns)
        return (tc_convolution_cost){cycles, POINTS * weight_step(inputs, outputs),
                                     (POINTS + 1) *
                                         point_step_of(MAX(inputs, outputs), job, false)};
    return (tc_convolution_cost){cycles, POINTS * weight_step(outputs, inputs),
                                 POINTS * (point_step_of(inputs, job, true) +
                                           point_step_of(outputs, job, true) +
                                           weight_step(inputs, outputs))};
}

/* ---- Weights ---- */

/* A panel is a tile of 3 by 3 pixels, with all of a tap's weights as the channels. */
static tc_tile tile_of_panel(float *weights, float *points, size_t index, const tc_convolution *job)
{
    tc_panel panel = tc_nth_panel(job->weights, index);
    size_t inputs = job->input.channels, tap = inputs * panel.width;
    return (tc_tile){weights,
                     (ptrdiff_t)panel.offset,
                     3 * (ptrdiff_t)tap,
                     (ptrdiff_t)tap,
                     tap,
                     ~0U,
                     ~0U,
                     .points = points + panel.first * inputs,
                     .point_step = weight_step(inputs, job->output.channels)};
}

static void transform_panels(const void *data, size_t first, size_t end, int thread)
{
    (void)thread;
    const tc_convolution *job = data;
    for (size_t index = first; index < end; index++) {
        tc_tile tile = tile_of_panel(job->weights->values, job->shared, index, job);
        TC_SELECT_KERNEL(tc_winograd_transforms, job->isa)->from_weights(&tile);
    }
}

static void transform_transposed(const void *data, size_t first, size_t end, int thread)
{
    (void)thread;
    const tc_convolution *job = data;
    size_t inputs = job->input.channels, outputs = job->output.channels;
    tc_tile tile = {job->transposed,
                    0,
                    3 * (ptrdiff_t)inputs,
                    (ptrdiff_t)inputs,
                    0,
                    ~0U,
                    ~0U,
                    .point_step = weight_step(outputs, inputs)};
    for (size_t c = 0; c < inputs; c += job->weights->panel_width) {
        tc_panel panel = panel_at(c, outputs, inputs, job);
        tile.channels = panel.outputs;
        for (size_t output = first; output < end; output++) {
            tile.corner = (ptrdiff_t)(output * job->transposed_pitch + c);
            tile.points = job->shared + panel.offset + output * panel.width;
            TC_SELECT_KERNEL(tc_winograd_transforms, job->isa)->from_weights(&tile);
        }
    }
}

static void prepare(const tc_convolution *job, const tc_engine *engine)
{
    size_t cycles = 2 * job->weights->floats;
    if (job->flow.input_gradient)
        tc_share(job->output.channels, cycles, transform_transposed, job, engine);
    else
        tc_share(tc_panel_count(job->weights), cycles, transform_panels, job, engine);
}

/* ---- Blocks of tiles ---- */

typedef struct {
    size_t first, count;
} block;

/* Blocks are nearly equal, and all but the last fill the product's tiles. */
static block block_from(size_t first, const tc_convolution *job, bool learns)
{
    size_t left = job->count * tiles_of(job) - first, most = most_tiles(job, learns);
    size_t even = left ? roundup(howmany(left, howmany(left, most)), 24) : 0;
    return (block){first, MIN(MIN(even, most), left)};
}

static unsigned bits_inside(ptrdiff_t first, size_t size)
{
    unsigned below_size = (1U << MIN((ptrdiff_t)size - first, SPAN)) - 1;
    return first < 0 ? below_size & ~1U : below_size;
}

/* `tile` brings the pixels and the bias. Tiles of inputs start `padding` before those of outputs.
 */
static void transform_block(tc_tile_transform *transform, tc_tile tile, tc_extent extent,
                            size_t padding, matrices at, block tiles, const tc_convolution *job)
{
    size_t down = howmany(job->output.height, SIDE), across = howmany(job->output.width, SIDE);
    size_t sample = tiles.first / (down * across);
    size_t y = tiles.first / across % down, x = tiles.first % across;
    tile.channels = extent.channels;
    tile.pixel_step = (ptrdiff_t)extent.channels;
    tile.row_step = (ptrdiff_t)(extent.width * extent.channels);
    tile.point_step = at.point_step;
    for (size_t k = 0; k < tiles.count; k++) {
        ptrdiff_t top = (ptrdiff_t)(y * SIDE - padding), left = (ptrdiff_t)(x * SIDE - padding);
        tile.corner =
            ((ptrdiff_t)(sample * extent.height) + top) * tile.row_step + left * tile.pixel_step;
        tile.rows = bits_inside(top, extent.height);
        tile.columns = bits_inside(left, extent.width);
        tile.old_rows = y > 0 ? 3 : 0;
        tile.old_columns = x > 0 ? 3 : 0;
        tile.points = at.values + k * at.pitch;
        transform(&tile);
        if (++x < across)
            continue;
        x = 0;
        y = y + 1 < down ? y + 1 : 0;
        sample += y == 0;
    }
}

static void transform_inputs(matrices to, block tiles, const tc_convolution *job)
{
    transform_block(transforms_of(job->input.channels, job)->from_inputs,
                    (tc_tile){.pixels = (float *)job->flow.input}, job->input, job->padding, to,
                    tiles, job);
}

/* At one point, from `depth` channels to `columns`. */
static void multiply_by_weights(matrices to, size_t columns, matrices from, size_t depth,
                                size_t point, block tiles, const tc_convolution *job)
{
    tc_strided_product p = {tiles.count,         .runs = 1,
                            .depth = depth,      .a = from.values + point * from.point_step,
                            .a_row = from.pitch, .a_step = 1,
                            .to_row = to.pitch};
    for (size_t c = 0; c < columns; c += job->weights->panel_width) {
        tc_panel panel = panel_at(c, depth, columns, job);
        p.columns = panel.outputs;
        p.b = job->shared + point * weight_step(depth, columns) + panel.offset;
        p.b_step = panel.width;
        p.to = to.values + point * to.point_step + c;
        TC_SELECT_KERNEL(tc_multiply_strided, job->isa)(&p);
    }
}

/* Each point's outputs take the place of the inputs of the point before. */
static void forward(const tc_convolution *job)
{
    size_t inputs = job->input.channels, outputs = job->output.channels;
    size_t step = point_step_of(MAX(inputs, outputs), job, false);
    matrices in = {job->room + step, pitch_of(inputs, job), step};
    matrices out = {job->room, pitch_of(outputs, job), step};
    for (block tiles = block_from(0, job, false); tiles.count > 0;
         tiles = block_from(tiles.first + tiles.count, job, false)) {
        transform_inputs(in, tiles, job);
        for (size_t point = 0; point < POINTS; point++)
            multiply_by_weights(out, outputs, in, inputs, point, tiles, job);
        transform_block(transforms_of(outputs, job)->to_outputs,
                        (tc_tile){job->flow.output, .bias = job->bias->values}, job->output, 0, out,
                        tiles, job);
    }
}

static void add_to_weights(float *sums, matrices in, matrices out, size_t point, block tiles,
                           const tc_convolution *job)
{
    size_t inputs = job->input.channels, outputs = job->output.channels;
    tc_strided_product p = {inputs,
                            .runs = 1,
                            .depth = tiles.count,
                            .a = in.values + point * in.point_step,
                            .a_row = 1,
                            .a_step = in.pitch,
                            .b_step = out.pitch};
    for (size_t c = 0; c < outputs; c += job->weights->panel_width) {
        tc_panel panel = panel_at(c, inputs, outputs, job);
        p.columns = panel.outputs;
        p.b = out.values + point * out.point_step + c;
        p.to = sums + point * weight_step(inputs, outputs) + panel.offset;
        p.start = tiles.first > 0 ? p.to : NULL;
        p.start_row = p.to_row = panel.width;
        TC_SELECT_KERNEL(tc_multiply_strided, job->isa)(&p);
    }
}

/* Each point's input gradients take the place of its inputs. */
static void backward(const tc_convolution *job)
{
    size_t inputs = job->input.channels, outputs = job->output.channels;
    matrices in = {job->room, pitch_of(inputs, job), point_step_of(inputs, job, true)};
    matrices out = {in.values + POINTS * in.point_step, pitch_of(outputs, job),
                    point_step_of(outputs, job, true)};
    float *sums = out.values + POINTS * out.point_step;
    if (outputs % job->weights->lanes != 0) /* products leave the panel's padding alone */
        memset(sums, 0, POINTS * weight_step(inputs, outputs) * sizeof *sums);
    for (block tiles = block_from(0, job, true); tiles.count > 0;
         tiles = block_from(tiles.first + tiles.count, job, true)) {
        transform_block(transforms_of(outputs, job)->from_output_gradients,
                        (tc_tile){(float *)job->flow.output_gradient, .bias = job->bias_gradient},
                        job->output, 0, out, tiles, job);
        if (job->weight_gradient)
            transform_inputs(in, tiles, job);
        for (size_t point = 0; point < POINTS; point++) {
            if (job->weight_gradient)
                add_to_weights(sums, in, out, point, tiles, job);
            if (job->flow.input_gradient)
                multiply_by_weights(in, inputs, out, outputs, point, tiles, job);
        }
        if (job->flow.input_gradient)
            transform_block(transforms_of(inputs, job)->to_input_gradients,
                            (tc_tile){.pixels = job->flow.input_gradient}, job->input, job->padding,
                            in, tiles, job);
    }
    for (size_t index = 0; job->weight_gradient && index < tc_panel_count(job->weights); index++) {
        tc_tile tile = tile_of_panel(job->weight_gradient, sums, index, job);
        TC_SELECT_KERNEL(tc_winograd_transforms, job->isa)->to_weight_gradients(&tile);
    }
}

const tc_convolution_method tc_winograd_convolution = {cost, prepare, forward, backward};
