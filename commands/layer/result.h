/* A command's table, gathered in memory in place of being printed. commands/run.h reads it. */
#ifndef TC_COMMANDS_LAYER_RESULT_H
#define TC_COMMANDS_LAYER_RESULT_H

#include "commands/run.h"
#include "core/output/table.h"

/* Starts as {0}. */
struct tc_result {
    tc_table table;
    tc_column *columns; /* the table's, with their names and kinds alone */
    bool delivered;     /* the command reached its end, and its files are in place */
};

tc_status tc_result_add_rows(tc_result *result, const tc_table *rows, tc_context *context);

/* Copies the columns. */
tc_status tc_result_finish(tc_result *result, const tc_column *columns, size_t column_count,
                           tc_context *context);

#endif
