/* The inside of a model, for the files of this folder. */
#ifndef TC_TRAINER_MODELS_PARTS_H
#define TC_TRAINER_MODELS_PARTS_H

#include "trainer/losses/fit.h"
#include "trainer/models/methods.h"
#include "trainer/models/model.h"

struct tc_model {
    tc_recipe recipe;
    tc_method_traits traits;
    tc_engine engine;
    tc_network body, head; /* encoder and decoder, or features and classifier */
    size_t code_size;
    tc_parameter latent_scale; /* of a topological autoencoder; else it has no values */
    tc_parameter **parameters;
    size_t parameter_count;
    size_t bytes; /* of the networks and the block */

    /* Arrays for one batch, all in `block`. Those that the method has no use for are empty. */
    char *block;
    float *output_gradient;
    tc_edge *edges;
    void *penalty_scratch;
    struct {
        float *codes, *draws, *gradient;
    } sampled;
    struct {
        float *copies, *codes, *gradient;
        uint32_t *classes;
    } picked;
    struct {
        float *projections, *direction, *samples, *output_gradient;
    } jacobian;
};

static inline tc_rows tc_rows_from(const tc_network *network, const float *values, size_t count)
{
    return (tc_rows){values, count, tc_extent_floats(network->output)};
}

/* The stream of a batch's sampled codes or projections. */
tc_random tc_batch_random(const tc_model_batch *batch);

/* Returns the method's penalty, or 0 if it has none. Unless `gradient` is NULL, it takes in the
 * weighted gradient with respect to the codes, and the latent scale is updated. */
double tc_penalise(float *gradient, const tc_model *model, const float *codes,
                   const tc_model_batch *members, const tc_update *update);

/* One pass of a batch, and its way back unless the pass only evaluates. They leave out the total.
 */
typedef tc_status tc_model_pass(tc_losses *losses, const tc_model *model,
                                const tc_model_batch *batch, tc_pass pass, tc_context *context);
tc_model_pass tc_autoencoder_pass, tc_classifier_pass;

/* The way back for TC_METHOD_JACOBIAN, once `output_gradient` is that of the cross-entropy. */
tc_model_pass tc_jacobian_backward;

#endif
