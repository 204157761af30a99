/* The papers' data sets. */
#ifndef TC_TRAINER_DATA_NAMED_H
#define TC_TRAINER_DATA_NAMED_H

#include "trainer/data/dataset.h"

/* Fills the training and test samples of an empty data set, which the caller clears in any case. */
tc_status tc_load_named_set(tc_dataset *dataset, const tc_dataset_source *source,
                            tc_context *context);

#endif
