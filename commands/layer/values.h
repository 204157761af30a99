/* Kinds of option that several commands share. A failure's message names the option. */
#ifndef TC_COMMANDS_LAYER_VALUES_H
#define TC_COMMANDS_LAYER_VALUES_H

#include "commands/layer/command.h"
#include "core/numbers/axis.h"

typedef enum { TC_NOT_BELOW_ZERO, TC_ABOVE_ZERO } tc_axis_floor;

/* A number, list or range. The axis stays empty if the option has no value and no default. */
tc_status tc_call_axis(tc_axis *axis, const tc_call *call, const char *name, tc_axis_floor lowest);

/* One minus a confidence that came from the option `name`, and must lie strictly within (0, 1). */
tc_status tc_call_complement(fmpq_t error, const fmpq_t confidence, const tc_call *call,
                             const char *name);

/* One minus --confidence. */
tc_status tc_call_error(fmpq_t error, const tc_call *call);

/* Refuses an option that only shapes a plot, if no plot is wanted. */
tc_status tc_call_only_with_plot(const tc_call *call, const char *name);

#endif
