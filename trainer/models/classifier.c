#include <string.h>

#include "trainer/models/parts.h"

static const float *count_copies(const tc_model *model, const tc_model_batch *batch)
{
    if (!batch->picks)
        return NULL;
    float *copies = model->picked.copies;
    memset(copies, 0, batch->sample_count * sizeof *copies);
    for (size_t i = 0; i < batch->count; i++)
        copies[batch->picks[i]]++;
    return copies;
}

/* Penalties see every member, and a sample's gradient is the sum of its copies'. */
static double penalise_picks(float *gradient, const tc_model *model, const float *features,
                             const tc_model_batch *batch)
{
    size_t size = model->code_size;
    for (size_t i = 0; i < batch->count; i++) {
        memcpy(model->picked.codes + i * size, features + batch->picks[i] * size,
               size * sizeof *features);
        model->picked.classes[i] = batch->classes[batch->picks[i]];
    }
    memset(model->picked.gradient, 0, batch->count * size * sizeof *gradient);
    tc_model_batch members = {.count = batch->count, .classes = model->picked.classes};
    double penalty =
        tc_penalise(model->picked.gradient, model, model->picked.codes, &members, NULL);
    for (size_t i = 0; i < batch->count; i++) {
        float *sum = gradient + batch->picks[i] * size;
        const float *term = model->picked.gradient + i * size;
#pragma omp simd
        for (size_t k = 0; k < size; k++)
            sum[k] += term[k];
    }
    return penalty;
}

tc_status tc_classifier_pass(tc_losses *losses, const tc_model *model, const tc_model_batch *batch,
                             tc_pass pass, tc_context *context)
{
    pass.copies = count_copies(model, batch);
    const float *features, *logits;
    TC_TRY(tc_network_forward(&features, &model->body, batch->samples, &pass, context));
    TC_TRY(tc_network_forward(&logits, &model->head, features, &pass, context));
    tc_fit fit =
        tc_cross_entropy(model->output_gradient, tc_rows_from(&model->head, logits, pass.count),
                         batch->classes, pass.copies);
    losses->fit = fit.loss;
    losses->error = fit.error;
    if (pass.kind == TC_PASS_EVALUATE)
        return TC_OK;
    if (model->traits.jacobian)
        return tc_jacobian_backward(losses, model, batch, pass, context);

    float *gradient;
    TC_TRY(tc_network_backward(&gradient, &model->head, model->output_gradient, &pass, context));
    losses->penalty = batch->picks && model->traits.penalty
                          ? penalise_picks(gradient, model, features, batch)
                          : tc_penalise(gradient, model, features, batch, NULL);
    return tc_network_backward(NULL, &model->body, gradient, &pass, context);
}
