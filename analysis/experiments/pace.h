/* The time that a run will take, from a few timed steps. */
#ifndef TC_ANALYSIS_EXPERIMENTS_PACE_H
#define TC_ANALYSIS_EXPERIMENTS_PACE_H

#include "analysis/experiments/job.h"

/* Starts as {0}. */
typedef struct {
    double per_step, per_member;         /* a step takes per_step + per_member * batch seconds */
    double fitting, validating, testing; /* the seconds of PCA, and of the measures of quality */
    size_t training_rows, validation_rows, test_rows;
} tc_pace;

/* For recipes that differ only in their settings. It trains briefly in memory, so a recipe that the
 * data cannot serve is refused here. */
tc_status tc_measure_pace(tc_pace *pace, const tc_recipe *recipes, size_t count,
                          const tc_dataset *dataset, tc_context *context);

/* If it never stops early. */
double tc_job_seconds(const tc_job *job, const tc_pace *pace);

#endif
