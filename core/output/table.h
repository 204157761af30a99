/* Rows in memory: a whole result, or one block of a result that streams. */
#ifndef TC_CORE_OUTPUT_TABLE_H
#define TC_CORE_OUTPUT_TABLE_H

#include <stdint.h>

#include "core/numbers/enclosure.h"

typedef enum {
    TC_COLUMN_TEXT,    /* anything; escaped in every format */
    TC_COLUMN_INTEGER, /* TC_NO_INTEGER is a missing value */
    TC_COLUMN_REAL,    /* a double; NaN is a missing value */
    TC_COLUMN_EXACT,   /* a rational, held as text: 0.1, 1/3, inf */
    TC_COLUMN_LOWER,   /* one end of a certified number, held as text with one spare figure */
    TC_COLUMN_UPPER
} tc_column_kind;

#define TC_NO_INTEGER INT64_MIN

/* The fields after `kind` are optional, and apply to the formats for people: text and LaTeX. */
typedef struct {
    const char *name;
    tc_column_kind kind;
    const char *heading; /* in place of the name: "R ≥" */
    const char *latex;   /* the heading in LaTeX's math mode: "R \\ge" */
    bool hidden;         /* such as the end of an enclosure that is not the safe side */
    int digits;          /* round a real to so many significant digits */
} tc_column;

typedef union {
    int64_t integer;
    double real;
    struct {
        uint32_t start, length;
    } text;
} tc_cell;

/* Cells are added row by row, each of its column's kind. Running out of memory is remembered:
 * check tc_table_status once, or pass the table to a sink, which does. */
typedef struct {
    const tc_column *columns; /* borrowed */
    size_t column_count;
    tc_cell *cells;
    size_t cell_count, cell_capacity;
    tc_text strings;
} tc_table;

void tc_table_init(tc_table *table, const tc_column *columns, size_t column_count);
void tc_table_clear(tc_table *table);

/* Drops the rows and keeps the memory. */
void tc_table_empty(tc_table *table);

void tc_table_add_integer(tc_table *table, int64_t value);
void tc_table_add_real(tc_table *table, double value);
void tc_table_add_bytes(tc_table *table, const char *bytes, size_t length);
void tc_table_add_text(tc_table *table, const char *text);
void tc_table_add_rational(tc_table *table, const fmpq_t value);
void tc_table_add_fraction(tc_table *table, const fmpq_t value);
void tc_table_add_decimal(tc_table *table, const tc_decimal *value);
/* Two cells: lower, then upper. */
void tc_table_add_enclosure(tc_table *table, const tc_enclosure *value);
/* A finite bound, rounded outwards to `digits` as its column, lower or upper, requires. */
void tc_table_add_bound(tc_table *table, double bound, slong digits);
void tc_table_add_missing(tc_table *table);
void tc_table_add_copy(tc_table *table, const tc_table *from, size_t row, size_t column);

tc_status tc_table_status(const tc_table *table, tc_context *context);

static inline size_t tc_table_rows(const tc_table *table)
{
    return table->cell_count / table->column_count;
}

static inline tc_cell tc_table_cell(const tc_table *table, size_t row, size_t column)
{
    return table->cells[row * table->column_count + column];
}

/* A cell held as text; "" is a missing value. Valid until the table changes. */
static inline const char *tc_table_text(const tc_table *table, size_t row, size_t column)
{
    return table->strings.bytes + tc_table_cell(table, row, column).text.start;
}

#endif
