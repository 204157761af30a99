/* The `distance` command compares every two of its files. */
#ifndef TC_COMMANDS_DISTANCE_PAIRS_H
#define TC_COMMANDS_DISTANCE_PAIRS_H

#include "commands/layer/command.h"

enum { TC_DISTANCE_TABLE, TC_MATCHING_TABLE };

/* Adds the rows of one pair of files, each begun with tc_begin_pair_row. `distance` is the one that
 * a plot of all pairs shows. */
typedef tc_status tc_pair_rows(tc_table *rows, double *distance, const size_t pair[2], void *data,
                               tc_context *context);

/* The first two columns of every table. They are left out when there are only two files. */
/* clang-format off */
#define TC_PAIR_COLUMNS \
    {.name = "first", .kind = TC_COLUMN_TEXT}, {.name = "second", .kind = TC_COLUMN_TEXT}
/* clang-format on */

static inline size_t tc_compared_files(const tc_call *call)
{
    return call->operand_count - 1;
}

static inline const char *tc_compared_path(const tc_call *call, size_t file)
{
    return call->operands[file + 1];
}

void tc_begin_pair_row(tc_table *rows, const tc_call *call, const size_t pair[2]);

/* Writes the table. With more than two files, it also draws the plot. */
tc_status tc_compare_pairs(tc_call *call, const tc_column *columns, size_t column_count,
                           tc_pair_rows *add_rows, void *data);

tc_status tc_compare_diagrams(tc_call *call, bool bottleneck);
tc_status tc_compare_clouds(tc_call *call);

#endif
