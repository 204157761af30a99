/* The ways to compute a convolution. All give the same result, up to rounding. */
#ifndef TC_TRAINER_LAYERS_CONVOLUTION_METHOD_H
#define TC_TRAINER_LAYERS_CONVOLUTION_METHOD_H

#include "trainer/layers/layer.h"

enum { TC_CONVOLUTION_WEIGHTS, TC_CONVOLUTION_BIAS }; /* the layer's parameters */

typedef struct {
    size_t (*scratch_floats)(const tc_layer *layer);
    tc_layer_pass *forward, *backward;
} tc_convolution_method;

extern const tc_convolution_method tc_naive_convolution;

#endif
