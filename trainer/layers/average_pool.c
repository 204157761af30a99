#include "trainer/layers/tasks.h"

static tc_status plan(tc_layer *layer, tc_context *context)
{
    (void)context;
    layer->output = (tc_extent){1, 1, layer->input.channels};
    return TC_OK;
}

static void forward(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    tc_share_samples(TC_SELECT_KERNEL(tc_average_pool_forward, layer->capacity.engine.isa),
                     flow->output, layer, flow, pass);
}

static void backward(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    tc_share_samples(TC_SELECT_KERNEL(tc_average_pool_backward, layer->capacity.engine.isa),
                     flow->input_gradient, layer, flow, pass);
}

const tc_layer_kind tc_average_pool_layer = {plan, forward, backward};
