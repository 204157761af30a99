/* The values of one parameter: a number, an inclusive range from:to[:step], or a list of those.
 * Ranges are never expanded, so an axis is small however many values it has. */
#ifndef TC_CORE_NUMBERS_AXIS_H
#define TC_CORE_NUMBERS_AXIS_H

#include "core/numbers/rational.h"

enum { TC_MAX_GRID_CELLS = 1000000000 };

typedef struct {
    fmpz_t first, step, denominator; /* value i is (first + i step) / denominator */
    size_t start, count;             /* the indices that this run covers */
} tc_axis_run;

typedef struct {
    tc_axis_run *runs;
    size_t run_count;
    size_t count;
    fmpq_t least, greatest;
    bool integral;
} tc_axis;

void tc_axis_init(tc_axis *axis);
void tc_axis_clear(tc_axis *axis);

/* Into a freshly initialised axis. A parsed axis has at least one value. */
tc_status tc_axis_parse(tc_axis *axis, const char *text, tc_context *context);

void tc_axis_value(fmpq_t value, const tc_axis *axis, size_t index);

double tc_axis_nearest(const tc_axis *axis, size_t index);

/* For an integral axis whose values fit. */
slong tc_axis_integer(const tc_axis *axis, size_t index);

#endif
