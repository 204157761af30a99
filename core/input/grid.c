#include "core/input/grid.h"

#include <math.h>
#include <stdlib.h>

#include "core/input/idx.h"
#include "core/input/npy_strings.h"
#include "core/input/source.h"
#include "core/input/text/rows.h"
#include "core/runtime/memory.h"

void tc_grid_clear(tc_grid *grid)
{
    tc_text_clear(&grid->content);
    free(grid->headings.names);
    tc_selection_clear(&grid->selection);
    tc_array_clear(&grid->values);
    *grid = (tc_grid){0};
}

static const tc_table_options first_line_is_a_header = {.header = TC_HEADER_YES};

tc_status tc_grid_load(tc_grid *grid, const char *path, tc_context *context)
{
    TC_TRY(tc_read_source(&grid->content, path, context));
    bool is_idx = tc_is_idx(&grid->content);
    grid->is_npy = is_idx || tc_is_npy(&grid->content);
    if (is_idx)
        return tc_idx_open(&grid->npy, &grid->content, context);
    if (grid->is_npy) {
        TC_TRY(tc_npy_open(&grid->npy, &grid->content, grid->rules.labels_only, context));
        if (!tc_npy_has_strings(&grid->npy))
            return TC_OK;
        TC_TRY(tc_npy_strings_to_text(&grid->content, &grid->npy, context));
        grid->is_npy = false;
        grid->rules.options = &first_line_is_a_header;
    }
    return tc_decode_text(&grid->content, context);
}

tc_status tc_grid_survey(tc_grid *grid, tc_context *context)
{
    if (grid->is_npy) {
        TC_TRY(tc_check_width(grid->npy.columns, context));
        grid->headings.width = grid->npy.columns;
    } else {
        TC_TRY(tc_find_layout(&grid->layout, &grid->headings, grid->content.bytes, &grid->rules,
                              context));
    }
    return tc_select_columns(&grid->selection, &grid->headings, grid->rules.options,
                             grid->rules.options && !grid->rules.labels_only, context);
}

static tc_status copy_array(tc_grid *grid, tc_context *context)
{
    const tc_npy *npy = &grid->npy;
    TC_TRY(tc_check_table_size(npy->rows, grid->selection.count, context));
    TC_TRY(tc_array_init(&grid->values, npy->rows, grid->selection.count, context));
    for (size_t row = 0; row < npy->rows; row++) {
        TC_TRY(tc_check_cancelled(context));
        double *values = tc_array_row(&grid->values, row);
        for (size_t column = 0; column < npy->columns; column++) {
            size_t place = grid->selection.place[column];
            if (place == TC_NO_COLUMN)
                continue;
            double value = values[place] = tc_npy_value(npy, row, column);
            if (!isfinite(value) && (isnan(value) || !grid->rules.infinite_values))
                return tc_grid_fail(grid, row, place, context, "%s",
                                    isnan(value) ? "NaN is a missing value" : "inf is not finite");
        }
    }
    return TC_OK;
}

tc_status tc_grid_parse(tc_grid *grid, tc_context *context)
{
    if (grid->is_npy)
        return copy_array(grid, context);
    return tc_parse_rows(&grid->values, &grid->layout, &grid->headings, &grid->selection,
                         &grid->rules, context);
}

void tc_names_clear(tc_names *names)
{
    for (size_t k = 0; k < names->count; k++)
        free(names->names[k]);
    free(names->names);
    *names = (tc_names){0};
}

static tc_status copy_names(tc_names *names, const tc_grid *grid, tc_context *context)
{
    tc_names_clear(names);
    if (!grid->headings.names)
        return TC_OK;
    names->names = tc_allocate(grid->selection.count, sizeof *names->names, context);
    if (!names->names)
        return TC_NO_MEMORY;
    names->count = grid->selection.count;
    for (size_t column = 0; column < grid->headings.width; column++) {
        size_t place = grid->selection.place[column];
        if (place == TC_NO_COLUMN)
            continue;
        tc_field name = grid->headings.names[column];
        names->names[place] = tc_allocate(tc_field_length(name) + 1, 1, context);
        if (!names->names[place])
            return TC_NO_MEMORY;
        memcpy(names->names[place], name.start, tc_field_length(name));
    }
    return TC_OK;
}

tc_status tc_grid_read(tc_grid *grid, tc_labels *labels, const char *path, tc_context *context)
{
    TC_TRY(tc_grid_load(grid, path, context));
    TC_TRY(tc_grid_survey(grid, context));
    TC_TRY(tc_grid_parse(grid, context));
    if (grid->values.rows == 0)
        return tc_fail(context, TC_BAD_INPUT, "has no rows of data");
    if (grid->values.columns == 0)
        return tc_fail(context, TC_BAD_INPUT, "has no column but an index or labels");
    if (grid->rules.options && grid->rules.options->names)
        TC_TRY(copy_names(grid->rules.options->names, grid, context));
    return labels ? tc_grid_labels(labels, grid, context) : TC_OK;
}

void tc_grid_locate(const tc_grid *grid, size_t row, size_t place, tc_context *context)
{
    tc_record record = {.line = row + 1};
    tc_lines lines = grid->layout.rows;
    for (size_t i = 0; !grid->is_npy && i <= row; i++)
        tc_next_record(&record, &lines);
    tc_locate_message(context, "%s %zu, column %zu", grid->is_npy ? "row" : "line", record.line,
                      tc_selected_column(&grid->selection, place) + 1);
}

tc_status tc_read_array(tc_array *array, tc_labels *labels, const char *path,
                        const tc_table_options *options, tc_context *context)
{
    tc_array_clear(array);
    if (labels)
        tc_labels_clear(labels);
    tc_grid grid = {.rules = {.options = options}};
    tc_status status = tc_grid_read(&grid, labels, path, context);
    if (status == TC_OK) {
        *array = grid.values;
        grid.values = (tc_array){0};
    }
    tc_grid_clear(&grid);
    return tc_name_source(status, path, context);
}
