/* The row sink: every table leaves through here, block by block, in one of the formats. */
#ifndef TC_CORE_OUTPUT_SINK_H
#define TC_CORE_OUTPUT_SINK_H

#include "core/output/cell.h"
#include "core/output/file.h"

/* Starts as {0}. The first rows are held back to choose the widths of aligned columns, so a short
 * table that fails half way prints nothing. */
typedef struct {
    tc_file *file;
    tc_format format;
    tc_table held;
    size_t *widths;
    size_t rows_written;
    bool started;
    tc_text pending;
} tc_sink;

/* The file and the columns are borrowed until tc_sink_finish. */
void tc_sink_init(tc_sink *sink, tc_file *file, tc_format format, const tc_column *columns,
                  size_t column_count);
void tc_sink_clear(tc_sink *sink);

tc_status tc_sink_write(tc_sink *sink, const tc_table *rows, tc_context *context);

/* Ends the table. Committing the file is left to its owner. */
tc_status tc_sink_finish(tc_sink *sink, tc_context *context);

/* Replaces a file with a whole table. */
tc_status tc_save_table(const char *path, const tc_table *table, tc_format format,
                        tc_context *context);

#endif
