/* The sums as they are defined, read in place. A product's rows are one pixel of several samples,
 * so they share the taps that fall on the image, and the others are skipped. */
#include <string.h>

#include "trainer/layers/convolution/method.h"
#include "trainer/layers/convolution/product.h"

enum {
    /* Samples that go together. Large ones are few, since each is a stream through memory. */
    SMALL_SAMPLES = 48,
    SMALL_FLOATS = 4096,
    SUMMED_PIXELS = 128 /* whose output gradients stay in the first-level cache */
};

/* The taps, along one axis, that fall on the image, and the pixel under the first. */
typedef struct {
    size_t first, count, pixel;
} taps;

static taps taps_at(size_t place, size_t size, const tc_convolution *job)
{
    size_t first = place < job->padding ? job->padding - place : 0;
    return (taps){first, MIN(job->window, size + job->padding - place) - first,
                  place + first - job->padding};
}

static tc_convolution_cost cost(const tc_convolution *job, bool backward)
{
    size_t rows = job->window * job->output.height - 2 * job->padding;
    size_t columns = job->window * job->output.width - 2 * job->padding;
    size_t vectors = howmany(job->output.channels, job->weights->lanes);
    size_t pixels = job->output.height * job->output.width;
    size_t cycles =
        rows * columns * job->input.channels * vectors * 9 / 16 + pixels * (10 + 5 * vectors);
    return (tc_convolution_cost){.sample_cycles = backward ? 2 * cycles + 20 * pixels : cycles};
}

/* Under a window of 1, each pixel may as well be a sample. */
static tc_convolution simplified(const tc_convolution *job)
{
    tc_convolution same = *job;
    if (job->window == 1) {
        same.count *= job->input.height * job->input.width;
        same.input.height = same.input.width = same.output.height = same.output.width = 1;
    }
    return same;
}

static void in_groups(tc_convolution_step *step, const tc_convolution *job, size_t size)
{
    for (size_t first = 0; first < job->count; first += size) {
        tc_convolution group = tc_convolution_part(job, first, MIN(size, job->count - first));
        step(&group);
    }
}

/* For products that are so many columns wide. */
static size_t group_size(const tc_convolution *job, size_t columns)
{
    if (tc_extent_floats(job->input) + tc_extent_floats(job->output) <= SMALL_FLOATS)
        return SMALL_SAMPLES;
    return columns + job->weights->lanes > job->weights->panel_width ? 6 : 8;
}

static void find_outputs(const tc_convolution *job)
{
    tc_strided_kernel *multiply = TC_SELECT_KERNEL(tc_multiply_strided, job->isa);
    size_t inputs = job->input.channels, outputs = job->output.channels;
    size_t panels = tc_panel_count(job->weights);
    tc_strided_product p = {job->count, .a_row = tc_extent_floats(job->input),
                            .a_run = job->input.width * inputs, .a_step = 1,
                            .to_row = tc_extent_floats(job->output)};
    for (size_t y = 0; y < job->output.height; y++)
        for (size_t x = 0; x < job->output.width; x++) {
            taps down = taps_at(y, job->input.height, job);
            taps across = taps_at(x, job->input.width, job);
            p.runs = down.count;
            p.depth = across.count * inputs;
            p.a = job->flow.input + down.pixel * p.a_run + across.pixel * inputs;
            for (size_t index = 0; index < panels; index++) {
                tc_panel panel = tc_nth_panel(job->weights, index);
                p.columns = panel.outputs;
                p.b_step = panel.width;
                p.b_run = job->window * inputs * panel.width;
                p.b = job->weights->values + panel.offset + down.first * p.b_run +
                      across.first * inputs * panel.width;
                p.start = job->bias->values + panel.first;
                p.to = job->flow.output + (y * job->output.width + x) * outputs + panel.first;
                multiply(&p);
            }
        }
}

/* Each output pixel adds to the rows of its patch. A row is three pixels, which fills the lanes
 * better than one when the channels are few. */
