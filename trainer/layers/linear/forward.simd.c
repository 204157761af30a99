#include "core/gemm/sums.h"
#include "trainer/layers/linear/job.h"

enum { LANES = TC_FLOAT_LANES, HEIGHT = TC_GEMM_HEIGHT, BLOCK_INPUTS = 512 };

/* Some inputs of some samples meet one panel. */
typedef struct {
    size_t sample, samples;
    size_t input, inputs;
    tc_panel panel;
    const float *next; /* the weights to fetch meanwhile */
} block;

TC_INLINE void multiply(const tc_linear_job *job, const block *at, int vectors)
{
    size_t width = (size_t)vectors * LANES, depth = at->inputs, end = at->sample + at->samples;
    const float *weights = job->weights->values + at->panel.offset + at->input * width;
    const float *bias = job->bias->values + at->panel.first, *next = at->next;
    size_t pace = MIN(howmany(2 * width, howmany(at->samples, HEIGHT)), TC_LINE_FLOATS);
    for (size_t sample = at->sample; sample < end; sample += HEIGHT) {
        const float *lines[HEIGHT], *items = weights;
#pragma GCC unroll 6
        for (size_t r = 0; r < HEIGHT; r++)
            lines[r] = job->flow.input + MIN(sample + r, end - 1) * job->inputs + at->input;
        tc_product product = {job->flow.output + sample * job->outputs + at->panel.first,
                              job->outputs, at->input > 0};
        tc_sums sums;
        TC_EACH_SUM (r, v, vectors)
            sums[r][v] = product.accumulate ? tc_vf_all(0) : tc_vf_load(bias + v * LANES);
        size_t k = 0;
        for (; k + 2 <= depth; k += 2, items += 2 * width, next += pace) {
            __builtin_prefetch(next, 0, 2);
            tc_add_terms(sums, lines, k, items, vectors);
            tc_add_terms(sums, lines, k + 1, items + width, vectors);
        }
        if (k < depth)
            tc_add_terms(sums, lines, k, items, vectors);
        tc_deliver_sums(product, sums, end - sample, at->panel.outputs, vectors);
    }
}

static void multiply_panels(const tc_linear_job *job, block at, size_t first, size_t end)
{
    size_t depth = tc_even_part(job->inputs, BLOCK_INPUTS);
    for (at.input = 0; at.input < job->inputs; at.input += depth)
        for (size_t index = first; index < end; index++) {
            bool wraps = index + 1 == end && at.input + depth < job->inputs;
            tc_panel next = tc_nth_panel(job->weights, wraps ? first : MIN(index + 1, end - 1));
            at.next = job->weights->values + next.offset + (at.input + wraps * depth) * next.width;
            at.inputs = MIN(depth, job->inputs - at.input);
            at.panel = tc_nth_panel(job->weights, index);
            TC_WITH_VECTORS(at.panel.outputs, multiply, job, &at);
        }
}

void TC_KERNEL(tc_linear_forward)(const void *data, size_t first, size_t end, int thread)
{
    (void)thread;
    const tc_linear_job *job = data;
    size_t panels = tc_panel_count(job->weights), run = tc_linear_run(job->samples);
    while (first < end) {
        size_t sample = first / panels * run, panel = first % panels;
        size_t count = MIN(panels - panel, end - first);
        multiply_panels(job, (block){sample, .samples = MIN(run, job->samples - sample)}, panel,
                        panel + count);
        first += count;
    }
}
