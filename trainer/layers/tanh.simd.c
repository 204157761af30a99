#include "trainer/layers/lanes.h"
#include "trainer/layers/tasks.h"

/* e^x - 1 for x in [0, 20], as 2^n (e^r - 1) + 2^n - 1 with |r| <= log(2) / 2. */
TC_INLINE tc_vf exp_minus_one(tc_vf x)
{
    const float rounder = 0x1.8p23F; /* adding it leaves the nearest integer in the lowest bits */
    tc_vf rounded = tc_vf_mul_add(x, tc_vf_all(1.44269504F), tc_vf_all(rounder));
    tc_vf n = rounded - rounder, power = (tc_vf)((((tc_vf_mask)rounded & 63) + 127) << 23);
    /* log(2) in two parts, of which the first has exact multiples. */
    tc_vf r = tc_vf_mul_add(n, tc_vf_all(-0x1.62e4p-1F), x);
    r = tc_vf_mul_add(n, tc_vf_all(-1.42860682e-6F), r);
    static const float taylor[] = {1.0F / 720, 1.0F / 120, 1.0F / 24, 1.0F / 6, 1.0F / 2};
    tc_vf series = tc_vf_all(1.0F / 5040);
#pragma GCC unroll 5
    for (size_t k = 0; k < sizeof taylor / sizeof *taylor; k++)
        series = tc_vf_mul_add(series, r, tc_vf_all(taylor[k]));
    return tc_vf_mul_add(power, tc_vf_mul_add(series, r * r, r), power - 1);
}

/* From 10 on it rounds to 1. NaN stays. */
TC_INLINE tc_vf vector_tanh(tc_vf x)
{
    tc_vf_mask sign = (tc_vf_mask)x & INT32_MIN;
    tc_vf grown = exp_minus_one(2 * tc_vf_min(tc_vf_all(10), (tc_vf)((tc_vf_mask)x ^ sign)));
    return (tc_vf)((tc_vf_mask)(grown / (grown + 2)) | sign);
}

void TC_KERNEL(tc_tanh_forward)(const void *data, size_t first, size_t end, int thread)
{
    (void)thread;
    const tc_layer_call *call = data;
    tc_flow flow = *call->flow;
    size_t floats = tc_extent_floats(call->layer->input), stop = end * floats;
    for (size_t k = first * floats; k < stop; k += LANES)
        tc_store_within(flow.output + k, vector_tanh(tc_vf_load(flow.input + k)), stop - k);
}

void TC_KERNEL(tc_tanh_backward)(const void *data, size_t first, size_t end, int thread)
{
    (void)thread;
    const tc_layer_call *call = data;
    tc_flow flow = *call->flow;
    size_t floats = tc_extent_floats(call->layer->input), stop = end * floats;
    for (size_t k = first * floats; k < stop; k += LANES) {
        tc_vf y = tc_vf_load(flow.output + k), slope = tc_vf_mul_add(-y, y, tc_vf_all(1));
        tc_store_within(flow.input_gradient + k, slope * tc_vf_load(flow.output_gradient + k),
                        stop - k);
    }
}
