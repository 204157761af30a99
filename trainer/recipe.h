/* Everything that decides the result of a training run, apart from its data. */
#ifndef TC_TRAINER_RECIPE_H
#define TC_TRAINER_RECIPE_H

#include <stdbool.h>
#include <stdint.h>

#include "trainer/data/scaling.h"

typedef enum {
    TC_METHOD_TOPOAE,
    TC_METHOD_AE,
    TC_METHOD_TOPOPCA,
    TC_METHOD_VAE,
    TC_METHOD_TOPOVAE,
    TC_METHOD_PCA,
    /* The rest train classifiers. */
    TC_METHOD_VANILLA,
    TC_METHOD_SUBBATCH,
    TC_METHOD_TOPO,
    TC_METHOD_DECOV,
    TC_METHOD_VR,
    TC_METHOD_CW_CR,
    TC_METHOD_CW_VR,
    TC_METHOD_JACOBIAN
} tc_method;

static inline bool tc_method_classifies(tc_method method)
{
    return method >= TC_METHOD_VANILLA;
}

typedef enum {
    TC_ARCHITECTURE_DENSE,     /* the recipe's hidden layers */
    TC_ARCHITECTURE_MNIST_CNN, /* Table S2 */
    TC_ARCHITECTURE_CNN13      /* Table S1 */
} tc_architecture;

enum { TC_MAX_HIDDEN_LAYERS = 32 };

typedef struct {
    tc_method method;
    uint64_t seed;

    /* The model. */
    tc_architecture architecture;
    tc_extent input; /* from the data; an autoencoder's is one pixel */
    size_t classes;  /* from the data */
    size_t hidden[TC_MAX_HIDDEN_LAYERS], hidden_count;
    size_t latent;      /* an autoencoder's code */
    bool rectify_first; /* linear, ReLU, norm; or else linear, norm, ReLU */
    /* An autoencoder's inputs lie in [-1, 1]: it ends in tanh, and distances between inputs are
     * divided by their greatest possible value, not by the batch's greatest. */
    bool bounded;

    /* The loss. */
    double weight; /* lambda, of whichever penalty the method has */
    double beta;

    /* The optimiser. */
    size_t batch;
    size_t sub_batch; /* if above 1, a batch is runs of so many samples of one class */
    double rate, momentum, decay, classifier_decay;

    /* The schedule. */
    size_t epochs;   /* an autoencoder's most; the length of a classifier's cosine */
    size_t patience; /* an autoencoder stops after so many epochs with no better validation loss */
    size_t steps;    /* unless 0, exactly so many are taken, with no validation on the way */

    /* The data. The rows are as in tc_split_options, and depend on no other part but the seed. */
    size_t split, training_rows, validation_rows;
    double validation_share, test_share;
    tc_scaling_kind scaling; /* a run sets `bounded` from it */
    size_t crop_padding;
    bool flip;
} tc_recipe;

#endif
