#include "trainer/layers/convolution/grey.h"

static tc_convolution_cost cost(const tc_convolution *job, bool learns)
{
    (void)learns;
    return (tc_convolution_cost){4 * job->output.height * job->output.width, 0,
                                 tc_grey_room_floats(job)};
}

static void forward(const tc_convolution *job)
{
    TC_SELECT_KERNEL(tc_grey_outputs, job->isa)(job);
}

static void backward(const tc_convolution *job)
{
    tc_convolution of_input = *job;
    of_input.weight_gradient = NULL;
    tc_direct_convolution.backward(&of_input);
    if (job->weight_gradient)
        TC_SELECT_KERNEL(tc_grey_parameter_gradients, job->isa)(job);
}

const tc_convolution_method tc_grey_convolution = {cost, NULL, forward, backward};
