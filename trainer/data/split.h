/* Disjoint training, validation and test rows. */
#ifndef TC_TRAINER_DATA_SPLIT_H
#define TC_TRAINER_DATA_SPLIT_H

#include "trainer/data/dataset.h"

/* The rows depend only on these, the number of samples and, if stratified, their classes. */
typedef struct {
    uint64_t seed, number;
    bool stratified; /* each part has the classes in the proportions of the whole */
    /* Held out if the data set has no test samples, the same rows for every `number`. */
    double test_share;
    /* 0 for all that the other parts leave. Otherwise the rows do not depend on the validation's.
     */
    size_t training_count;
    size_t validation_count; /* 0 for the share */
    double validation_share; /* of the rows outside the test; 0 for no validation */
} tc_split_options;

/* Starts as {0}, and borrows from the data set. Each part's rows rise. A share above 0 gets at
 * least one row, and so does training. */
typedef struct {
    tc_part training, validation, test;
} tc_split;

void tc_split_clear(tc_split *split);

/* Replaces the split. Sizes that the data cannot supply are refused. */
tc_status tc_split_dataset(tc_split *split, const tc_dataset *dataset,
                           const tc_split_options *options, tc_context *context);

#endif
