/* The papers' recipes, and those for the user's own data. */
#ifndef TC_TRAINER_RECIPES_PRESETS_H
#define TC_TRAINER_RECIPES_PRESETS_H

#include "trainer/data/dataset.h"
#include "trainer/recipe.h"

typedef enum {
    TC_PRESET_SPHERES,
    TC_PRESET_FASHION_MNIST,
    TC_PRESET_MNIST,
    TC_PRESET_CIFAR10,
    TC_PRESET_AUTOENCODER,
    /* The rest train classifiers. */
    TC_PRESET_MNIST_250,
    TC_PRESET_SVHN_250,
    TC_PRESET_CIFAR10_500,
    TC_PRESET_CIFAR10_1K,
    TC_PRESET_CLASSIFIER
} tc_preset;

/* Indexed by tc_preset and by tc_method, and ended by NULL. */
extern const char *const tc_preset_names[];
extern const char *const tc_method_names[];

static inline bool tc_preset_classifies(tc_preset preset)
{
    return preset >= TC_PRESET_MNIST_250;
}

/* For tc_load_dataset. `path` may be NULL. */
tc_dataset_source tc_preset_source(tc_preset preset, const char *path, uint64_t seed);

/* With seed 0 and split 0. The method must be for the preset's kind of model. */
tc_recipe tc_preset_recipe(tc_preset preset, tc_method method, const tc_dataset *dataset);

#endif
