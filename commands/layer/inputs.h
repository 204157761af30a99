/* The options with which every command reads its files. */
#ifndef TC_COMMANDS_LAYER_INPUTS_H
#define TC_COMMANDS_LAYER_INPUTS_H

#include "commands/layer/command.h"
#include "core/input/input.h"

/* One group: --input and --metric, then the three of TC_TABLE_OPTIONS. */
extern const tc_option tc_space_options[];

/* For commands that read only tables: --columns, --label-column and --header. */
#define TC_TABLE_OPTIONS (tc_space_options + 2)

/* Reads a file as those options say. `labels` may be NULL. */
tc_status tc_call_read_space(tc_space *space, tc_labels *labels, const tc_call *call,
                             const char *path);

/* For tc_read_space. */
tc_status tc_call_space_format(tc_space_format *format, const tc_call *call);

/* For tc_read_array and tc_read_labels. */
tc_status tc_call_table_options(tc_table_options *options, const tc_call *call);

#endif
