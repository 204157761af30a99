/* Batches for a model. A training batch is a function of the options and the step alone, so a run
 * resumes from its step number. */
#ifndef TC_TRAINER_DATA_BATCHES_H
#define TC_TRAINER_DATA_BATCHES_H

#include "trainer/data/scaling.h"
#include "trainer/models/model.h"

typedef struct {
    uint64_t seed;
    size_t size; /* the members of a batch */
    /* If above 1, it divides the size. Each run of so many members is an anchor from the shuffled
     * samples, then draws with replacement from the anchor's class. */
    size_t sub_batch;
    bool classes; /* the model is a classifier */
    bool picks;   /* the model takes picks; they are used for sub-batches with no augmentation */

    /* Augmentation of images in training, drawn afresh for each member. */
    size_t crop_padding; /* zeros on each side, before scaling, and a crop to the old size */
    bool flip;           /* left to right, half of the time */
} tc_batch_options;

/* Refuses what tc_batcher_create would. */
tc_status tc_check_batch_options(const tc_part *training, const tc_batch_options *options,
                                 tc_context *context);

typedef struct tc_batcher tc_batcher;

/* Borrows the part's rows and the scaling. A part too small for one batch is refused. To serve only
 * plain batches, pass a part with its samples and a count of 0. */
tc_status tc_batcher_create(tc_batcher **batcher, const tc_part *training,
                            const tc_scaling *scaling, const tc_batch_options *options,
                            tc_context *context);
void tc_batcher_free(tc_batcher *batcher);

/* An epoch takes each sample once, as a member or as an anchor, but drops the last short batch. */
size_t tc_batches_per_epoch(size_t training_count, const tc_batch_options *options);

/* These allocate nothing, and a batch is valid until the next call of either. */

/* Steps count from 0, through all epochs. */
tc_model_batch tc_training_batch(tc_batcher *batcher, uint64_t step);

/* Up to `size` samples from `first` of any part with the same extent, in order and as they are.
 * It has classes if the options ask for them and the part has labels. */
tc_model_batch tc_plain_batch(tc_batcher *batcher, const tc_part *part, size_t first);

#endif
