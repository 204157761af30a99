/* How well a network's outputs fit their targets. Each loss is a mean over the batch, and sets
 * `gradient`, which is shaped like the outputs. */
#ifndef TC_TRAINER_LOSSES_FIT_H
#define TC_TRAINER_LOSSES_FIT_H

#include "core/numbers/random.h"
#include "core/runtime/isa.h"
#include "trainer/losses/rows.h"

typedef struct {
    double loss;
    double error; /* the mean squared error, or the share that is misclassified */
} tc_fit;

typedef tc_fit tc_reconstruction_loss(float *gradient, const float *outputs, tc_rows targets);

/* The mean over all items. */
TC_DECLARE_KERNEL(tc_reconstruction_loss, tc_squared_error);

/* Row i stands for copies[i] members of the batch, or for one if `copies` is NULL. Of equal logits,
 * the first is the prediction. */
tc_fit tc_cross_entropy(float *gradient, tc_rows logits, const uint32_t *classes,
                        const float *copies);

/* A row of Gaussians holds their means, and then as many logarithms of their variances. Those are
 * clamped to this far from zero, with no gradient beyond. */
enum { TC_MOST_LOG_VARIANCE = 20 };

/* The negative log-likelihood of a target, as a mean over all items. The outputs are Gaussians. */
TC_DECLARE_KERNEL(tc_reconstruction_loss, tc_gaussian_likelihood);

/* Draws one code from each row of Gaussians, and keeps the standard normal `draws`. */
void tc_sample_codes(float *codes, float *draws, tc_rows gaussians, tc_random *random);

/* The Kullback-Leibler divergence of a row from the standard normal distribution, divided by the
 * `columns` of an input like the likelihood. Unless it is NULL, `gradient` also takes in
 * `code_gradient`, which is that of the other losses with respect to the sampled codes. */
double tc_code_divergence(float *gradient, tc_rows gaussians, const float *draws,
                          const float *code_gradient, size_t columns);

#endif
