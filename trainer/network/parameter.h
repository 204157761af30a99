/* A tensor that a model learns or tracks, with the optimiser's state beside it. */
#ifndef TC_TRAINER_NETWORK_PARAMETER_H
#define TC_TRAINER_NETWORK_PARAMETER_H

#include "core/numbers/random.h"
#include "core/runtime/context.h"

enum {
    TC_PARAMETER_NAME_BYTES = 48,
    TC_LINE_FLOATS = 16 /* of a cache line, and of the widest vector */
};

/* Ranks 0 and 1 are stored in order. Weights, of shape (outputs, inputs) or (outputs, inputs,
 * height, width), stay in the layout that the product's kernel reads: see tc_panel. */
typedef struct {
    char name[TC_PARAMETER_NAME_BYTES]; /* PyTorch's, like the shape */
    size_t rank, sizes[4];
    float start, spread; /* it starts uniform within `spread` of `start` */
    bool statistic;      /* tracked by its layer, and not by the optimiser */
    float decay;         /* so much of the value is added to the gradient */

    /* Set by tc_parameter_lay_out. Each array has `floats` items, whole cache lines, in one layout.
     * The padding is zero, and stays zero as long as its gradient is. */
    size_t floats, panel_width, lanes;
    float *values, *gradient;
    float *momentum, *squares; /* Adam's two averages; SGD has only the first */
} tc_parameter;

/* Sets the sizes of the layout, and returns the floats that tc_parameter_place hands out. */
size_t tc_parameter_lay_out(tc_parameter *parameter, tc_isa isa);
void tc_parameter_place(tc_parameter *parameter, float *zeroed_room);

/* The weights of `outputs` adjacent outputs. Item k of output `first` + c is at
 * offset + k * width + c, where k = (y * kernel width + x) * inputs + input. */
typedef struct {
    size_t first, outputs;
    size_t offset, width; /* the width is whole vectors */
} tc_panel;

static inline size_t tc_parameter_depth(const tc_parameter *weights)
{
    return weights->sizes[1] * (weights->rank == 4 ? weights->sizes[2] * weights->sizes[3] : 1);
}

static inline size_t tc_panel_count(const tc_parameter *weights)
{
    return (weights->sizes[0] + weights->panel_width - 1) / weights->panel_width;
}

static inline tc_panel tc_nth_panel(const tc_parameter *weights, size_t index)
{
    size_t first = index * weights->panel_width, left = weights->sizes[0] - first;
    size_t outputs = left < weights->panel_width ? left : weights->panel_width;
    return (tc_panel){first, outputs, first * tc_parameter_depth(weights),
                      (outputs + weights->lanes - 1) & ~(weights->lanes - 1)};
}

/* The product of the sizes. */
size_t tc_parameter_items(const tc_parameter *parameter);

/* Between one of the parameter's four arrays and PyTorch's order. */
void tc_parameter_export(float *plain, const float *stored, const tc_parameter *parameter);
void tc_parameter_import(float *stored, const float *plain, const tc_parameter *parameter);

/* Draws the starting values, which do not depend on the layout. */
void tc_parameter_draw(const tc_parameter *parameter, tc_random *random);

#endif
