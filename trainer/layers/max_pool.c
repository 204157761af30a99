#include "trainer/layers/tasks.h"

tc_status tc_plan_windows(tc_layer *layer, tc_context *context)
{
    tc_extent input = layer->input;
    if (input.height < 2 || input.width < 2)
        return tc_fail(context, TC_BAD_INPUT,
                       "the images are too small for this network: %zu by %zu pixels are left for "
                       "a 2 by 2 maximum",
                       input.height, input.width);
    layer->output = (tc_extent){input.height / 2, input.width / 2, input.channels};
    return TC_OK;
}

static void forward(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    tc_share_samples(TC_SELECT_KERNEL(tc_max_pool_forward, layer->capacity.engine.isa),
                     flow->output, layer, flow, pass);
}

static void backward(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    tc_share_samples(TC_SELECT_KERNEL(tc_max_pool_backward, layer->capacity.engine.isa),
                     flow->input_gradient, layer, flow, pass);
}

const tc_layer_kind tc_max_pool_layer = {tc_plan_windows, forward, backward};
