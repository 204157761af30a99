/* The models use norms that pool, which are tested against a norm followed by this. */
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

static tc_status plan(tc_layer *layer, tc_context *context)
{
    layer->forward_task = TC_SELECT_KERNEL(tc_max_pool_forward, layer->capacity.engine.isa);
    layer->backward_task = TC_SELECT_KERNEL(tc_max_pool_backward, layer->capacity.engine.isa);
    return tc_plan_windows(layer, context);
}

const tc_layer_kind tc_max_pool_layer = {plan, tc_share_forward, tc_share_backward};
