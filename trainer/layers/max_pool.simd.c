#include "trainer/layers/tasks.h"
#include "trainer/layers/window.h"

TC_INLINE void take(const void *data, tc_window_place place)
{
    const tc_flow *flow = data;
    tc_vf item = tc_take_winner(tc_load_window(flow->input, place),
                                tc_load_window(flow->deciding_input, place));
    tc_store_within(flow->output + place.output, item, place.room);
}

TC_INLINE void put(const void *data, tc_window_place place)
{
    const tc_flow *flow = data;
    tc_vf gradient = tc_vf_load(flow->output_gradient + place.output);
    tc_window keys = tc_load_window(flow->deciding_input, place);
    tc_store_window(flow->input_gradient, tc_give_winner(gradient, keys), place);
}

TC_INLINE void put_zero(const void *data, tc_window_place place)
{
    const tc_flow *flow = data;
    tc_store_within(flow->input_gradient + place.input, (tc_vf){0}, place.room);
}

void TC_KERNEL(tc_max_pool_forward)(const void *data, size_t first, size_t end, int thread)
{
    (void)thread;
    const tc_layer_call *call = data;
    tc_flow flow = *call->flow;
    for (size_t sample = first; sample < end; sample++)
        tc_visit_windows(take, &flow, call->layer->input, sample);
}

void TC_KERNEL(tc_max_pool_backward)(const void *data, size_t first, size_t end, int thread)
{
    (void)thread;
    const tc_layer_call *call = data;
    tc_flow flow = *call->flow;
    for (size_t sample = first; sample < end; sample++) {
        tc_visit_windows(put, &flow, call->layer->input, sample);
        tc_visit_leftovers(put_zero, &flow, call->layer->input, sample);
    }
}
