#include "trainer/layers/norm/norm.h"

static tc_status plan_maximum(tc_layer *layer, tc_context *context)
{
    tc_extent input = layer->input;
    if (layer->spec.rectifier == TC_RECTIFY_BEFORE || layer->spec.slope < 0)
        return tc_fail(context, TC_BAD_INPUT,
                       "a norm that pools can only have a rising rectifier after it");
    if (input.height < 2 || input.width < 2)
        return tc_fail(context, TC_BAD_INPUT,
                       "the images are too small for this network: %zu by %zu pixels are left for "
                       "a 2 by 2 maximum",
                       input.height, input.width);
    layer->output = (tc_extent){input.height / 2, input.width / 2, input.channels};
    return TC_OK;
}

static tc_status plan(tc_layer *layer, tc_context *context)
{
    static const tc_parameter parameters[TC_NORM_PARAMETERS] = {
        [TC_NORM_WEIGHT] = {"weight", .start = 1},
        [TC_NORM_BIAS] = {"bias", .start = 0},
        [TC_NORM_MEAN] = {"running_mean", .statistic = true},
        [TC_NORM_VARIANCE] = {"running_var", .start = 1, .statistic = true}};
    for (size_t k = 0; k < TC_NORM_PARAMETERS; k++) {
        layer->parameters[k] = parameters[k];
        layer->parameters[k].rank = 1;
        layer->parameters[k].sizes[0] = layer->input.channels;
    }
    layer->parameter_count = TC_NORM_PARAMETERS;
    layer->output = layer->input;
    layer->works_in_place = true;
    if (layer->spec.pools)
        TC_TRY(plan_maximum(layer, context));
    layer->kept_floats = (layer->capacity.replays ? 2 : 1) * tc_norm_record_floats(layer);
    layer->scratch_floats = tc_norm_pitch(layer) * 2 * TC_NORM_MOST_PARTS;
    return TC_OK;
}

static void forward(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    TC_SELECT_KERNEL(tc_norm_forward, layer->capacity.engine.isa)(layer, flow, pass);
}

static void backward(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    TC_SELECT_KERNEL(tc_norm_backward, layer->capacity.engine.isa)(layer, flow, pass);
}

const tc_layer_kind tc_norm_layer = {plan, forward, backward};
