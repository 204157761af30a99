/* The steps and epochs of a run, for autoencoders and classifiers alike. */
#ifndef TC_TRAINER_RUN_LOOP_H
#define TC_TRAINER_RUN_LOOP_H

#include "trainer/run/train.h"

/* An epoch's mean loss that is so many times the first step's has diverged, though it is finite. */
#define TC_MOST_GROWTH 1e6

/* A run between two steps. With the model's parameters, this is all that the rest depends on. */
typedef struct {
    tc_training *training;
    double first_loss;
    tc_losses sums; /* over the steps since the log's last row */
    float *best; /* the kept epoch's values, parameter by parameter; NULL without early stopping */
} tc_run_state;

/* Makes room for the best weights, if the run will need it. Free `best`. */
tc_status tc_run_state_init(tc_run_state *state, tc_training *training, tc_context *context);

/* Refuses batches that the training rows cannot give. */
tc_status tc_check_batches(const tc_training *training, tc_context *context);

/* Takes the steps that are left, writing checkpoints if the run has a folder, and leaves the model
 * with the weights to keep. Divergence is TC_OK, with the outcome's flag set. */
tc_status tc_take_steps(tc_run_state *state, double checkpoint_seconds, tc_context *context);

/* A context for work that must not be cut short. Its message is the caller's to pass on. */
static inline tc_context tc_uninterrupted(const tc_context *context)
{
    return (tc_context){.threads = context->threads, .isa = context->isa};
}

#endif
