/* Points as a table: a numbered column for each coordinate, then any labels. */
#ifndef TC_COMMANDS_LAYER_POINTS_H
#define TC_COMMANDS_LAYER_POINTS_H

#include "commands/layer/command.h"
#include "core/input/input.h"

typedef struct {
    const tc_array *points;  /* NULL for the labels alone */
    const tc_labels *labels; /* none if their count is 0 */
    char letter;             /* x1, x2, ... */
    const char *last_name;   /* unless NULL, of the last coordinate */
    const char *label_name;  /* NULL for "label" */
} tc_point_table;

/* In the call's format. An .npy file holds the points or, without any, the labels: these as they
 * are if all are plain digits, or else the numbers of their classes. */
tc_status tc_call_deliver_points(tc_call *call, tc_point_table table);

/* Replaces a CSV file. */
tc_status tc_save_points(const char *path, tc_point_table table, tc_context *context);

#endif
