/* The vector kernels of the layers that need only one sweep over their data. */
#ifndef TC_TRAINER_LAYERS_TASKS_H
#define TC_TRAINER_LAYERS_TASKS_H

#include "trainer/layers/layer.h"

/* The data of each task below. Their items are samples. */
typedef struct {
    const tc_layer *layer;
    const tc_flow *flow;
} tc_layer_call;

/* Passes that share out the layer's `forward_task` and `backward_task`. */
tc_layer_pass tc_share_forward, tc_share_backward;

TC_DECLARE_KERNEL(tc_share_task, tc_tanh_forward);
TC_DECLARE_KERNEL(tc_share_task, tc_tanh_backward);
TC_DECLARE_KERNEL(tc_share_task, tc_average_pool_forward);
TC_DECLARE_KERNEL(tc_share_task, tc_average_pool_backward);
/* From `input` to `output`, with the two 32-bit keys that start `kept`. */
TC_DECLARE_KERNEL(tc_share_task, tc_drop_items);

#endif
