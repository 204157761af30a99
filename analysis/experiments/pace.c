#include "analysis/experiments/pace.h"

#include <math.h>
#include <sys/param.h>

#include "analysis/score/score.h"
#include "trainer/run/train.h"

enum { FIRST_STEPS = 2, MOST_STEPS = 500, SAMPLE_ROWS = 1000 };

static const double ENOUGH_SECONDS = 0.2, SLOW_SECONDS = 0.5, EVALUATION_IN_STEPS = 1.0 / 3;

static double steps_of(const tc_recipe *recipe, const tc_pace *pace)
{
    double steps = (double)recipe->epochs * (double)tc_steps_per_epoch(recipe, pace->training_rows);
    return recipe->steps ? fmin(steps, (double)recipe->steps) : steps;
}

/* On few rows, with no validation, and too slowly to diverge. */
static tc_status rehearse(tc_training *training, tc_recipe recipe, size_t steps, tc_pace *pace,
                          const tc_dataset *dataset, tc_context *context)
{
    if (!tc_method_classifies(recipe.method) && pace->training_rows > SAMPLE_ROWS &&
        recipe.batch < SAMPLE_ROWS) {
        recipe.training_rows = SAMPLE_ROWS;
        recipe.epochs = steps;
    } else {
        recipe.training_rows = pace->training_rows;
    }
    recipe.steps = steps;
    recipe.rate = 1e-6;
    recipe.validation_rows = 0;
    recipe.validation_share = 0;
    tc_status status = tc_train(training, &recipe, dataset, &(tc_training_options){0}, context);
    if (training->trained.model)
        pace->model_bytes = MAX(pace->model_bytes, tc_model_bytes(training->trained.model));
    return status;
}

static tc_status time_steps(double *seconds, const tc_recipe *recipe, size_t steps, tc_pace *pace,
                            const tc_dataset *dataset, tc_context *context)
{
    tc_training training = {0};
    tc_status status = rehearse(&training, *recipe, steps, pace, dataset, context);
    *seconds = training.outcome.seconds / fmax(1, (double)training.outcome.steps);
    tc_training_clear(&training);
    return status == TC_UNDECIDED ? TC_OK : status;
}

/* The first steps touch fresh memory, and one stall can outweigh a few quick steps. So they are
 * timed again at more length until that changes little, unless it is a good part of a run. */
static tc_status time_step(double *seconds, const tc_recipe *recipe, tc_pace *pace,
                           const tc_dataset *dataset, tc_context *context)
{
    TC_TRY(time_steps(seconds, recipe, FIRST_STEPS, pace, dataset, context));
    double most = fmin(MOST_STEPS, steps_of(recipe, pace) / 10);
    for (double before = INFINITY;
         *seconds < before / 2 && *seconds < SLOW_SECONDS && most >= FIRST_STEPS;) {
        before = *seconds;
        double steps = fmax(FIRST_STEPS, fmin(most, ENOUGH_SECONDS / before));
        TC_TRY(time_steps(seconds, recipe, (size_t)steps, pace, dataset, context));
    }
    return TC_OK;
}

/* The measures of quality take time in the square of the rows. */
static tc_status time_measures(double *seconds, const tc_training *training, tc_score_depth depth,
                               size_t rows, tc_context *context)
{
    const tc_part *sample = &training->split.training;
    tc_score score = {0};
    tc_losses losses;
    double started = tc_seconds();
    TC_TRY(tc_trained_losses(&losses, &training->trained, sample, context));
    double pass = tc_seconds() - started;
    tc_status status = tc_score_part(&score, &training->trained, sample, depth, context);
    tc_score_clear(&score);
    /* Scoring makes a pass for the losses, and half of one for the codes. */
    double ratio = fmin((double)rows, TC_MOST_SCORED_ROWS) / (double)sample->count;
    *seconds = fmax(0, tc_seconds() - started - 2.5 * pass) * ratio * ratio;
    return status;
}

static tc_status time_the_rest(tc_pace *pace, const tc_recipe *recipe, const tc_dataset *dataset,
                               tc_context *context)
{
    tc_training training = {0};
    tc_status status = rehearse(&training, *recipe, 1, pace, dataset, context);
    if (status == TC_OK && recipe->method == TC_METHOD_PCA)
        pace->fitting = training.outcome.seconds * (double)pace->training_rows /
                        (double)training.split.training.count;
    if (status == TC_OK && pace->validation_rows > SAMPLE_ROWS)
        status = time_measures(&pace->validating, &training, TC_SCORE_DENSITIES,
                               pace->validation_rows, context);
    if (status == TC_OK && pace->test_rows > SAMPLE_ROWS)
        status = time_measures(&pace->testing, &training, TC_SCORE_ALL, pace->test_rows, context);
    tc_training_clear(&training);
    return status == TC_UNDECIDED ? TC_OK : status;
}

tc_status tc_measure_pace(tc_pace *pace, const tc_recipe *recipes, size_t count,
                          const tc_dataset *dataset, tc_context *context)
{
    tc_split split = {0};
    TC_TRY(tc_split_for_recipe(&split, dataset, recipes, context));
    *pace = (tc_pace){.training_rows = split.training.count,
                      .validation_rows = split.validation.count,
                      .test_rows = split.test.count};
    tc_split_clear(&split);
    if (!tc_method_classifies(recipes->method))
        TC_TRY(time_the_rest(pace, recipes, dataset, context));
    if (recipes->method == TC_METHOD_PCA)
        return TC_OK;

    const tc_recipe *small = recipes, *large = recipes;
    for (const tc_recipe *recipe = recipes; recipe < recipes + count; recipe++) {
        small = recipe->batch < small->batch ? recipe : small;
        large = recipe->batch > large->batch ? recipe : large;
    }
    double quick, slow;
    TC_TRY(time_step(&quick, small, pace, dataset, context));
    if (large->batch > small->batch) {
        TC_TRY(time_step(&slow, large, pace, dataset, context));
        pace->per_member = fmax(0, slow - quick) / (double)(large->batch - small->batch);
    }
    pace->per_step = quick - pace->per_member * (double)small->batch;
    return TC_OK;
}

static double seconds_of(const tc_job *job, const tc_pace *pace)
{
    const tc_recipe *recipe = &job->recipe;
    double rest = pace->fitting + pace->validating + (job->tested ? pace->testing : 0);
    if (recipe->method == TC_METHOD_PCA)
        return rest;
    double validations = recipe->steps > 0 ? 1 : (double)recipe->epochs;
    if (tc_method_classifies(recipe->method))
        validations = fmin(validations, TC_CLASSIFIER_VALIDATIONS);
    double rows =
        validations * (double)pace->validation_rows + (job->tested ? (double)pace->test_rows : 0);
    double batch = (double)recipe->batch;
    return rest + (steps_of(recipe, pace) + EVALUATION_IN_STEPS * rows / batch) *
                      (pace->per_step + pace->per_member * batch);
}

/* An autoencoder's scored rows are held as doubles, and the measures take about as much again. */
void tc_estimate_job(tc_job *job, const tc_pace *pace)
{
    size_t rows = MIN(MAX(pace->validation_rows, pace->test_rows), TC_MOST_SCORED_ROWS);
    size_t scored =
        tc_method_classifies(job->recipe.method) ? 0 : rows * tc_extent_floats(job->recipe.input);
    job->estimate = seconds_of(job, pace);
    job->bytes = pace->model_bytes + 2 * scored * sizeof(double);
}
