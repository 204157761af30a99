/* The kernels of tc_grey_convolution: 3 by 3, from one channel to at most a vector of them. */
#ifndef TC_TRAINER_LAYERS_CONVOLUTION_GREY_H
#define TC_TRAINER_LAYERS_CONVOLUTION_GREY_H

#include "trainer/layers/convolution/method.h"

/* The room holds one image with its padding, and a column more. */
static inline size_t tc_grey_pitch(const tc_convolution *job)
{
    return job->output.width + 3;
}

static inline size_t tc_grey_room_floats(const tc_convolution *job)
{
    return roundup((job->output.height + 2) * tc_grey_pitch(job), TC_LINE_FLOATS);
}

TC_DECLARE_KERNEL(tc_convolution_step, tc_grey_outputs);
TC_DECLARE_KERNEL(tc_convolution_step, tc_grey_parameter_gradients);

#endif
