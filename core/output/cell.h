/* One cell or heading as the text of a format. Users' text stays text in each. */
#ifndef TC_CORE_OUTPUT_CELL_H
#define TC_CORE_OUTPUT_CELL_H

#include "core/output/table.h"

typedef enum {
    TC_FORMAT_TEXT,
    TC_FORMAT_CSV,
    TC_FORMAT_JSON,
    TC_FORMAT_MARKDOWN,
    TC_FORMAT_LATEX,
    TC_FORMAT_HTML,
    TC_FORMAT_COUNT
} tc_format;

/* These formats leave out hidden columns, and the spare figure of a certified number. */
static inline bool tc_format_is_for_people(tc_format format)
{
    return format == TC_FORMAT_TEXT || format == TC_FORMAT_LATEX || format == TC_FORMAT_HTML;
}

void tc_format_cell(tc_text *out, const tc_table *table, size_t row, size_t column,
                    tc_format format);
void tc_format_heading(tc_text *out, const tc_column *column, tc_format format);

/* Rewrites the number from `start` to the end of `out` for LaTeX's math mode. */
void tc_typeset_number(tc_text *out, size_t start);

#endif
