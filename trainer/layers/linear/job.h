/* A fully connected layer's passes. Its weights do not fit in the second-level cache, so each pass
 * goes through them once, and fetches those that come next during its arithmetic. */
#ifndef TC_TRAINER_LAYERS_LINEAR_JOB_H
#define TC_TRAINER_LAYERS_LINEAR_JOB_H

#include <sys/param.h>

#include "core/gemm/kernel.h"
#include "trainer/layers/layer.h"

typedef struct {
    const tc_parameter *weights, *bias;
    size_t samples, inputs, outputs;
    tc_flow flow;
    const tc_update *update;
    float *scratch;
} tc_linear_job;

/* The size of nearly equal parts of at most `most`. */
static inline size_t tc_even_part(size_t total, size_t most)
{
    return howmany(total, howmany(total, most));
}

/* Forward, an item is one panel for one run of so many samples. */
static inline size_t tc_linear_run(size_t samples)
{
    return roundup(tc_even_part(samples, 192), TC_GEMM_HEIGHT);
}

TC_DECLARE_KERNEL(tc_share_task, tc_linear_forward);

/* Backward, an item is a strip of TC_GEMM_HEIGHT inputs, so nothing is summed across threads. A job
 * has at most TC_LINEAR_SAMPLES. The scratch is padded rows of samples: one for each input's
 * gradient, one for each input of whole strips, and for each thread two blocks of
 * TC_LINEAR_OUTPUTS. */
enum { TC_LINEAR_SAMPLES = 256, TC_LINEAR_OUTPUTS = 128 };

static inline size_t tc_linear_scratch(size_t samples, size_t inputs, int threads)
{
    size_t rows =
        inputs + roundup(inputs, TC_GEMM_HEIGHT) + 2 * (size_t)threads * TC_LINEAR_OUTPUTS;
    return rows * roundup(samples, TC_LINE_FLOATS);
}

TC_DECLARE_KERNEL(tc_share_task, tc_linear_backward);

/* The same through tc_gemm_naive. Going backward, the parameters' gradients are only kept. */
void tc_linear_forward_naively(const tc_linear_job *job);
void tc_linear_backward_naively(const tc_linear_job *job);

#endif
