/* The layer: its sizes, and the choice of a method. */
#include <math.h>

#include "trainer/layers/convolution/method.h"

static tc_status plan(tc_layer *layer, tc_context *context)
{
    size_t window = layer->spec.window, padding = layer->spec.padding;
    size_t outputs = layer->spec.outputs;
    tc_extent input = layer->input;
    if ((window != 1 && window != 3) || padding > window / 2 || outputs == 0)
        return tc_fail(context, TC_BAD_INPUT,
                       "a convolution has at least one output, and is 1 by 1 with no padding or "
                       "3 by 3 with a padding of 0 or 1");
    if (tc_extent_floats(input) == 0 || input.height + 2 * padding < window ||
        input.width + 2 * padding < window)
        return tc_fail(context, TC_BAD_INPUT,
                       "the images are too small: %zu by %zu pixels reach a convolution of %zu by "
                       "%zu",
                       input.height, input.width, window, window);
    layer->output = (tc_extent){input.height + 2 * padding - window + 1,
                                input.width + 2 * padding - window + 1, outputs};
    float spread = (float)(1 / sqrt((double)(input.channels * window * window)));
    tc_parameter *weights = &layer->parameters[TC_CONVOLUTION_WEIGHTS];
    tc_parameter *bias = &layer->parameters[TC_CONVOLUTION_BIAS];
    *weights =
        (tc_parameter){"weight", 4, {outputs, input.channels, window, window}, .spread = spread};
    *bias = (tc_parameter){"bias", 1, {outputs}, .spread = spread};
    layer->parameter_count = 2;
    tc_parameter_lay_out(weights, layer->capacity.engine.isa);
    tc_parameter_lay_out(bias, layer->capacity.engine.isa);
    layer->scratch_floats = tc_naive_convolution.scratch_floats(layer);
    return TC_OK;
}

static void forward(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    tc_naive_convolution.forward(layer, flow, pass);
}

static void backward(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    tc_naive_convolution.backward(layer, flow, pass);
}

const tc_layer_kind tc_convolution_layer = {plan, forward, backward};
