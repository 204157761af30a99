#include "trainer/layers/tasks.h"

static tc_status plan(tc_layer *layer, tc_context *context)
{
    (void)context;
    layer->output = (tc_extent){1, 1, layer->input.channels};
    layer->forward_task = TC_SELECT_KERNEL(tc_average_pool_forward, layer->capacity.engine.isa);
    layer->backward_task = TC_SELECT_KERNEL(tc_average_pool_backward, layer->capacity.engine.isa);
    return TC_OK;
}

const tc_layer_kind tc_average_pool_layer = {plan, tc_share_forward, tc_share_backward};
