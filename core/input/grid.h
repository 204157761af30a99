/* A table of either kind, text or NumPy, that can still say where each value came from. */
#ifndef TC_CORE_INPUT_GRID_H
#define TC_CORE_INPUT_GRID_H

#include "core/input/npy.h"
#include "core/input/text/layout.h"

/* Starts as {0}, but for the rules. */
typedef struct {
    tc_table_rules rules;
    tc_text content;
    bool is_npy; /* or IDX */
    tc_npy npy;
    tc_layout layout;
    tc_headings headings;
    tc_selection selection;
    tc_array values;
} tc_grid;

void tc_grid_clear(tc_grid *grid);

/* The steps. First the content, as decoded text or as an array with a sound header. */
tc_status tc_grid_load(tc_grid *grid, const char *path, tc_context *context);
/* Then the headings, and the selection that the rules' options make, which the caller may change.
 */
tc_status tc_grid_survey(tc_grid *grid, tc_context *context);
/* Then the values. */
tc_status tc_grid_parse(tc_grid *grid, tc_context *context);

/* All the steps, for a table that must have a value. `labels` may be NULL. */
tc_status tc_grid_read(tc_grid *grid, tc_labels *labels, const char *path, tc_context *context);

/* Those of the selection, after the values. */
tc_status tc_grid_labels(tc_labels *labels, const tc_grid *grid, tc_context *context);

/* Puts the line and column of one of the values before the message. */
void tc_grid_locate(const tc_grid *grid, size_t row, size_t place, tc_context *context);

#define tc_grid_fail(grid, row, place, context, ...)                                               \
    (tc_set_message(context, __VA_ARGS__), tc_grid_locate(grid, row, place, context), TC_BAD_INPUT)

#endif
