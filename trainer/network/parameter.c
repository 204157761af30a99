#include "trainer/network/parameter.h"

#include <string.h>
#include <sys/param.h>

#include "core/gemm/kernel.h"

enum { ARRAYS = 4 };

size_t tc_parameter_items(const tc_parameter *parameter)
{
    size_t items = 1;
    for (size_t axis = 0; axis < parameter->rank; axis++)
        items *= parameter->sizes[axis];
    return items;
}

size_t tc_parameter_lay_out(tc_parameter *parameter, tc_isa isa)
{
    const tc_gemm_kernel *kernel = TC_SELECT_KERNEL(tc_micro_kernel, isa);
    parameter->panel_width = kernel->width;
    parameter->lanes = kernel->lanes;
    size_t floats = parameter->rank < 2 ? tc_parameter_items(parameter)
                                        : roundup(parameter->sizes[0], kernel->lanes) *
                                              tc_parameter_depth(parameter);
    parameter->floats = roundup(floats, TC_LINE_FLOATS);
    return ARRAYS * parameter->floats;
}

void tc_parameter_place(tc_parameter *parameter, float *zeroed_room)
{
    float **arrays[ARRAYS] = {&parameter->values, &parameter->momentum, &parameter->squares,
                              &parameter->gradient};
    for (size_t k = 0; k < ARRAYS; k++)
        *arrays[k] = zeroed_room + k * parameter->floats;
}

/* A cache line of outputs at a time, so that neither side is fetched twice. */
static void copy_weights(float *to, const float *from, const tc_parameter *weights, bool exporting)
{
    size_t depth = tc_parameter_depth(weights), inputs = weights->sizes[1], taps = depth / inputs;
    for (size_t first = 0; first < weights->sizes[0]; first += weights->lanes) {
        tc_panel panel = tc_nth_panel(weights, first / weights->panel_width);
        size_t outputs = MIN(weights->lanes, weights->sizes[0] - first);
        for (size_t input = 0; input < inputs; input++)
            for (size_t tap = 0; tap < taps; tap++) {
                size_t plain = first * depth + input * taps + tap;
                size_t stored =
                    panel.offset + (tap * inputs + input) * panel.width + first - panel.first;
                for (size_t c = 0; c < outputs; c++, plain += depth, stored++)
                    to[exporting ? plain : stored] = from[exporting ? stored : plain];
            }
    }
}

static void copy(float *to, const float *from, const tc_parameter *parameter, bool exporting)
{
    if (parameter->rank < 2)
        memcpy(to, from, tc_parameter_items(parameter) * sizeof *to);
    else
        copy_weights(to, from, parameter, exporting);
}

void tc_parameter_export(float *plain, const float *stored, const tc_parameter *parameter)
{
    copy(plain, stored, parameter, true);
}

void tc_parameter_import(float *stored, const float *plain, const tc_parameter *parameter)
{
    copy(stored, plain, parameter, false);
}

void tc_parameter_draw(const tc_parameter *parameter, tc_random *random)
{
    /* The gradient is zero between steps, so it can lend its room. */
    float *plain = parameter->gradient;
    size_t items = tc_parameter_items(parameter);
    for (size_t k = 0; k < items; k++)
        plain[k] =
            parameter->start + parameter->spread * (float)(2 * tc_random_uniform(random) - 1);
    tc_parameter_import(parameter->values, plain, parameter);
    memset(plain, 0, items * sizeof *plain);
}
