/* Losses, gradients and ten optimiser steps against PyTorch's, from the same weights. expected.py
 * has the other side of the formulas here. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "core/runtime/rounding.h"
#include "tests/harness.h"
#include "trainer/models/model.h"

enum { STEPS = 10, MOST_MEMBERS = 16, MOST_SAMPLE_FLOATS = 768 };

/* A tensor's length, and its product with a random vector. */
typedef struct {
    double length, product;
} digest;

typedef struct {
    const char *name;
    digest gradient, change; /* in the first step; over all of them */
} expected_tensor;

typedef struct {
    tc_recipe recipe;
    size_t seeds[STEPS]; /* of the batches */
    tc_losses first, last, evaluated;
    digest codes;
    size_t tensor_count;
    const expected_tensor *tensors;
} expected_run;

static const expected_run runs[] = {
#include "tests/trainer/models/expected.h"
};

static uint64_t key_of(const char *name)
{
    return (uint64_t)crc32(0, (const Bytef *)name, (uInt)strlen(name)) << 32;
}

static float formula(uint64_t key, size_t index)
{
    uint64_t bits = (key + index) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (float)(int)(bits >> 44) * 0x1p-19F - 1;
}

/* Adds `sign` times the starting values. */
static void add_start(float *plain, float sign, const tc_parameter *parameter,
                      const tc_recipe *recipe)
{
    uint64_t key = key_of(parameter->name);
    bool matrix = parameter->rank > 1, bias = strstr(parameter->name, "bias");
    double spread = matrix ? 1 / sqrt((double)tc_parameter_depth(parameter)) : 0.25;
    double middle = !matrix && !bias && !strstr(parameter->name, "mean");
    double lift = bias && recipe->architecture == TC_ARCHITECTURE_CNN13 ? 2 : 0;
    for (size_t k = 0, items = tc_parameter_items(parameter); k < items; k++) {
        double drawn = formula(key, k);
        plain[k] += sign * (float)(middle + spread * drawn + copysign(lift, drawn));
    }
}

static digest digest_of(const float *values, size_t count)
{
    uint64_t key = key_of("probe");
    digest sums = {0};
    for (size_t k = 0; k < count; k++) {
        sums.length += (double)values[k] * values[k];
        sums.product += (double)values[k] * formula(key, k);
    }
    return (digest){sqrt(sums.length), sums.product};
}

typedef struct {
    const expected_run *expected;
    tc_engine engine;
    bool picks;

    tc_model *model;
    tc_parameter *const *parameters;
    size_t parameter_count;
    float samples[MOST_MEMBERS * MOST_SAMPLE_FLOATS + TC_SLACK_FLOATS];
    uint32_t classes[MOST_MEMBERS], picked[MOST_MEMBERS];
} trial;

static void check_near(const trial *self, const char *what, double found, double expected,
                       double margin)
{
    test_describe("run %td on %s%s%s: %s is %.8g, not %.8g within %.2g", self->expected - runs,
                  tc_isa_names[self->engine.isa], self->engine.naive ? ", naive" : "",
                  self->picks ? ", with picks" : "", what, found, expected, margin);
    CHECK(fabs(found - expected) <= margin);
}

static void check_digest(const trial *self, const char *what, digest found, digest expected,
                         double margin)
{
    check_near(self, what, found.length, expected.length, margin);
    check_near(self, what, found.product, expected.product, margin);
}

static void check_losses(const trial *self, tc_losses found, tc_losses expected, double tolerance)
{
    check_near(self, "the total", found.total, expected.total, tolerance * expected.total);
    check_near(self, "the fit", found.fit, expected.fit, tolerance * expected.fit);
    check_near(self, "the penalty", found.penalty, expected.penalty, tolerance * expected.penalty);
    check_near(self, "the error", found.error, expected.error, tolerance * expected.error);
}

static float *room_for(const tc_parameter *parameter)
{
    float *plain = calloc(tc_parameter_items(parameter), sizeof *plain);
    REQUIRE(plain);
    return plain;
}

static void restart(const trial *self)
{
    for (size_t k = 0; k < self->parameter_count; k++) {
        const tc_parameter *parameter = self->parameters[k];
        float *plain = room_for(parameter);
        add_start(plain, 1, parameter, &self->expected->recipe);
        tc_parameter_import(parameter->values, plain, parameter);
        memset(parameter->gradient, 0, parameter->floats * sizeof(float));
        free(plain);
    }
}

/* The last of every four members repeats the second. */
static tc_model_batch make_batch(trial *self, size_t seed, bool picks)
{
    const tc_recipe *recipe = &self->expected->recipe;
    char name[16];
    snprintf(name, sizeof name, "batch %zu", seed);
    uint64_t key = key_of(name);
    size_t floats = tc_extent_floats(recipe->input), made = 0;
    for (size_t i = 0; i < recipe->batch; i++) {
        size_t original = i % 4 == 3 ? i - 2 : i;
        self->picked[i] = original == i ? (uint32_t)made : self->picked[original];
        if (picks && original != i)
            continue;
        for (size_t k = 0; k < floats; k++)
            self->samples[made * floats + k] = formula(key, original * floats + k);
        self->classes[made++] = (uint32_t)((i / 4 + seed) % recipe->classes);
    }
    return (tc_model_batch){self->samples, made, recipe->batch, picks ? self->picked : NULL,
                            self->classes, seed};
}

static tc_losses take_step(trial *self, size_t step, tc_update update)
{
    tc_model_batch batch = make_batch(self, self->expected->seeds[step], self->picks);
    tc_losses losses;
    tc_float_state saved = tc_enter_fast_rounding();
    tc_status status = tc_model_step(&losses, self->model, &batch, &update, test_context());
    tc_leave_fast_rounding(saved);
    REQUIRE(status == TC_OK);
    return losses;
}

