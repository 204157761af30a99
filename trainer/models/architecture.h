/* The layers that a recipe asks for. */
#ifndef TC_TRAINER_MODELS_ARCHITECTURE_H
#define TC_TRAINER_MODELS_ARCHITECTURE_H

#include "trainer/layers/layer.h"
#include "trainer/recipe.h"

typedef struct {
    const char *name;
    tc_extent input;
    tc_layer_spec layers[2 * TC_MAX_HIDDEN_LAYERS + 2];
    size_t count;
} tc_layer_list;

/* The body turns samples into codes or features, and the head turns those into reconstructions or
 * logits. Fails if the recipe's sizes make no sense, or are past the limits in docs/models.md. */
tc_status tc_list_layers(tc_layer_list *body, tc_layer_list *head, const tc_recipe *recipe,
                         tc_context *context);

#endif
