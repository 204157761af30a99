#include "trainer/models/parts.h"

static tc_fit reconstruct(const tc_model *model, const float *outputs, const tc_model_batch *batch)
{
    tc_isa isa = model->engine.isa;
    tc_reconstruction_loss *loss = model->traits.variational
                                       ? TC_SELECT_KERNEL(tc_gaussian_likelihood, isa)
                                       : TC_SELECT_KERNEL(tc_squared_error, isa);
    return loss(model->output_gradient, outputs,
                (tc_rows){batch->samples, batch->count, tc_extent_floats(model->recipe.input)});
}

tc_status tc_autoencoder_pass(tc_losses *losses, const tc_model *model, const tc_model_batch *batch,
                              tc_pass pass, tc_context *context)
{
    const float *encoded, *outputs;
    TC_TRY(tc_network_forward(&encoded, &model->body, batch->samples, &pass, context));
    tc_rows gaussians = tc_rows_from(&model->body, encoded, pass.count);
    const float *codes = encoded;
    if (model->traits.variational) {
        tc_random random = tc_batch_random(batch);
        tc_sample_codes(model->sampled.codes, model->sampled.draws, gaussians, &random);
        codes = model->sampled.codes;
    }
    TC_TRY(tc_network_forward(&outputs, &model->head, codes, &pass, context));
    tc_fit fit = reconstruct(model, outputs, batch);

    bool learns = pass.kind == TC_PASS_TRAIN;
    float *gradient = NULL;
    if (learns)
        TC_TRY(
            tc_network_backward(&gradient, &model->head, model->output_gradient, &pass, context));
    losses->penalty = tc_penalise(gradient, model, codes, batch, pass.update);
    if (model->traits.variational) {
        fit.loss += tc_code_divergence(learns ? model->sampled.gradient : NULL, gaussians,
                                       model->sampled.draws, gradient,
                                       tc_extent_floats(model->recipe.input));
        gradient = model->sampled.gradient;
    }
    losses->fit = fit.loss;
    losses->error = fit.error;
    return learns ? tc_network_backward(NULL, &model->body, gradient, &pass, context) : TC_OK;
}
