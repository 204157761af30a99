#include "trainer/layers/lanes.h"
#include "trainer/layers/tasks.h"

typedef uint32_t words __attribute__((vector_size(TC_VECTOR_BYTES)));

/* MurmurHash3's finaliser, with a key before each multiplication. */
TC_INLINE words hash(words index, const uint32_t keys[2])
{
    words bits = index + keys[0];
    bits = (bits ^ bits >> 16) * 0x85EBCA6BU + keys[1];
    bits = (bits ^ bits >> 13) * 0xC2B2AE35U;
    return bits ^ bits >> 16;
}

void TC_KERNEL(tc_drop_items)(const void *data, size_t first, size_t end, int thread)
{
    (void)thread;
    const tc_layer_call *call = data;
    const float *input = call->flow->input;
    float *output = call->flow->output, chance = call->layer->spec.chance;
    uint32_t keys[2], least_kept = (uint32_t)(chance * 0x1p32);
    memcpy(keys, call->layer->kept, sizeof keys);
    size_t floats = tc_extent_floats(call->layer->input), stop = end * floats;
    tc_vf gain = tc_vf_all(1 / (1 - chance));
    for (size_t k = first * floats; k < stop; k += LANES) {
        tc_vf_mask kept = hash((words)tc_lane_numbers() + (uint32_t)k, keys) >= least_kept;
        tc_store_within(output + k, tc_vf_load(input + k) * tc_vf_select(kept, gain, (tc_vf){0}),
                        stop - k);
    }
}
