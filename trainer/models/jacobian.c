/* The Jacobian penalty of Hoffman et al. For a batch x of m samples and C classes, let S be the sum
 * of each sample's logits along its own random unit vector, and g the gradient of S with respect to
 * x. The penalty is C |g|^2 / 2m. Its gradient with respect to the parameters is C / m times the
 * derivative of that of S as x moves along g, which is a difference of replays at x + h g and
 * x - h g. Their mean is the training pass to within h^2 as well, so each of them also carries half
 * of the cross-entropy's gradient, which then needs no pass of its own. */
#include <math.h>
#include <string.h>

#include "trainer/models/parts.h"

/* |h g| / |x|. The replays are linear apart from the norms' statistics, so a step this long has
 * about as much error from their curvature as from rounding. */
#define RELATIVE_STEP 0x1p-11

static double squared_length(const float *values, size_t count)
{
    double sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += (double)values[k] * values[k];
    return sum;
}

static void draw_projections(float *projections, size_t classes, const tc_model_batch *batch)
{
    tc_random random = tc_batch_random(batch);
    for (size_t i = 0; i < batch->count; i++, projections += classes) {
        for (size_t k = 0; k < classes; k++)
            projections[k] = (float)tc_random_normal(&random);
        double length = sqrt(squared_length(projections, classes));
        for (size_t k = 0; k < classes; k++)
            projections[k] = (float)(projections[k] / length);
    }
}

static tc_status go_back(float **sample_gradient, const tc_model *model,
                         const float *output_gradient, const tc_pass *pass, tc_context *context)
{
    float *gradient;
    TC_TRY(tc_network_backward(&gradient, &model->head, output_gradient, pass, context));
    return tc_network_backward(sample_gradient, &model->body, gradient, pass, context);
}

/* At x + step * g, keeping the gradients. */
static tc_status replay(const tc_model *model, const tc_model_batch *batch, double step,
                        tc_pass pass, tc_context *context)
{
    size_t classes = model->recipe.classes, count = batch->count;
    float *samples = model->jacobian.samples, *direction = model->jacobian.direction;
    size_t floats = count * tc_extent_floats(model->recipe.input);
#pragma omp simd
    for (size_t k = 0; k < floats; k++)
        samples[k] = batch->samples[k] + (float)step * direction[k];
    float factor =
        step == 0 ? 0 : (float)(model->recipe.weight * (double)classes / (double)count / 2 / step);
    for (size_t k = 0; k < count * classes; k++)
        model->jacobian.output_gradient[k] =
            model->output_gradient[k] / 2 + factor * model->jacobian.projections[k];

    pass.kind = TC_PASS_REPLAY;
    pass.update = &(tc_update){.kind = TC_UPDATE_KEEP};
    const float *features, *logits;
    TC_TRY(tc_network_forward(&features, &model->body, samples, &pass, context));
    TC_TRY(tc_network_forward(&logits, &model->head, features, &pass, context));
    return go_back(NULL, model, model->jacobian.output_gradient, &pass, context);
}

tc_status tc_jacobian_backward(tc_losses *losses, const tc_model *model,
                               const tc_model_batch *batch, tc_pass pass, tc_context *context)
{
    size_t classes = model->recipe.classes;
    size_t floats = batch->count * tc_extent_floats(model->recipe.input);
    const tc_update *update = pass.update;
    pass.update = NULL;
    float *direction;
    draw_projections(model->jacobian.projections, classes, batch);
    TC_TRY(go_back(&direction, model, model->jacobian.projections, &pass, context));
    memcpy(model->jacobian.direction, direction, floats * sizeof *direction);

    double square = squared_length(direction, floats);
    losses->penalty = square * (double)classes / (double)batch->count / 2;
    double step =
        square > 0 ? RELATIVE_STEP * sqrt(squared_length(batch->samples, floats) / square) : 0;
    TC_TRY(replay(model, batch, step, pass, context));
    TC_TRY(replay(model, batch, -step, pass, context));
    for (size_t k = 0; k < model->parameter_count; k++)
        tc_apply_kept_gradient(model->parameters[k], update, model->engine.isa);
    return TC_OK;
}
