#include "trainer/layers/tasks.h"

static tc_status plan(tc_layer *layer, tc_context *context)
{
    (void)context;
    layer->output = layer->input;
    layer->reads_output = true;
    layer->forward_task = TC_SELECT_KERNEL(tc_tanh_forward, layer->capacity.engine.isa);
    layer->backward_task = TC_SELECT_KERNEL(tc_tanh_backward, layer->capacity.engine.isa);
    return TC_OK;
}

const tc_layer_kind tc_tanh_layer = {plan, tc_share_forward, tc_share_backward};
