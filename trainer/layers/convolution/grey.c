#include "trainer/layers/convolution/grey.h"

static tc_convolution_cost cost(const tc_convolution *job, bool backward)
{
    size_t planes = backward ? roundup(job->output.channels, 4) : 1;
    return (tc_convolution_cost){6 * job->output.height * job->output.width,
                                 .room_floats = planes * tc_grey_plane_floats(job)};
}

static void forward(const tc_convolution *job)
{
    TC_SELECT_KERNEL(tc_grey_outputs, job->isa)(job);
}

static void backward(const tc_convolution *job)
{
    if (job->flow.input_gradient)
        TC_SELECT_KERNEL(tc_grey_input_gradients, job->isa)(job);
    if (job->weight_gradient)
        TC_SELECT_KERNEL(tc_grey_parameter_gradients, job->isa)(job);
}

const tc_convolution_method tc_grey_convolution = {cost, NULL, forward, backward};
