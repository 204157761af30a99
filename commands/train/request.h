/* From the options of `train` to a data set, a recipe and a folder. */
#ifndef TC_COMMANDS_TRAIN_REQUEST_H
#define TC_COMMANDS_TRAIN_REQUEST_H

#include "commands/layer/command.h"
#include "trainer/run/train.h"

/* Starts as {0}. The caller clears the data set, whatever the status. */
typedef struct {
    tc_dataset dataset;
    tc_recipe recipe;
    tc_training_options options;
} tc_train_request;

tc_status tc_read_train_request(tc_train_request *request, const tc_call *call);

/* Adds the epochs that --steps needs at the recipe's batch, unless --epochs was given. */
tc_status tc_make_room_for_steps(tc_recipe *recipe, const tc_dataset *dataset, const tc_call *call);

/* One option for each setting of a recipe. */
extern const tc_option tc_recipe_options[];

/* How a file of samples is read, beyond TC_TABLE_OPTIONS. */
extern const tc_option tc_sample_file_options[];

/* Sets what both groups say, and nothing else. */
tc_status tc_call_samples_format(tc_samples_format *format, const tc_call *call);

#endif
