/* What sets the methods' models and losses apart. */
#ifndef TC_TRAINER_MODELS_METHODS_H
#define TC_TRAINER_MODELS_METHODS_H

#include "trainer/losses/penalty.h"
#include "trainer/recipe.h"

typedef struct {
    const tc_penalty_kind *penalty; /* on the codes or features; may be NULL */
    bool linear;                    /* an autoencoder of one linear layer each way */
    bool variational;               /* both networks give Gaussians */
    bool jacobian;                  /* the penalty is on the derivative of the logits */
} tc_method_traits;

tc_method_traits tc_traits_of(tc_method method);

#endif
