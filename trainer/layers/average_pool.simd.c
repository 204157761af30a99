#include "trainer/layers/lanes.h"
#include "trainer/layers/tasks.h"

void TC_KERNEL(tc_average_pool_forward)(const void *data, size_t first, size_t end, int thread)
{
    (void)thread;
    const tc_layer_call *call = data;
    size_t channels = call->layer->input.channels, floats = tc_extent_floats(call->layer->input);
    float pixels = (float)(call->layer->input.height * call->layer->input.width);
    for (size_t sample = first; sample < end; sample++)
        for (size_t c = 0; c < channels; c += LANES) {
            tc_vf sum = {0};
            for (size_t k = c; k < floats; k += channels)
                sum += tc_vf_load(call->flow->input + sample * floats + k);
            tc_store_within(call->flow->output + sample * channels + c, sum / pixels, channels - c);
        }
}

void TC_KERNEL(tc_average_pool_backward)(const void *data, size_t first, size_t end, int thread)
{
    (void)thread;
    const tc_layer_call *call = data;
    size_t channels = call->layer->input.channels, floats = tc_extent_floats(call->layer->input);
    float pixels = (float)(call->layer->input.height * call->layer->input.width);
    for (size_t sample = first; sample < end; sample++)
        for (size_t c = 0; c < channels; c += LANES) {
            tc_vf share = tc_vf_load(call->flow->output_gradient + sample * channels + c) / pixels;
            for (size_t k = c; k < floats; k += channels)
                tc_store_within(call->flow->input_gradient + sample * floats + k, share,
                                channels - c);
        }
}
