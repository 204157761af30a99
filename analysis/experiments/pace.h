/* The time and the memory that a run will take, from a few timed steps. */
#ifndef TC_ANALYSIS_EXPERIMENTS_PACE_H
#define TC_ANALYSIS_EXPERIMENTS_PACE_H

#include "analysis/experiments/job.h"

/* Starts as {0}. */
typedef struct {
    double per_step, per_member;         /* a step takes per_step + per_member * batch seconds */
    double fitting, validating, testing; /* the seconds of PCA, and of the measures of quality */
    size_t training_rows, validation_rows, test_rows;
    size_t model_bytes; /* of the largest */
} tc_pace;

/* For recipes that differ only in their settings. It trains briefly in memory, so a recipe that the
 * data cannot serve is refused here. */
tc_status tc_measure_pace(tc_pace *pace, const tc_recipe *recipes, size_t count,
                          const tc_dataset *dataset, tc_context *context);

/* Sets its `estimate`, as if it never stopped early, and its `bytes`. */
void tc_estimate_job(tc_job *job, const tc_pace *pace);

#endif
