/* The oracle. Each output pixel's patch of the input is written out as a row of a matrix, which
 * tc_gemm_naive multiplies by the weights. */
#include <string.h>

#include "core/gemm/gemm.h"
#include "trainer/layers/convolution/method.h"

static size_t pixels_of(const tc_convolution *job)
{
    return job->output.height * job->output.width;
}

static size_t patch_floats(const tc_convolution *job)
{
    return pixels_of(job) * tc_parameter_depth(job->weights);
}

static tc_convolution_cost cost(const tc_convolution *job, bool backward)
{
    return (tc_convolution_cost){(backward ? 8 : 4) * patch_floats(job) * job->output.channels,
                                 .room_floats = roundup(patch_floats(job), TC_LINE_FLOATS)};
}

/* Where in an image the nth pixel of its patches comes from. False on the padding. */
static bool locate(size_t *at, const tc_convolution *job, size_t nth)
{
    size_t window = job->window, pixel = nth / (window * window);
    size_t y = pixel / job->output.width + nth / window % window - job->padding;
    size_t x = pixel % job->output.width + nth % window - job->padding;
    *at = (y * job->input.width + x) * job->input.channels;
    return y < job->input.height && x < job->input.width;
}

/* Below, a job is one sample, and its room holds the patches. */

static void write_patches(const tc_convolution *job)
{
    size_t channels = job->input.channels, count = patch_floats(job) / channels, at;
    memset(job->room, 0, patch_floats(job) * sizeof(float));
    for (size_t k = 0; k < count; k++)
        if (locate(&at, job, k))
            memcpy(job->room + k * channels, job->flow.input + at, channels * sizeof(float));
}

static void multiply(tc_product product, tc_operand a, tc_operand b)
{
    tc_context never_cancelled = {.threads = 1};
    (void)tc_gemm_naive(product, a, b, &never_cancelled);
}

static void find_output(const tc_convolution *job)
{
    size_t pixels = pixels_of(job), depth = tc_parameter_depth(job->weights);
    size_t outputs = job->output.channels;
    write_patches(job);
    for (size_t pixel = 0; pixel < pixels; pixel++)
        memcpy(job->flow.output + pixel * outputs, job->bias->values, outputs * sizeof(float));
    for (size_t k = 0; k < tc_panel_count(job->weights); k++) {
        tc_panel panel = tc_nth_panel(job->weights, k);
        multiply((tc_product){job->flow.output + panel.first, outputs, true},
                 tc_rows_of(job->room, pixels, depth),
                 (tc_operand){job->weights->values + panel.offset, panel.outputs, depth, 1,
                              panel.width, NULL});
    }
}

static void find_input_gradient(const tc_convolution *job)
{
    size_t depth = tc_parameter_depth(job->weights), outputs = job->output.channels;
    multiply((tc_product){job->room, depth, false},
             tc_rows_of(job->flow.output_gradient, pixels_of(job), outputs),
             (tc_operand){job->transposed, depth, outputs, 1, job->transposed_pitch, NULL});
    size_t channels = job->input.channels, count = patch_floats(job) / channels, at;
    memset(job->flow.input_gradient, 0, tc_extent_floats(job->input) * sizeof(float));
    for (size_t k = 0; k < count; k++)
        if (locate(&at, job, k))
            for (size_t c = 0; c < channels; c++)
                job->flow.input_gradient[at + c] += job->room[k * channels + c];
}

static void add_parameter_gradients(const tc_convolution *job)
{
    size_t pixels = pixels_of(job), outputs = job->output.channels;
    const float *slopes = job->flow.output_gradient, one = 1;
    write_patches(job);
    for (size_t k = 0; k < tc_panel_count(job->weights); k++) {
        tc_panel panel = tc_nth_panel(job->weights, k);
        multiply((tc_product){job->weight_gradient + panel.offset, panel.width, true},
                 tc_columns_of(job->room, pixels, tc_parameter_depth(job->weights)),
                 (tc_operand){slopes + panel.first, panel.outputs, pixels, 1, outputs, NULL});
    }
    multiply((tc_product){job->bias_gradient, outputs, true},
             (tc_operand){&one, 1, pixels, 0, 0, NULL}, tc_columns_of(slopes, pixels, outputs));
}

static void forward(const tc_convolution *job)
{
    for (size_t k = 0; k < job->count; k++) {
        tc_convolution sample = tc_convolution_part(job, k, 1);
        find_output(&sample);
    }
}

static void backward(const tc_convolution *job)
{
    for (size_t k = 0; k < job->count; k++) {
        tc_convolution sample = tc_convolution_part(job, k, 1);
        if (job->flow.input_gradient)
            find_input_gradient(&sample);
        if (job->weight_gradient)
            add_parameter_gradients(&sample);
    }
}

const tc_convolution_method tc_naive_convolution = {cost, NULL, forward, backward};
