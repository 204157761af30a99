/* The ways to compute a convolution. All give the same result, up to rounding. */
#ifndef TC_TRAINER_LAYERS_CONVOLUTION_METHOD_H
#define TC_TRAINER_LAYERS_CONVOLUTION_METHOD_H

#include <sys/param.h>

#include "trainer/layers/layer.h"

/* One pass, or the run of its samples that one thread takes. */
typedef struct {
    const tc_parameter *weights, *bias;
    tc_extent input, output;
    size_t window, padding;
    tc_isa isa;

    size_t count;
    tc_flow flow;
    /* With an input gradient: the weights of each output in a row, in the order of a panel. */
    float *transposed;
    size_t transposed_pitch;
    /* Unless NULL, going backward adds the samples' gradients to these, which start as zeros and
     * have the parameters' layout. */
    float *weight_gradient, *bias_gradient;
    float *shared, *room; /* scratch for all threads, and for this one */
} tc_convolution;

typedef struct {
    size_t sample_cycles, fixed_cycles; /* roughly; the second is what this method alone adds */
    size_t shared_floats, room_floats;  /* whole cache lines */
} tc_convolution_cost;

typedef void tc_convolution_step(const tc_convolution *job);

typedef struct {
    /* Of a pass of job->count samples. Fewer never take more floats. */
    tc_convolution_cost (*cost)(const tc_convolution *job, bool backward);
    /* Unless NULL, fills `shared` before an output or an input gradient is found. */
    void (*prepare)(const tc_convolution *job, const tc_engine *engine);
    tc_convolution_step *forward, *backward;
} tc_convolution_method;

extern const tc_convolution_method tc_naive_convolution, tc_direct_convolution, tc_grey_convolution,
    tc_winograd_convolution;

/* The choice never depends on the threads. Going forward it does not depend on `count` either, so
 * a sample's output is the same in any batch. */
const tc_convolution_method *tc_convolution_method_of(const tc_layer *layer, size_t count,
                                                      bool backward);

/* An odd number of cache lines, so that rows so far apart do not compete for the cache's sets. */
static inline size_t tc_odd_lines(size_t floats)
{
    return (howmany(floats, TC_LINE_FLOATS) | 1) * TC_LINE_FLOATS;
}

/* The job of `count` samples from `first`. */
static inline tc_convolution tc_convolution_part(const tc_convolution *job, size_t first,
                                                 size_t count)
{
    size_t inputs = first * tc_extent_floats(job->input);
    size_t outputs = first * tc_extent_floats(job->output);
    tc_convolution part = *job;
    part.count = count;
    part.flow.input += inputs;
    if (part.flow.output)
        part.flow.output += outputs;
    if (part.flow.output_gradient)
        part.flow.output_gradient += outputs;
    if (part.flow.input_gradient)
        part.flow.input_gradient += inputs;
    return part;
}

#endif
