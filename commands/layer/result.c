#include "commands/layer/result.h"

#include <math.h>

#include "core/numbers/outwards.h"
#include "core/runtime/memory.h"

static bool is_held_as_text(tc_column_kind kind)
{
    return kind != TC_COLUMN_INTEGER && kind != TC_COLUMN_REAL;
}

tc_status tc_result_add_rows(tc_result *result, const tc_table *rows, tc_context *context)
{
    TC_TRY(tc_table_status(rows, context));
    if (rows->cell_count == 0)
        return TC_OK;
    tc_table *all = &result->table;
    size_t shift = all->strings.length;
    if (shift + rows->strings.length > UINT32_MAX)
        return tc_fail(context, TC_LIMIT,
                       "a table in memory holds up to 4 GiB of digits and text; use --output");
    TC_TRY(tc_reserve(&all->cells, &all->cell_capacity, all->cell_count + rows->cell_count,
                      sizeof *all->cells, context));
    TC_TRY(tc_reserve(&all->strings.bytes, &all->strings.capacity, shift + rows->strings.length + 1,
                      1, context));

    tc_cell *added =
        memcpy(all->cells + all->cell_count, rows->cells, rows->cell_count * sizeof *rows->cells);
    all->cell_count += rows->cell_count;
    if (rows->strings.length > 0)
        tc_text_add_bytes(&all->strings, rows->strings.bytes, rows->strings.length);
    for (size_t column = 0; column < rows->column_count; column++)
        if (is_held_as_text(rows->columns[column].kind))
            for (size_t at = column; at < rows->cell_count; at += rows->column_count)
                added[at].text.start += (uint32_t)shift;
    return TC_OK;
}

tc_status tc_result_finish(tc_result *result, const tc_column *columns, size_t column_count,
                           tc_context *context)
{
    result->columns = tc_allocate(column_count, sizeof *result->columns, context);
    if (!result->columns)
        return TC_NO_MEMORY;
    result->table.columns = result->columns;
    result->table.column_count = column_count;
    for (size_t k = 0; k < column_count; k++) {
        result->columns[k] = (tc_column){strdup(columns[k].name), .kind = columns[k].kind};
        if (!result->columns[k].name)
            return tc_fail(context, TC_NO_MEMORY, "out of memory");
    }
    return TC_OK;
}

void tc_result_free(tc_result *result)
{
    if (!result)
        return;
    for (size_t k = 0; k < result->table.column_count; k++)
        free((char *)result->columns[k].name);
    free(result->columns);
    tc_table_clear(&result->table);
    free(result);
}

size_t tc_result_rows(const tc_result *result)
{
    return result->table.column_count ? tc_table_rows(&result->table) : 0;
}

const char *tc_result_name(const tc_result *result, size_t column)
{
    return column < result->table.column_count ? result->columns[column].name : NULL;
}

size_t tc_result_column(const tc_result *result, const char *name)
{
    size_t column = 0;
    while (column < result->table.column_count && strcmp(result->columns[column].name, name) != 0)
        column++;
    return column;
}

static bool has_cell(const tc_result *result, size_t row, size_t column)
{
    return column < result->table.column_count && row < tc_result_rows(result);
}

const char *tc_result_text(const tc_result *result, size_t row, size_t column)
{
    return has_cell(result, row, column) && is_held_as_text(result->columns[column].kind)
               ? tc_table_text(&result->table, row, column)
               : NULL;
}

static double round_to_nearest(const char *exact)
{
    if (strchr(exact, 'i'))
        return *exact == '-' ? -INFINITY : INFINITY;
    fmpq_t value;
    fmpq_init(value);
    bool parsed = tc_rational_parse(value, exact, strlen(exact), &(tc_context){0}) == TC_OK;
    double nearest = parsed ? tc_rational_nearest(value) : NAN;
    fmpq_clear(value);
    return nearest;
}

double tc_result_number(const tc_result *result, size_t row, size_t column)
{
    if (!has_cell(result, row, column))
        return NAN;
    tc_column_kind kind = result->columns[column].kind;
    tc_cell cell = tc_table_cell(&result->table, row, column);
    if (kind == TC_COLUMN_REAL)
        return cell.real;
    if (kind == TC_COLUMN_INTEGER)
        return cell.integer == TC_NO_INTEGER ? NAN : (double)cell.integer;
    if (kind == TC_COLUMN_TEXT || cell.text.length == 0)
        return NAN;
    const char *text = tc_table_text(&result->table, row, column);
    return kind == TC_COLUMN_EXACT ? round_to_nearest(text)
                                   : tc_round_outwards(text, kind == TC_COLUMN_UPPER);
}
