/* The rows of a text table, as numbers. */
#ifndef TC_CORE_INPUT_TEXT_ROWS_H
#define TC_CORE_INPUT_TEXT_ROWS_H

#include "core/input/text/layout.h"

/* Reads the selected columns, on all threads. */
tc_status tc_parse_rows(tc_array *values, const tc_layout *layout, const tc_headings *headings,
                        const tc_selection *selection, const tc_table_rules *rules,
                        tc_context *context);

/* TC_LIMIT, with its message, if a table is too large. */
tc_status tc_check_table_size(size_t rows, size_t columns, tc_context *context);

#endif
