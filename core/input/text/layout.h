/* Where the rows of a text table start, and what its columns are called. */
#ifndef TC_CORE_INPUT_TEXT_LAYOUT_H
#define TC_CORE_INPUT_TEXT_LAYOUT_H

#include "core/input/columns.h"

/* What the caller knows of the table. */
typedef struct {
    const tc_table_options *options; /* NULL where the user has none to give */
    bool infinite_values;            /* are allowed */
    bool numbers_are_data;           /* 0,1,2 is never taken for a header */
    bool labels_only;                /* are wanted, so a row of words may be data */
    /* A row with this field is the header, and rows may then end after the last column read. */
    const char *key_name;
} tc_table_rules;

typedef struct {
    tc_dialect dialect;
    tc_lines rows;
    bool short_rows;
} tc_layout;

tc_status tc_find_layout(tc_layout *layout, tc_headings *headings, const char *text,
                         const tc_table_rules *rules, tc_context *context);

#endif
