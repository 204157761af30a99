#include <math.h>

#include "trainer/layers/linear/job.h"

enum { WEIGHT, BIAS };
enum { TERMS_A_CYCLE = 24 };

static tc_status plan(tc_layer *layer, tc_context *context)
{
    size_t inputs = layer->input.channels, outputs = layer->spec.outputs;
    if (tc_extent_floats(layer->input) != inputs || inputs == 0 || outputs == 0)
        return tc_fail(context, TC_BAD_INPUT, "a linear layer maps one row of numbers to another");
    float spread = 1 / sqrtf((float)inputs);
    layer->output = (tc_extent){1, 1, outputs};
    layer->parameters[WEIGHT] = (tc_parameter){"weight", 2, {outputs, inputs}, .spread = spread};
    layer->parameters[BIAS] = (tc_parameter){"bias", 1, {outputs}, .spread = spread};
    layer->parameter_count = 2;
    if (layer->capacity.learns)
        layer->scratch_floats =
            tc_linear_scratch(MIN(layer->capacity.most_samples, TC_LINEAR_SAMPLES), inputs,
                              layer->capacity.engine.threads);
    return TC_OK;
}

static tc_linear_job job_of(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    return (tc_linear_job){.weights = &layer->parameters[WEIGHT],
                           .bias = &layer->parameters[BIAS],
                           .samples = pass->count,
                           .inputs = layer->input.channels,
                           .outputs = layer->spec.outputs,
                           .flow = *flow,
                           .update = pass->update,
                           .scratch = layer->scratch};
}

static size_t cycles_of(const tc_linear_job *job)
{
    return job->samples * job->inputs * roundup(job->outputs, TC_LINE_FLOATS) / TERMS_A_CYCLE;
}

static void forward(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    const tc_engine *engine = &layer->capacity.engine;
    tc_linear_job job = job_of(layer, flow, pass);
    if (engine->naive)
        tc_linear_forward_naively(&job);
    else
        tc_share(howmany(job.samples, tc_linear_run(job.samples)) * tc_panel_count(job.weights),
                 cycles_of(&job), TC_SELECT_KERNEL(tc_linear_forward, engine->isa), &job, engine);
}

/* A long batch goes in runs, whose gradients are kept until the last. */
static void backward(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    static const tc_update keep = {.kind = TC_UPDATE_KEEP};
    const tc_engine *engine = &layer->capacity.engine;
    tc_linear_job job = job_of(layer, flow, pass);
    size_t run = tc_even_part(pass->count, TC_LINEAR_SAMPLES);
    bool waits = pass->update && (run < pass->count || engine->naive);
    job.update = waits ? &keep : pass->update;
    for (size_t first = 0; first < pass->count; first += run) {
        job.samples = MIN(run, pass->count - first);
        job.flow.input = flow->input + first * job.inputs;
        job.flow.output_gradient = flow->output_gradient + first * job.outputs;
        if (flow->input_gradient)
            job.flow.input_gradient = flow->input_gradient + first * job.inputs;
        if (engine->naive)
            tc_linear_backward_naively(&job);
        else
            tc_share(howmany(job.inputs, TC_GEMM_HEIGHT), cycles_of(&job),
                     TC_SELECT_KERNEL(tc_linear_backward, engine->isa), &job, engine);
    }
    for (size_t k = 0; waits && k < layer->parameter_count; k++)
        tc_apply_kept_gradient(&layer->parameters[k], pass->update, engine->isa);
}

const tc_layer_kind tc_linear_layer = {plan, forward, backward};