static void find_input_gradients(const tc_convolution *job)
{
    tc_strided_kernel *multiply = TC_SELECT_KERNEL(tc_multiply_strided, job->isa);
    size_t inputs = job->input.channels, outputs = job->output.channels;
    size_t floats = tc_extent_floats(job->input), width = job->weights->panel_width;
    tc_strided_product p = {job->count,          .runs = 1,
                            .depth = outputs,    .a_row = tc_extent_floats(job->output),
                            .a_step = 1,         .b_step = job->transposed_pitch,
                            .start_row = floats, .to_row = floats};
    if (job->window > 1)
        memset(job->flow.input_gradient, 0, job->count * floats * sizeof(float));
    for (size_t y = 0; y < job->output.height; y++)
        for (size_t x = 0; x < job->output.width; x++) {
            taps down = taps_at(y, job->input.height, job);
            taps across = taps_at(x, job->input.width, job);
            p.a = job->flow.output_gradient + (y * job->output.width + x) * outputs;
            for (size_t dy = 0; dy < down.count; dy++)
                for (size_t c = 0; c < across.count * inputs; c += width) {
                    size_t tap = (down.first + dy) * job->window + across.first;
                    size_t pixel = (down.pixel + dy) * job->input.width + across.pixel;
                    p.columns = MIN(width, across.count * inputs - c);
                    p.b = job->transposed + tap * inputs + c;
                    p.to = job->flow.input_gradient + pixel * inputs + c;
                    p.start = job->window > 1 ? p.to : NULL;
                    multiply(&p);
                }
        }
}

/* From one column of output pixels, whose taps across are the same. */
static void add_to_weights(const tc_convolution *job, size_t x, tc_panel panel)
{
    size_t inputs = job->input.channels, outputs = job->output.channels;
    taps across = taps_at(x, job->input.width, job);
    tc_strided_product p = {across.count * inputs,
                            panel.outputs,
                            .depth = job->count,
                            .a_row = 1,
                            .a_run = job->input.width * inputs,
                            .a_step = tc_extent_floats(job->input),
                            .b_run = job->output.width * outputs,
                            .b_step = tc_extent_floats(job->output),
                            .start_row = panel.width,
                            .to_row = panel.width};
    for (size_t dy = 0; dy < job->window; dy++) {
        size_t top = MAX(dy, job->padding) - dy;
        size_t bottom = MIN(job->output.height, job->input.height + job->padding - dy);
        if (top >= bottom)
            continue;
        p.runs = bottom - top;
        p.a = job->flow.input + (top + dy - job->padding) * p.a_run + across.pixel * inputs;
        p.b = job->flow.output_gradient + top * p.b_run + x * outputs + panel.first;
        p.start = p.to = job->weight_gradient + panel.offset +
                         (dy * job->window + across.first) * inputs * panel.width;
        TC_SELECT_KERNEL(tc_multiply_strided, job->isa)(&p);
    }
}

static void add_to_bias(const tc_convolution *job, tc_panel panel)
{
    static const float one = 1;
    tc_strided_product p = {1,
                            panel.outputs,
                            .runs = 1,
                            .depth = job->count * job->output.height * job->output.width,
                            .a = &one,
                            .b = job->flow.output_gradient + panel.first,
                            .b_step = job->output.channels};
    p.start = p.to = job->bias_gradient + panel.first;
    TC_SELECT_KERNEL(tc_multiply_strided, job->isa)(&p);
}

static void add_parameter_gradients(const tc_convolution *job)
{
    for (size_t index = 0; index < tc_panel_count(job->weights); index++) {
        tc_panel panel = tc_nth_panel(job->weights, index);
        add_to_bias(job, panel);
        for (size_t x = 0; x < job->output.width; x++)
            add_to_weights(job, x, panel);
    }
}

static void forward(const tc_convolution *whole)
{
    tc_convolution job = simplified(whole);
    in_groups(find_outputs, &job, group_size(&job, job.output.channels));
}

static void backward(const tc_convolution *whole)
{
    tc_convolution job = simplified(whole);
    if (job.flow.input_gradient)
        in_groups(find_input_gradients, &job, group_size(&job, job.window * job.input.channels));
    if (job.weight_gradient)
        in_groups(add_parameter_gradients, &job, MAX(SUMMED_PIXELS / job.output.height, 8));
}

const tc_convolution_method tc_direct_convolution = {cost, NULL, forward, backward};
