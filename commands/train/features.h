/* Columns that a model, or a measure of one, should not take unasked. */
#ifndef TC_COMMANDS_TRAIN_FEATURES_H
#define TC_COMMANDS_TRAIN_FEATURES_H

#include "core/input/input.h"

/* Refuses a column that is named like a target or an identifier, unless the options chose it. */
tc_status tc_check_features(const tc_names *names, const tc_table_options *options,
                            const char *path, tc_context *context);

#endif
