/* Which columns of a table are read, and which holds the labels. */
#ifndef TC_CORE_INPUT_COLUMNS_H
#define TC_CORE_INPUT_COLUMNS_H

#include "core/input/input.h"
#include "core/input/text/records.h"

#define TC_NO_COLUMN SIZE_MAX

typedef struct {
    size_t width;
    tc_field *names;        /* one a column, or NULL; released with free */
    bool starts_with_index; /* although it has no names */
} tc_headings;

bool tc_names_index(tc_field name);
bool tc_names_labels(tc_field name);
tc_status tc_check_width(size_t width, tc_context *context);

/* The first column that has one of the names, which end with NULL; or TC_NO_COLUMN. */
size_t tc_find_column(const tc_headings *headings, const char *const *names);

/* Starts as {0}. */
typedef struct {
    size_t count;
    size_t *place; /* for each column of the table, its place among those read, or TC_NO_COLUMN */
    size_t label;  /* or TC_NO_COLUMN */
} tc_selection;

/* Selects no column. */
tc_status tc_selection_init(tc_selection *selection, size_t width, tc_context *context);
void tc_selection_clear(tc_selection *selection);

/* A column such as "id" may be an index or a coordinate. Unless refused, it is left out. */
tc_status tc_select_columns(tc_selection *selection, const tc_headings *headings,
                            const tc_table_options *options, bool refuse_doubtful,
                            tc_context *context);

/* The column of the table that is read into a place. */
size_t tc_selected_column(const tc_selection *selection, size_t place);

#endif
