#include "trainer/layers/tasks.h"

static void share(tc_share_task *task, const tc_layer *layer, const tc_flow *flow, size_t count)
{
    tc_share(count, count * tc_extent_floats(layer->input) / 2, task, &(tc_layer_call){layer, flow},
             &layer->capacity.engine);
}

void tc_share_forward(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    share(layer->forward_task, layer, flow, pass->count);
}

void tc_share_backward(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    if (flow->input_gradient)
        share(layer->backward_task, layer, flow, pass->count);
}
