#include <string.h>

#include "trainer/layers/linear/job.h"

static void multiply(tc_product product, tc_operand a, tc_operand b)
{
    tc_context never_cancelled = {.threads = 1};
    (void)tc_gemm_naive(product, a, b, &never_cancelled);
}

void tc_linear_forward_naively(const tc_linear_job *job)
{
    for (size_t i = 0; i < job->samples; i++)
        memcpy(job->flow.output + i * job->outputs, job->bias->values,
               job->outputs * sizeof(float));
    for (size_t index = 0; index < tc_panel_count(job->weights); index++) {
        tc_panel panel = tc_nth_panel(job->weights, index);
        tc_operand weights =
            tc_columns_of(job->weights->values + panel.offset, job->inputs, panel.width);
        weights.count = panel.outputs;
        multiply((tc_product){job->flow.output + panel.first, job->outputs, true},
                 tc_rows_of(job->flow.input, job->samples, job->inputs), weights);
    }
}

void tc_linear_backward_naively(const tc_linear_job *job)
{
    static const float one = 1;
    for (size_t index = 0; index < tc_panel_count(job->weights); index++) {
        tc_panel panel = tc_nth_panel(job->weights, index);
        const float *gradient = job->flow.output_gradient + panel.first;
        tc_operand by_sample = tc_rows_of(gradient, job->samples, job->outputs);
        tc_operand by_output = tc_columns_of(gradient, job->samples, job->outputs);
        tc_operand weights =
            tc_rows_of(job->weights->values + panel.offset, job->inputs, panel.width);
        by_sample.depth = weights.depth = by_output.count = panel.outputs;
        if (job->flow.input_gradient)
            multiply((tc_product){job->flow.input_gradient, job->inputs, index > 0}, by_sample,
                     weights);
        if (!job->update)
            continue;
        multiply((tc_product){job->weights->gradient + panel.offset, panel.width, true},
                 tc_columns_of(job->flow.input, job->samples, job->inputs), by_output);
        multiply((tc_product){job->bias->gradient + panel.first, 0, true},
                 (tc_operand){&one, 1, .depth = job->samples}, by_output);
    }
}
