/* What a model refuses, how it starts, and what its results do not depend on. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/harness.h"
#include "trainer/models/model.h"

static tc_recipe small_recipe(tc_method method)
{
    return (tc_recipe){method,      .input = {1, 1, 300}, .classes = 3,  .hidden = {70},
                       1,           .latent = 2,          .weight = 0.1, .beta = 0.7,
                       .batch = 64, .sub_batch = 16};
}

static tc_model *create(const tc_recipe *recipe, int threads, bool learns)
{
    tc_model *model;
    tc_engine engine = {tc_best_isa(), .threads = threads};
    REQUIRE(tc_model_create(&model, recipe, &engine, learns, test_context()) == TC_OK);
    return model;
}

static void check_refusal(tc_recipe recipe, tc_status expected, const char *words)
{
    tc_model *model;
    test_describe("%s", words);
    tc_engine engine = {.threads = 1};
    CHECK(tc_model_create(&model, &recipe, &engine, true, test_context()) == expected);
    CHECK(!model && strstr(test_context()->message, words));
    tc_model_free(model);
}

#define REFUSES(method, changes, status, words)                                                    \
    do {                                                                                           \
        tc_recipe r = small_recipe(TC_METHOD_##method);                                            \
        (changes);                                                                                 \
        check_refusal(r, status, words);                                                           \
    } while (0)

TEST(recipes_that_make_no_sense_are_refused)
{
    REFUSES(AE, r.batch = 1, TC_BAD_INPUT, "at least 2 members");
    REFUSES(AE, r.latent = 0, TC_BAD_INPUT, "size of a code");
    REFUSES(AE, r.hidden[0] = 0, TC_BAD_INPUT, "width of a layer");
    REFUSES(AE, r.architecture = TC_ARCHITECTURE_CNN13, TC_BAD_INPUT, "dense");
    REFUSES(VANILLA, r.classes = 1, TC_BAD_INPUT, "number of classes");
    REFUSES(VANILLA, r.hidden_count = 0, TC_BAD_INPUT, "needs a hidden layer");
    REFUSES(TOPO, r.sub_batch = 1, TC_BAD_INPUT, "sub-batches of at least 2");
    REFUSES(TOPO, r.sub_batch = 5, TC_BAD_INPUT, "not made of sub-batches of 5");
    REFUSES(TOPO, (r.architecture = TC_ARCHITECTURE_MNIST_CNN, r.input = (tc_extent){28, 15, 1}),
            TC_BAD_INPUT, "at least 16 by 16");
    REFUSES(TOPO, (r.architecture = TC_ARCHITECTURE_CNN13, r.input = (tc_extent){11, 32, 3}),
            TC_BAD_INPUT, "at least 12 by 12");
}

TEST(recipes_past_a_limit_are_refused)
{
    REFUSES(TOPOAE, r.batch = 513, TC_LIMIT, "batch of at most 512");
    REFUSES(TOPO, r.batch = r.sub_batch = 513, TC_LIMIT, "sub-batch of at most 512");
    REFUSES(AE, r.batch = SIZE_MAX, TC_LIMIT, "size of a batch");
    REFUSES(AE, r.hidden[0] = SIZE_MAX / 2, TC_LIMIT, "width of a layer");
    REFUSES(AE, r.hidden_count = TC_MAX_HIDDEN_LAYERS + 1, TC_LIMIT, "number of hidden layers");
    REFUSES(VANILLA, (r.input = (tc_extent){1 << 22, 1 << 22, 1 << 20}), TC_LIMIT, "a sample");
    REFUSES(AE, r.hidden[0] = r.input.channels = 1 << 20, TC_NO_MEMORY, "memory");
}

static tc_model_batch random_batch(const tc_recipe *recipe, uint32_t *classes)
{
    size_t floats = recipe->batch * tc_extent_floats(recipe->input);
    float *samples = calloc(floats + TC_SLACK_FLOATS, sizeof *samples);
    REQUIRE(samples);
    tc_random random = test_random(0);
    for (size_t k = 0; k < floats; k++)
        samples[k] = (float)tc_random_uniform(&random) - 0.5F;
    for (size_t i = 0; i < recipe->batch; i++)
        classes[i] = (uint32_t)(i / recipe->sub_batch % recipe->classes);
    return (tc_model_batch){samples, recipe->batch, recipe->batch, .classes = classes};
}

static bool same_parameters(const tc_model *a, const tc_model *b)
{
    size_t count;
    tc_parameter *const *of_a = tc_model_parameters(&count, a);
    tc_parameter *const *of_b = tc_model_parameters(&count, b);
    bool same = true;
    for (size_t k = 0; k < count; k++)
        same &= !memcmp(of_a[k]->values, of_b[k]->values, of_a[k]->floats * sizeof(float));
    return same;
}

TEST(the_seed_decides_the_starting_weights)
{
    tc_recipe recipe = small_recipe(TC_METHOD_TOPOAE);
    tc_model *first = create(&recipe, 1, true), *again = create(&recipe, 2, true);
    recipe.seed++;
    tc_model *other = create(&recipe, 1, true);
    CHECK(same_parameters(first, again) && !same_parameters(first, other));
    size_t count;
    tc_parameter *const *parameters = tc_model_parameters(&count, first);
    CHECK(!strcmp(parameters[count - 1]->name, "latent_scale"));
    CHECK(parameters[count - 1]->values[0] == 1);
    tc_model_free(first);
    tc_model_free(again);
    tc_model_free(other);
}

TEST(steps_do_not_depend_on_the_threads)
{
    for (tc_method method = 0; method <= TC_METHOD_JACOBIAN; method++) {
        test_describe("method %d", method);
        tc_recipe recipe = small_recipe(method);
        uint32_t classes[64];
        tc_model_batch batch = random_batch(&recipe, classes);
        tc_model *models[] = {create(&recipe, 1, true), create(&recipe, 3, true)};
        tc_update update = tc_adam_update(1e-2, 1);
        tc_losses losses[2];
        for (size_t k = 0; k < 4; k++)
            CHECK(tc_model_step(&losses[k % 2], models[k % 2], &batch, &update, test_context()) ==
                  TC_OK);
        CHECK(losses[0].total == losses[1].total && same_parameters(models[0], models[1]));
        tc_model_free(models[0]);
        tc_model_free(models[1]);
        free((void *)batch.samples);
    }
}

TEST(a_model_that_never_learns_evaluates_alike)
{
    for (tc_method method = 0; method <= TC_METHOD_JACOBIAN; method++) {
        test_describe("method %d", method);
        tc_recipe recipe = small_recipe(method);
        uint32_t classes[64];
        tc_model_batch batch = random_batch(&recipe, classes);
        tc_model *models[] = {create(&recipe, 1, true), create(&recipe, 1, false)};
        size_t tensors;
        tc_parameter *const *drawn = tc_model_parameters(&tensors, models[0]);
        tc_parameter *const *blank = tc_model_parameters(&tensors, models[1]);
        for (size_t k = 0; k < tensors; k++)
            memcpy(blank[k]->values, drawn[k]->values, drawn[k]->floats * sizeof(float));
        /* The last batch of an evaluation may be as short as this. */
        for (size_t count = 1; count < recipe.batch; count += 36) {
            batch.count = batch.sample_count = count;
            tc_losses losses[2];
            for (size_t k = 0; k < 2; k++)
                CHECK(tc_model_evaluate(&losses[k], models[k], &batch, test_context()) == TC_OK);
            CHECK(isfinite(losses[0].total) && losses[0].total == losses[1].total);
        }
        tc_model_free(models[0]);
        tc_model_free(models[1]);
        free((void *)batch.samples);
    }
}

TEST(a_weight_that_is_not_a_number_shows_in_the_loss)
{
    for (tc_method method = 0; method <= TC_METHOD_JACOBIAN; method++) {
        test_describe("method %d", method);
        tc_recipe recipe = small_recipe(method);
        uint32_t classes[64];
        tc_model_batch batch = random_batch(&recipe, classes);
        tc_model *model = create(&recipe, 1, true);
        size_t count;
        tc_model_parameters(&count, model)[0]->values[0] = NAN;
        tc_losses losses;
        CHECK(tc_model_step(&losses, model, &batch, &(tc_update){0}, test_context()) == TC_OK);
        CHECK(!isfinite(losses.total));
        tc_model_free(model);
        free((void *)batch.samples);
    }
}
