#include "trainer/recipes/presets.h"

#include <sys/param.h>

#include "trainer/recipes/settings.h"

const char *const tc_preset_names[] = {"spheres",     "fashion-mnist", "mnist",    "cifar10",
                                       "autoencoder", "mnist-250",     "svhn-250", "cifar10-500",
                                       "cifar10-1k",  "classifier",    NULL};

const char *const tc_method_names[] = {"topoae", "ae",      "topopca",  "vae",      "topovae",
                                       "pca",    "vanilla", "subbatch", "topo",     "decov",
                                       "vr",     "cw-cr",   "cw-vr",    "jacobian", NULL};

/* clang-format off */

/* Unmarked rows are the authors'. They give none for those marked. */
static const struct {
    size_t batch;
    double rate, weight;
} autoencoders[TC_PRESET_AUTOENCODER][TC_METHOD_PCA] = {
    [TC_PRESET_SPHERES] = {
        [TC_METHOD_TOPOAE]  = { 28, 2.727e-4, 0.4336},
        [TC_METHOD_AE]      = { 84, 6.406e-4, 0},
        [TC_METHOD_TOPOPCA] = { 24, 2.989e-3, 1.715},
        [TC_METHOD_VAE]     = { 66, 1.268e-3, 0},       /* from our search */
        [TC_METHOD_TOPOVAE] = { 86, 3.849e-3, 1.565}},  /* from our search */
    [TC_PRESET_FASHION_MNIST] = {
        [TC_METHOD_TOPOAE]  = { 95, 6.514e-3, 2.2258},
        [TC_METHOD_AE]      = { 61, 5.077e-4, 0},
        [TC_METHOD_TOPOPCA] = { 73, 3.825e-4, 0.1399},
        [TC_METHOD_VAE]     = { 61, 5.077e-4, 0},       /* as ae */
        [TC_METHOD_TOPOVAE] = { 61, 5.077e-4, 2.2258}}, /* as vae, with topoae's weight */
    [TC_PRESET_MNIST] = {
        [TC_METHOD_TOPOAE]  = {126, 1.532e-4, 0.5003},
        [TC_METHOD_AE]      = { 71, 1.248e-4, 0},
        [TC_METHOD_TOPOPCA] = { 73, 3.825e-4, 0.1399},  /* as for Fashion-MNIST */
        [TC_METHOD_VAE]     = { 71, 1.248e-4, 0},       /* as ae */
        [TC_METHOD_TOPOVAE] = {126, 1.532e-4, 0.5003}}, /* as topoae */
    [TC_PRESET_CIFAR10] = {
        [TC_METHOD_TOPOAE]  = { 82, 3.630e-4, 1.6280},
        [TC_METHOD_AE]      = { 45, 4.991e-4, 0},
        [TC_METHOD_TOPOPCA] = { 73, 3.825e-4, 0.1399},  /* as for Fashion-MNIST */
        [TC_METHOD_VAE]     = { 45, 4.991e-4, 0},       /* as ae */
        [TC_METHOD_TOPOVAE] = { 82, 3.630e-4, 1.6280}}, /* as topoae */
};

static const struct {
    tc_architecture architecture;
    unsigned rows; /* to train on, and as many to validate on */
    double rate, classifier_decay, beta;
    bool augmented;
} classifiers[] = {
    [TC_PRESET_MNIST_250]   = {TC_ARCHITECTURE_MNIST_CNN, 250, 0.1, 1e-3, 0.7, false},
    [TC_PRESET_SVHN_250]    = {TC_ARCHITECTURE_CNN13,     250, 0.5, 1e-3, 0.7, true},
    [TC_PRESET_CIFAR10_500] = {TC_ARCHITECTURE_CNN13,     500, 0.5, 1e-3, 0.7, true},
    [TC_PRESET_CIFAR10_1K]  = {TC_ARCHITECTURE_CNN13,    1000, 0.5, 5e-4, 0.7, true},
    [TC_PRESET_CLASSIFIER]  = {TC_ARCHITECTURE_MNIST_CNN,   0, 0.1, 1e-3, 0.7, false},
};

/* The authors give topo's. The others are from the middle of their grids. */
static const double classifier_weights[] = {
    [TC_METHOD_TOPO]     = 0.1,
    [TC_METHOD_DECOV]    = 1e-3,
    [TC_METHOD_VR]       = 1e-3,
    [TC_METHOD_CW_CR]    = 1e-3,
    [TC_METHOD_CW_VR]    = 1e-3,
    [TC_METHOD_JACOBIAN] = 0.01,
};

/* clang-format on */

