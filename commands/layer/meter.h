/* Reports of progress, as a line for people: "reducing: 40%, 12 s left". */
#ifndef TC_COMMANDS_LAYER_METER_H
#define TC_COMMANDS_LAYER_METER_H

#include <stdbool.h>

/* Starts as {.started = tc_seconds()}. */
typedef struct {
    double started, task_started, last_shown, last_fraction;
    char task[80];
    char line[128]; /* what to show now; empty for nothing */
} tc_meter;

/* True if the line is to be shown anew. It stays empty for the first second, and then changes a few
 * times a second. */
bool tc_meter_update(tc_meter *meter, const char *task, double fraction_done);

#endif