static const expected_tensor *expected_of(const trial *self, const tc_parameter *parameter)
{
    size_t k = 0, count = self->expected->tensor_count;
    while (k < count && strcmp(self->expected->tensors[k].name, parameter->name) != 0)
        k++;
    test_describe("PyTorch has no %s", parameter->name);
    REQUIRE(k < count);
    return &self->expected->tensors[k];
}

static void check_gradients(trial *self, double tolerance)
{
    restart(self);
    check_losses(self, take_step(self, 0, (tc_update){0}), self->expected->first, 1e-5);
    double whole = 0;
    for (size_t k = 0; k < self->parameter_count; k++)
        whole = hypot(whole, self->expected->tensors[k].gradient.length);
    for (size_t k = 0; k < self->parameter_count; k++) {
        const tc_parameter *parameter = self->parameters[k];
        float *plain = room_for(parameter);
        tc_parameter_export(plain, parameter->gradient, parameter);
        digest expected = expected_of(self, parameter)->gradient;
        /* A bias that a norm takes away again has no gradient but rounding errors. */
        check_digest(self, parameter->name, digest_of(plain, tc_parameter_items(parameter)),
                     expected, tolerance * (expected.length > 0 ? expected.length : whole / 10));
        free(plain);
    }
}

static void check_steps(trial *self, double tolerance)
{
    const tc_recipe *recipe = &self->expected->recipe;
    restart(self);
    tc_losses losses;
    for (size_t step = 0; step < STEPS; step++)
        losses = take_step(self, step,
                           tc_method_classifies(recipe->method)
                               ? tc_nesterov_update(recipe->rate, recipe->momentum)
                               : tc_adam_update(recipe->rate, step + 1));
    check_losses(self, losses, self->expected->last, tolerance / 10);
    for (size_t k = 0; k < self->parameter_count; k++) {
        const tc_parameter *parameter = self->parameters[k];
        size_t items = tc_parameter_items(parameter);
        float *plain = room_for(parameter);
        tc_parameter_export(plain, parameter->values, parameter);
        double rounding = 4e-7 * digest_of(plain, items).length;
        add_start(plain, -1, parameter, &self->expected->recipe);
        digest expected = expected_of(self, parameter)->change;
        check_digest(self, parameter->name, digest_of(plain, items), expected,
                     tolerance * expected.length + rounding);
        free(plain);
    }

    tc_model_batch batch = make_batch(self, 0, self->picks);
    REQUIRE(tc_model_evaluate(&losses, self->model, &batch, test_context()) == TC_OK);
    check_losses(self, losses, self->expected->evaluated, tolerance / 10);
    batch = make_batch(self, 0, false);
    const float *codes;
    REQUIRE(tc_model_embed(&codes, self->model, &batch, test_context()) == TC_OK);
    check_digest(self, "the codes", digest_of(codes, batch.count * tc_model_code_size(self->model)),
                 self->expected->codes, tolerance / 10 * self->expected->codes.length);
}

typedef struct {
    double gradients, steps; /* relative to each tensor's; 0 leaves the steps out */
} tolerances;

static void check_run(const expected_run *expected, tc_engine engine, tolerances within)
{
    if (expected->recipe.method == TC_METHOD_JACOBIAN) /* for its central difference */
        within = (tolerances){1e-4, within.steps > 0 ? 2e-3 : 0};
    for (bool picks = false, again = true; again; picks = true) {
        trial self = {expected, engine, .picks = picks};
        REQUIRE(tc_model_create(&self.model, &expected->recipe, &engine, true, test_context()) ==
                TC_OK);
        self.parameters = tc_model_parameters(&self.parameter_count, self.model);
        REQUIRE(self.parameter_count == expected->tensor_count);
        check_gradients(&self, within.gradients);
        if (within.steps > 0)
            check_steps(&self, within.steps);
        again = !picks && tc_model_takes_picks(self.model);
        tc_model_free(self.model);
    }
}

/* Each instruction set, and then the naive engine. Large networks cost too much for all of that,
 * except in a long test: `most_engines` take the first step, and `most_stepped` all ten. */
static void check_architecture(tc_architecture architecture, tolerances within, int most_engines,
                               int most_stepped)
{
    int best = (int)tc_best_isa();
    bool thorough = test_cases(1) > 1;
    for (const expected_run *run = runs; run < runs + TC_COUNT(runs); run++)
        for (int k = 0; run->recipe.architecture == architecture && k <= best + 1; k++) {
            tc_engine engine = {(tc_isa)(k > best ? best : best - k), 1, .naive = k > best};
            bool stepped = thorough || k < most_stepped;
            if (thorough || k < most_engines)
                check_run(run, engine, (tolerances){within.gradients, stepped ? within.steps : 0});
        }
}

enum { ALL = TC_ISA_AVX512 + 2 };

TEST(dense_models_agree_with_pytorch)
{
    check_architecture(TC_ARCHITECTURE_DENSE, (tolerances){2e-5, 3e-4}, ALL, ALL);
}

TEST(the_mnist_network_agrees_with_pytorch)
{
    check_architecture(TC_ARCHITECTURE_MNIST_CNN, (tolerances){1e-4, 1e-3}, ALL,
                       getenv("TOPOCERT_SANITIZED") ? 1 : ALL - 1);
}

TEST(cnn13_agrees_with_pytorch)
{
    bool sanitized = getenv("TOPOCERT_SANITIZED");
    check_architecture(TC_ARCHITECTURE_CNN13, (tolerances){1e-4, 1e-3},
                       sanitized ? 1 : (int)tc_best_isa() + 1, !sanitized);
}