tc_dataset_source tc_preset_source(tc_preset preset, const char *path, uint64_t seed)
{
    static const tc_dataset_kind kinds[] = {TC_DATASET_SPHERES, TC_DATASET_FASHION_MNIST,
                                            TC_DATASET_MNIST,   TC_DATASET_CIFAR10,
                                            TC_DATASET_OWN,     TC_DATASET_MNIST,
                                            TC_DATASET_SVHN,    TC_DATASET_CIFAR10,
                                            TC_DATASET_CIFAR10, TC_DATASET_OWN};
    return (tc_dataset_source){.kind = kinds[preset],
                               .path = path,
                               .seed = seed,
                               .classifies = tc_preset_classifies(preset)};
}

/* Of the user's own samples, more than half are left for training. */
static size_t fit_to(const tc_samples *samples, size_t count, size_t least)
{
    return MIN(count, MAX(least, samples->count / 2));
}

static tc_recipe autoencoder_recipe(tc_preset preset, tc_method method, const tc_samples *samples)
{
    tc_preset like = preset != TC_PRESET_AUTOENCODER ? preset
                     : samples->images               ? TC_PRESET_MNIST
                                                     : TC_PRESET_SPHERES;
    tc_recipe recipe =
        method == TC_METHOD_PCA || method == TC_METHOD_TOPOPCA ? (tc_recipe){0}
        : like == TC_PRESET_SPHERES
            ? (tc_recipe){.hidden = {32, 32}, .hidden_count = 2}
            : (tc_recipe){.hidden = {1000, 500, 250}, .hidden_count = 3, .rectify_first = true};
    recipe.latent = 2;
    recipe.validation_share = 0.15;
    recipe.test_share = 0.1;
    if (method == TC_METHOD_PCA) {
        recipe.batch = 128; /* in which it is evaluated */
        return recipe;
    }
    recipe.batch = autoencoders[like][method].batch;
    recipe.rate = autoencoders[like][method].rate;
    recipe.weight = autoencoders[like][method].weight;
    recipe.decay = 1e-5;
    recipe.epochs = 100;
    recipe.patience = 10;
    if (preset == TC_PRESET_AUTOENCODER)
        recipe.batch = fit_to(samples, recipe.batch, 2);
    /* At the rates of SPHERES, a small table's 100 epochs end long before it is fitted. */
    if (preset == TC_PRESET_AUTOENCODER && like == TC_PRESET_SPHERES)
        recipe.rate = 3e-3;
    return recipe;
}

/* The network of Table S2 halves an image four times. */
enum { LEAST_SIDE = 16 };

/* More samples get fewer epochs, so that a run has about as many steps as mnist-250. */
static void suit_own_samples(tc_recipe *recipe, const tc_samples *samples)
{
    if (MIN(samples->extent.height, samples->extent.width) < LEAST_SIDE) {
        recipe->architecture = TC_ARCHITECTURE_DENSE;
        recipe->hidden[0] = recipe->hidden[1] = 128;
        recipe->hidden_count = 2;
    }
    recipe->validation_share = 0.15;
    recipe->batch = recipe->sub_batch * fit_to(samples, recipe->batch / recipe->sub_batch, 2);
    size_t epochs = howmany(recipe->epochs * 400, samples->count);
    recipe->epochs = MIN(recipe->epochs, MAX(epochs, 5));
}

static tc_recipe classifier_recipe(tc_preset preset, tc_method method, const tc_samples *samples)
{
    bool sub_batches = method == TC_METHOD_SUBBATCH || method == TC_METHOD_TOPO;
    size_t rows = classifiers[preset].rows;
    tc_recipe recipe = {.architecture = classifiers[preset].architecture,
                        .classes = samples->labels.class_count,
                        .weight = classifier_weights[method],
                        .beta = method == TC_METHOD_TOPO ? classifiers[preset].beta : 0,
                        .batch = sub_batches ? 128 : 32,
                        .sub_batch = sub_batches ? 16 : 1,
                        .rate = classifiers[preset].rate,
                        .momentum = 0.9,
                        .decay = 1e-3,
                        .classifier_decay = classifiers[preset].classifier_decay,
                        .epochs = sub_batches ? 310 : 1240,
                        .training_rows = rows,
                        .validation_rows = MIN(rows, MAX(samples->count, rows) - rows),
                        .test_share = 0.2,
                        .crop_padding = classifiers[preset].augmented ? 2 : 0,
                        .flip = classifiers[preset].augmented};
    if (preset == TC_PRESET_CLASSIFIER)
        suit_own_samples(&recipe, samples);
    return recipe;
}

tc_recipe tc_preset_recipe(tc_preset preset, tc_method method, const tc_dataset *dataset)
{
    tc_recipe recipe = tc_preset_classifies(preset)
                           ? classifier_recipe(preset, method, &dataset->training)
                           : autoencoder_recipe(preset, method, &dataset->training);
    recipe.method = method;
    recipe.input = dataset->training.extent;
    recipe.scaling = dataset->scaling;
    recipe.bounded = tc_recipe_is_bounded(&recipe);
    if (dataset->test.count > 0)
        recipe.test_share = 0;
    return recipe;
}
