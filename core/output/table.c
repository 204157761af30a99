#include "core/output/table.h"

#include <math.h>
#include <stdlib.h>

void tc_table_init(tc_table *table, const tc_column *columns, size_t column_count)
{
    *table = (tc_table){.columns = columns, .column_count = column_count};
}

void tc_table_clear(tc_table *table)
{
    free(table->cells);
    tc_text_clear(&table->strings);
    *table = (tc_table){0};
}

void tc_table_empty(tc_table *table)
{
    table->cell_count = 0;
    table->strings.length = 0;
}

static void add_cell(tc_table *table, tc_cell cell)
{
    if (table->cell_count == table->cell_capacity) {
        size_t capacity = 2 * table->cell_capacity + 64;
        tc_cell *moved = reallocarray(table->cells, capacity, sizeof *moved);
        if (!moved) {
            table->strings.failed = true;
            return;
        }
        table->cells = moved;
        table->cell_capacity = capacity;
    }
    table->cells[table->cell_count++] = cell;
}

/* Makes a cell of the strings from `start` on. */
static void end_text(tc_table *table, size_t start)
{
    size_t length = table->strings.length - start;
    tc_text_add_char(&table->strings, '\0');
    table->strings.failed |= table->strings.length > UINT32_MAX;
    add_cell(table, (tc_cell){.text = {(uint32_t)start, (uint32_t)length}});
}

void tc_table_add_integer(tc_table *table, int64_t value)
{
    add_cell(table, (tc_cell){.integer = value});
}

void tc_table_add_real(tc_table *table, double value)
{
    add_cell(table, (tc_cell){.real = value});
}

void tc_table_add_bytes(tc_table *table, const char *bytes, size_t length)
{
    size_t start = table->strings.length;
    tc_text_add_bytes(&table->strings, bytes, length);
    end_text(table, start);
}

void tc_table_add_text(tc_table *table, const char *text)
{
    tc_table_add_bytes(table, text, strlen(text));
}

void tc_table_add_rational(tc_table *table, const fmpq_t value)
{
    size_t start = table->strings.length;
    tc_format_rational(&table->strings, value);
    end_text(table, start);
}

void tc_table_add_fraction(tc_table *table, const fmpq_t value)
{
    size_t start = table->strings.length;
    tc_format_fraction(&table->strings, value);
    end_text(table, start);
}

void tc_table_add_decimal(tc_table *table, const tc_decimal *value)
{
    size_t start = table->strings.length;
    tc_format_scaled(&table->strings, value->mantissa, value->exponent);
    end_text(table, start);
}

void tc_table_add_enclosure(tc_table *table, const tc_enclosure *value)
{
    tc_table_add_decimal(table, &value->lower);
    tc_table_add_decimal(table, &value->upper);
}

void tc_table_add_bound(tc_table *table, double bound, slong digits)
{
    bool upper = table->columns[table->cell_count % table->column_count].kind == TC_COLUMN_UPPER;
    fmpq_t exact;
    tc_decimal rounded;
    fmpq_init(exact);
    tc_decimal_init(&rounded);
    tc_rational_set_double(exact, bound);
    tc_decimal_round_rational(&rounded, exact, digits + 1, upper ? TC_ROUND_UP : TC_ROUND_DOWN);
    tc_table_add_decimal(table, &rounded);
    fmpq_clear(exact);
    tc_decimal_clear(&rounded);
}

void tc_table_add_missing(tc_table *table)
{
    tc_column_kind kind = table->columns[table->cell_count % table->column_count].kind;
    if (kind == TC_COLUMN_INTEGER)
        tc_table_add_integer(table, TC_NO_INTEGER);
    else if (kind == TC_COLUMN_REAL)
        tc_table_add_real(table, NAN);
    else
        tc_table_add_text(table, "");
}

void tc_table_add_copy(tc_table *table, const tc_table *from, size_t row, size_t column)
{
    tc_cell cell = tc_table_cell(from, row, column);
    tc_column_kind kind = from->columns[column].kind;
    if (kind == TC_COLUMN_INTEGER || kind == TC_COLUMN_REAL)
        add_cell(table, cell);
    else
        tc_table_add_bytes(table, tc_table_text(from, row, column), cell.text.length);
}

tc_status tc_table_status(const tc_table *table, tc_context *context)
{
    return tc_text_status(&table->strings, context);
}
