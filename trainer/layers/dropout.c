/* What is dropped is a hash of each item's index, so no mask is stored. */
#include <string.h>

#include "trainer/layers/tasks.h"

static tc_status plan(tc_layer *layer, tc_context *context)
{
    if (!(layer->spec.chance >= 0 && layer->spec.chance < 1))
        return tc_fail(context, TC_BAD_INPUT, "the chance of dropout must be in [0, 1)");
    layer->output = layer->input;
    layer->kept_floats = sizeof(uint64_t) / sizeof(float);
    layer->forward_task = TC_SELECT_KERNEL(tc_drop_items, layer->capacity.engine.isa);
    return TC_OK;
}

static void forward(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    if (pass->kind == TC_PASS_TRAIN) {
        tc_random random = tc_random_stream(pass->noise, layer->position);
        uint64_t keys = tc_random_bits(&random);
        memcpy(layer->kept, &keys, sizeof keys);
    }
    if (pass->kind == TC_PASS_EVALUATE)
        memcpy(flow->output, flow->input,
               pass->count * tc_extent_floats(layer->input) * sizeof(float));
    else
        tc_share_forward(layer, flow, pass);
}

static void backward(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    tc_flow reversed = {.input = flow->output_gradient, .output = flow->input_gradient};
    if (flow->input_gradient)
        tc_share_forward(layer, &reversed, pass);
}

const tc_layer_kind tc_dropout_layer = {plan, forward, backward};
