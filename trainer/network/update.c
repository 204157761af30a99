#include "trainer/network/update.h"

#include <math.h>
#include <string.h>

/* Both corrections for the averages' start at zero are folded into the rate and epsilon. */
tc_update tc_adam_update(double rate, uint64_t step)
{
    double first = 1 - pow(TC_ADAM_FIRST, (double)step);
    double second = sqrt(1 - pow(TC_ADAM_SECOND, (double)step));
    return (tc_update){TC_UPDATE_ADAM, (float)(rate * second / first),
                       .epsilon = (float)(1e-8 * second)};
}

tc_update tc_nesterov_update(double rate, double momentum)
{
    return (tc_update){TC_UPDATE_NESTEROV, (float)rate, .momentum = (float)momentum};
}

void tc_apply_gradient(const tc_parameter *parameter, size_t first, size_t count,
                       const float *gradient, const tc_update *update, tc_isa isa)
{
    TC_SELECT_KERNEL(tc_update_items, isa)(parameter, first, count, gradient, update);
}

void tc_apply_kept_gradient(const tc_parameter *parameter, const tc_update *update, tc_isa isa)
{
    if (parameter->statistic || update->kind == TC_UPDATE_KEEP)
        return;
    tc_apply_gradient(parameter, 0, parameter->floats, parameter->gradient, update, isa);
    memset(parameter->gradient, 0, parameter->floats * sizeof *parameter->gradient);
}
