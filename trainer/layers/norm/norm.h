/* The memory of a batch norm.
 *
 * Norm and rectifier are monotone in each channel, rising or falling with the sign of its weight.
 * So a norm that pools picks each window's winner from its raw input, while it measures that, and
 * only the winners are normalised. */
#ifndef TC_TRAINER_LAYERS_NORM_NORM_H
#define TC_TRAINER_LAYERS_NORM_NORM_H

#include <sys/param.h>

#include "trainer/layers/layer.h"

enum { TC_NORM_WEIGHT, TC_NORM_BIAS, TC_NORM_MEAN, TC_NORM_VARIANCE, TC_NORM_PARAMETERS };

/* Each array of channels takes so many floats. Channels that are fewer than a vector's lanes are
 * repeated along it. */
static inline size_t tc_norm_pitch(const tc_layer *layer)
{
    return roundup(layer->input.channels, TC_LINE_FLOATS);
}

/* What a forward pass leaves in `kept`. It maps x to (x - mean) * scale + bias. */
typedef struct {
    float *mean, *scale, *bias;
    float *precision; /* one over the deviation */
    float *direction; /* the sign of the weight */
    float *winners;   /* if it pools, the inputs that became outputs */
} tc_norm_record;

enum { TC_NORM_RECORD_ARRAYS = 5 };

static inline size_t tc_norm_record_floats(const tc_layer *layer)
{
    size_t winners = layer->capacity.most_samples * tc_extent_floats(layer->output);
    return TC_NORM_RECORD_ARRAYS * tc_norm_pitch(layer) +
           (layer->spec.pools ? roundup(winners, TC_LINE_FLOATS) : 0);
}

/* A replay has its own. */
static inline tc_norm_record tc_norm_record_of(const tc_layer *layer, tc_pass_kind kind)
{
    size_t pitch = tc_norm_pitch(layer);
    float *at = layer->kept + (kind == TC_PASS_REPLAY ? tc_norm_record_floats(layer) : 0);
    return (tc_norm_record){at,
                            at + pitch,
                            at + 2 * pitch,
                            at + 3 * pitch,
                            at + 4 * pitch,
                            at + TC_NORM_RECORD_ARRAYS * pitch};
}

/* A batch is cut into parts by its size alone. Each has two arrays of sums in `scratch`. */
enum { TC_NORM_MOST_PARTS = 64 };

TC_DECLARE_KERNEL(tc_layer_pass, tc_norm_forward);
TC_DECLARE_KERNEL(tc_layer_pass, tc_norm_backward);

#endif
