/* The wide form of a grid's table: its last parameter runs across the columns. */
#ifndef TC_COMMANDS_GRID_ACROSS_H
#define TC_COMMANDS_GRID_ACROSS_H

#include "commands/grid/rows.h"

/* Starts as {0}. */
typedef struct {
    tc_column *columns;
    tc_text *names; /* three for each column: name, heading and LaTeX */
    size_t column_count;
    tc_table table;
} tc_wide_table;

tc_status tc_wide_table_init(tc_wide_table *wide, const tc_grid_plan *plan, tc_context *context);
void tc_wide_table_clear(tc_wide_table *wide);

/* Replaces the rows with those of a block, which holds whole rows of the wide table. */
void tc_wide_table_fill(tc_wide_table *wide, const tc_block_rows *rows);

#endif
