/* The oracle. Each output pixel's patch of the input is written out as a row of a matrix, which
 * tc_gemm_naive multiplies by the weights. */
#include <string.h>

#include "core/gemm/gemm.h"
#include "trainer/layers/convolution/method.h"

static size_t pixels_of(const tc_layer *layer)
{
    return layer->output.height * layer->output.width;
}

static size_t patch_floats(const tc_layer *layer)
{
    return pixels_of(layer) * tc_parameter_depth(&layer->parameters[TC_CONVOLUTION_WEIGHTS]);
}

static size_t scratch_floats(const tc_layer *layer)
{
    return layer->parameters[TC_CONVOLUTION_WEIGHTS].floats +
           layer->parameters[TC_CONVOLUTION_BIAS].floats + patch_floats(layer);
}

/* Where in an image the nth pixel of its patches comes from. False on the padding. */
static bool locate(size_t *at, const tc_layer *layer, size_t nth)
{
    size_t window = layer->spec.window, pixel = nth / (window * window);
    size_t y = pixel / layer->output.width + nth / window % window - layer->spec.padding;
    size_t x = pixel % layer->output.width + nth % window - layer->spec.padding;
    *at = (y * layer->input.width + x) * layer->input.channels;
    return y < layer->input.height && x < layer->input.width;
}

static void write_patches(float *patches, const float *image, const tc_layer *layer)
{
    size_t channels = layer->input.channels, count = patch_floats(layer) / channels, at;
    memset(patches, 0, patch_floats(layer) * sizeof *patches);
    for (size_t k = 0; k < count; k++)
        if (locate(&at, layer, k))
            memcpy(patches + k * channels, image + at, channels * sizeof *image);
}

static void add_up_patches(float *image, const float *patches, const tc_layer *layer)
{
    size_t channels = layer->input.channels, count = patch_floats(layer) / channels, at;
    memset(image, 0, tc_extent_floats(layer->input) * sizeof *image);
    for (size_t k = 0; k < count; k++)
        if (locate(&at, layer, k))
            for (size_t c = 0; c < channels; c++)
                image[at + c] += patches[k * channels + c];
}

static void multiply(tc_product product, tc_operand a, tc_operand b)
{
    tc_context never_cancelled = {.threads = 1};
    tc_gemm_naive(product, a, b, &never_cancelled);
}

static void forward(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    const tc_parameter *weights = &layer->parameters[TC_CONVOLUTION_WEIGHTS];
    size_t pixels = pixels_of(layer), depth = tc_parameter_depth(weights);
    size_t outputs = layer->output.channels;
    for (size_t sample = 0; sample < pass->count; sample++) {
        float *output = flow->output + sample * pixels * outputs;
        write_patches(layer->scratch, flow->input + sample * tc_extent_floats(layer->input), layer);
        for (size_t pixel = 0; pixel < pixels; pixel++)
            memcpy(output + pixel * outputs, layer->parameters[TC_CONVOLUTION_BIAS].values,
                   outputs * sizeof *output);
        for (size_t k = 0; k < tc_panel_count(weights); k++) {
            tc_panel panel = tc_nth_panel(weights, k);
            multiply((tc_product){output + panel.first, outputs, true},
                     tc_rows_of(layer->scratch, pixels, depth),
                     (tc_operand){weights->values + panel.offset, panel.outputs, depth, 1,
                                  panel.width, NULL});
        }
    }
}

static void find_input_gradient(const tc_layer *layer, const tc_flow *flow, size_t sample)
{
    const tc_parameter *weights = &layer->parameters[TC_CONVOLUTION_WEIGHTS];
    size_t pixels = pixels_of(layer), depth = tc_parameter_depth(weights);
    size_t outputs = layer->output.channels;
    const float *slopes = flow->output_gradient + sample * pixels * outputs;
    for (size_t k = 0; k < tc_panel_count(weights); k++) {
        tc_panel panel = tc_nth_panel(weights, k);
        multiply((tc_product){layer->scratch, depth, k > 0},
                 (tc_operand){slopes + panel.first, pixels, panel.outputs, outputs, 1, NULL},
                 (tc_operand){weights->values + panel.offset, depth, panel.outputs, panel.width, 1,
                              NULL});
    }
    add_up_patches(flow->input_gradient + sample * tc_extent_floats(layer->input), layer->scratch,
                   layer);
}

static void update_parameters(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    const tc_parameter *weights = &layer->parameters[TC_CONVOLUTION_WEIGHTS];
    const tc_parameter *bias = &layer->parameters[TC_CONVOLUTION_BIAS];
    size_t pixels = pixels_of(layer), depth = tc_parameter_depth(weights);
    size_t outputs = layer->output.channels;
    float *of_weights = layer->scratch, *of_bias = of_weights + weights->floats;
    float *patches = of_bias + bias->floats;
    memset(of_weights, 0, (weights->floats + bias->floats) * sizeof *of_weights);
    for (size_t sample = 0; sample < pass->count; sample++) {
        const float *slopes = flow->output_gradient + sample * pixels * outputs, one = 1;
        write_patches(patches, flow->input + sample * tc_extent_floats(layer->input), layer);
        for (size_t k = 0; k < tc_panel_count(weights); k++) {
            tc_panel panel = tc_nth_panel(weights, k);
            multiply((tc_product){of_weights + panel.offset, panel.width, true},
                     tc_columns_of(patches, pixels, depth),
                     (tc_operand){slopes + panel.first, panel.outputs, pixels, 1, outputs, NULL});
        }
        multiply((tc_product){of_bias, outputs, true}, (tc_operand){&one, 1, pixels, 0, 0, NULL},
                 tc_columns_of(slopes, pixels, outputs));
    }
    tc_isa isa = layer->capacity.engine.isa;
    tc_apply_gradient(weights, 0, weights->floats, of_weights, pass->update, isa);
    tc_apply_gradient(bias, 0, bias->floats, of_bias, pass->update, isa);
}

static void backward(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    for (size_t sample = 0; flow->input_gradient && sample < pass->count; sample++)
        find_input_gradient(layer, flow, sample);
    if (pass->update)
        update_parameters(layer, flow, pass);
}

const tc_convolution_method tc_naive_convolution = {scratch_floats, forward, backward};
