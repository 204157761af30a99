#include "analysis/experiments/pace.h"

#include <math.h>

#include "trainer/run/train.h"

enum { FIRST_STEPS = 2, MOST_STEPS = 500, CLASSIFIER_VALIDATIONS = 40 };

static const double ENOUGH_SECONDS = 0.2, SLOW_SECONDS = 0.5, EVALUATION_IN_STEPS = 1.0 / 3;

static double steps_of(const tc_recipe *recipe, const tc_pace *pace)
{
    double steps = (double)recipe->epochs * (double)tc_steps_per_epoch(recipe, pace->training_rows);
    return recipe->steps ? fmin(steps, (double)recipe->steps) : steps;
}

static tc_status time_steps(double *seconds, tc_recipe recipe, size_t steps,
                            const tc_dataset *dataset, tc_context *context)
{
    recipe.steps = steps;
    recipe.rate = 1e-6; /* so that it cannot diverge */
    recipe.validation_rows = 1;
    tc_training training = {0};
    tc_status status = tc_train(&training, &recipe, dataset, &(tc_training_options){0}, context);
    *seconds = training.outcome.seconds / fmax(1, (double)training.outcome.steps);
    tc_training_clear(&training);
    return status == TC_UNDECIDED ? TC_OK : status;
}

/* The first steps touch fresh memory, and one stall can outweigh a few quick steps. So they are
 * timed again at more length until that changes little, unless it is a good part of a run. */
static tc_status time_step(double *seconds, const tc_recipe *recipe, const tc_pace *pace,
                           const tc_dataset *dataset, tc_context *context)
{
    TC_TRY(time_steps(seconds, *recipe, FIRST_STEPS, dataset, context));
    double most = fmin(MOST_STEPS, steps_of(recipe, pace) / 10);
    for (double before = INFINITY;
         *seconds < before / 2 && *seconds < SLOW_SECONDS && most >= FIRST_STEPS;) {
        before = *seconds;
        double steps = fmax(FIRST_STEPS, fmin(most, ENOUGH_SECONDS / before));
        TC_TRY(time_steps(seconds, *recipe, (size_t)steps, dataset, context));
    }
    return TC_OK;
}

tc_status tc_measure_pace(tc_pace *pace, const tc_recipe *recipes, size_t count,
                          const tc_dataset *dataset, tc_context *context)
{
    tc_split split = {0};
    TC_TRY(tc_split_for_recipe(&split, dataset, recipes, context));
    *pace = (tc_pace){0, 0, split.training.count, split.validation.count, split.test.count};
    tc_split_clear(&split);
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

double tc_job_seconds(const tc_job *job, const tc_pace *pace)
{
    const tc_recipe *recipe = &job->recipe;
    if (recipe->method == TC_METHOD_PCA)
        return 0;
    double validations = recipe->steps > 0 ? 1 : (double)recipe->epochs;
    if (tc_method_classifies(recipe->method))
        validations = fmin(validations, CLASSIFIER_VALIDATIONS);
    double rows =
        validations * (double)pace->validation_rows + (job->tested ? (double)pace->test_rows : 0);
    double batch = (double)recipe->batch;
    return (steps_of(recipe, pace) + EVALUATION_IN_STEPS * rows / batch) *
           (pace->per_step + pace->per_member * batch);
}
