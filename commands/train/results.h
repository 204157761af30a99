/* What `train` makes of a run that has ended. */
#ifndef TC_COMMANDS_TRAIN_RESULTS_H
#define TC_COMMANDS_TRAIN_RESULTS_H

#include "analysis/score/score.h"
#include "core/output/table.h"
#include "trainer/run/train.h"

typedef struct {
    const tc_training *training;
    double validation_kl; /* an autoencoder's */
    tc_score test;        /* the caller clears it, whatever the status */
} tc_train_results;

tc_status tc_score_training(tc_train_results *results, const tc_training *training,
                            tc_context *context);

/* One row. The caller clears it. */
tc_table tc_summary_table(const tc_train_results *results);

/* Writes the files that the run's folder still lacks. A run that diverged needs no scores. */
tc_status tc_save_train_results(const tc_train_results *results, tc_context *context);

#endif
