/* A run's losses, epoch by epoch. */
#ifndef TC_TRAINER_RUN_LOG_H
#define TC_TRAINER_RUN_LOG_H

#include "core/output/table.h"
#include "trainer/run/train.h"

enum { TC_EPOCH_NUMBERS = sizeof(tc_epoch) / sizeof(double) };

/* Adds the row, and counts it in the outcome. */
tc_status tc_log_epoch(tc_training *training, tc_epoch row, tc_context *context);

/* The caller clears it. */
tc_table tc_log_table(const tc_training *training);

/* Replaces the one in the run's folder. */
tc_status tc_save_log(const tc_training *training, tc_context *context);

#endif
