#include "commands/layer/points.h"

#include "core/output/npy.h"
#include "core/runtime/memory.h"

enum { BLOCK_CELLS = 1 << 14, NAME_BYTES = 24, MOST_DIGITS = 9 };

static bool are_numbered(const tc_labels *labels)
{
    for (size_t k = 0; k < labels->class_count; k++) {
        const char *name = labels->names[k];
        size_t digits = strspn(name, "0123456789");
        if (digits == 0 || digits > MOST_DIGITS || name[digits] || (digits > 1 && *name == '0'))
            return false;
    }
    return true;
}

static const char *label_of(const tc_labels *labels, size_t row)
{
    return labels->names[labels->classes[row]];
}

static tc_status write_rows(tc_call *call, tc_table *rows, tc_point_table table)
{
    size_t count = table.points ? table.points->rows : table.labels->count;
    size_t coordinates = rows->column_count - (table.labels->count > 0);
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; table.points && k < coordinates; k++)
            tc_table_add_real(rows, tc_array_row(table.points, i)[k]);
        if (table.labels->count > 0 && rows->columns[coordinates].kind == TC_COLUMN_INTEGER)
            tc_table_add_integer(rows, strtol(label_of(table.labels, i), NULL, 10));
        else if (table.labels->count > 0)
            tc_table_add_text(rows, label_of(table.labels, i));
        if (rows->cell_count < BLOCK_CELLS && i + 1 < count)
            continue;
        TC_TRY(tc_call_write(call, rows, call->context));
        TC_TRY(tc_progress(call->context, "writing", (double)(i + 1) / (double)count));
        tc_table_empty(rows);
    }
    return tc_call_end(call);
}

static tc_status write_table(tc_call *call, tc_point_table table)
{
    tc_context *context = call->context;
    size_t coordinates = table.points ? table.points->columns : 0;
    char(*names)[NAME_BYTES] = tc_allocate(coordinates, sizeof *names, context);
    tc_column *columns = tc_allocate(coordinates + 1, sizeof *columns, context);
    tc_status status = TC_NO_MEMORY;
    if (names && columns) {
        for (size_t k = 0; k < coordinates; k++) {
            snprintf(names[k], sizeof *names, "%c%zu", table.letter, k + 1);
            bool renamed = table.last_name && k + 1 == coordinates;
            columns[k] = (tc_column){renamed ? table.last_name : names[k], .kind = TC_COLUMN_REAL};
        }
        columns[coordinates] =
            (tc_column){.name = table.label_name ? table.label_name : "label",
                        .kind = are_numbered(table.labels) ? TC_COLUMN_INTEGER : TC_COLUMN_TEXT};
        tc_table rows;
        tc_table_init(&rows, columns, coordinates + (table.labels->count > 0));
        tc_call_begin(call, columns, rows.column_count);
        status = write_rows(call, &rows, table);
        tc_table_clear(&rows);
    }
    free(names);
    free(columns);
    return status;
}

static tc_status write_npy_labels(tc_file *file, const tc_labels *labels, tc_context *context)
{
    if (!are_numbered(labels))
        return tc_write_npy_integers(file, labels->classes, labels->count, context);
    uint32_t *numbers = tc_allocate(labels->count, sizeof *numbers, context);
    if (!numbers)
        return TC_NO_MEMORY;
    for (size_t i = 0; i < labels->count; i++)
        numbers[i] = (uint32_t)strtol(label_of(labels, i), NULL, 10);
    tc_status status = tc_write_npy_integers(file, numbers, labels->count, context);
    free(numbers);
    return status;
}

tc_status tc_call_deliver_points(tc_call *call, tc_point_table table)
{
    if (!call->own_format)
        return write_table(call, table);
    return table.points ? tc_write_npy(&call->file, table.points, call->context)
                        : write_npy_labels(&call->file, table.labels, call->context);
}

tc_status tc_save_points(const char *path, tc_point_table table, tc_context *context)
{
    tc_call call = {context, .format = TC_FORMAT_CSV};
    tc_status status = tc_file_open(&call.file, path, context);
    if (status == TC_OK)
        status = write_table(&call, table);
    if (status == TC_OK)
        status = tc_file_commit(&call.file, context);
    tc_sink_clear(&call.sink);
    tc_file_clear(&call.file);
    return status;
}
