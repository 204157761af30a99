/* The kernels of tc_grey_convolution: 3 by 3, from one channel to at most a vector of them. */
#ifndef TC_TRAINER_LAYERS_CONVOLUTION_GREY_H
#define TC_TRAINER_LAYERS_CONVOLUTION_GREY_H

#include "trainer/layers/convolution/method.h"

/* The room holds planes: one channel of one image each, with zeros around. There is one for the
 * input, or one for each channel of the output gradient, in whole fours. */
static inline size_t tc_grey_pitch(const tc_convolution *job)
{
    return roundup(job->input.width + 3, TC_LINE_FLOATS);
}

/* Vectors run on into a spare row. */
static inline size_t tc_grey_plane_floats(const tc_convolution *job)
{
    return (job->input.height + 3) * tc_grey_pitch(job);
}

TC_DECLARE_KERNEL(tc_convolution_step, tc_grey_outputs);
TC_DECLARE_KERNEL(tc_convolution_step, tc_grey_input_gradients);
TC_DECLARE_KERNEL(tc_convolution_step, tc_grey_parameter_gradients);

#endif
