#include "core/output/cell.h"

#include <math.h>
#include <stdlib.h>

#include "core/numbers/format.h"
#include "core/output/escape.h"

/* Drops the last figure of a decimal such as -1.20e-9, moving away from the value it bounds. */
static void drop_spare_figure(tc_text *out, const char *number, bool is_upper)
{
    bool negative = *number == '-';
    const char *first = number + strspn(number, "-0.");
    const char *end = first + strcspn(first, "e"), *point = strchr(number, '.');
    if (end - first < 2 || (end - first == 2 && point > first)) {
        tc_text_add(out, number);
        return;
    }
    int64_t exponent = (*end ? strtoll(end + 1, NULL, 10) : 0) - (point ? end - point - 1 : 0) + 1;

    /* The figures are put in scratch space past the room that the result can need. */
    size_t length = strlen(number), count = 0;
    char *figures = tc_text_room(out, 2 * length + 32);
    if (!figures)
        return;
    figures += length + 32;
    for (const char *at = first; at < end - 1; at++)
        if (*at != '.')
            figures[count++] = *at;
    if (end[-1] != '0' && is_upper != negative) {
        size_t place = count;
        while (place > 0 && figures[place - 1] == '9')
            figures[--place] = '0';
        if (place > 0) {
            figures[place - 1]++;
        } else {
            figures[0] = '1';
            exponent++;
        }
    }
    if (negative)
        tc_text_add_char(out, '-');
    tc_format_digits(out, figures, count, exponent);
}

void tc_typeset_number(tc_text *out, size_t start)
{
    const char *number = tc_text_string(out) + start;
    if (out->failed)
        return;
    const char *mark = strpbrk(number, "ei");
    if (mark && *mark == 'i') {
        out->length = (size_t)(mark - out->bytes);
        tc_text_add(out, "\\infty");
    } else if (mark) {
        long long exponent = strtoll(mark + 1, NULL, 10);
        out->length = (size_t)(mark - out->bytes);
        if (mark - number == 1 && *number == '1')
            out->length--;
        else
            tc_text_add(out, " \\times ");
        tc_text_printf(out, "10^{%lld}", exponent);
    }
}

static void add_number(tc_text *out, const tc_table *table, size_t row, size_t column,
                       bool for_people)
{
    const tc_column *type = &table->columns[column];
    tc_cell cell = tc_table_cell(table, row, column);
    if (type->kind == TC_COLUMN_INTEGER)
        tc_format_integer(out, cell.integer);
    else if (type->kind == TC_COLUMN_REAL && for_people && type->digits)
        tc_format_rounded(out, cell.real, type->digits);
    else if (type->kind == TC_COLUMN_REAL)
        tc_format_double(out, cell.real);
    else if (type->kind != TC_COLUMN_EXACT && for_people &&
             !strchr(tc_table_text(table, row, column), 'i'))
        drop_spare_figure(out, tc_table_text(table, row, column), type->kind == TC_COLUMN_UPPER);
    else
        tc_text_add_bytes(out, tc_table_text(table, row, column), cell.text.length);
}

static bool is_missing(tc_cell cell, tc_column_kind kind)
{
    return kind == TC_COLUMN_INTEGER ? cell.integer == TC_NO_INTEGER
           : kind == TC_COLUMN_REAL  ? isnan(cell.real)
                                     : cell.text.length == 0;
}

static void add_escaped(tc_text *out, const char *text, tc_format format)
{
    static void (*const escape[])(tc_text *, const char *) = {
        [TC_FORMAT_TEXT] = tc_escape_line,   [TC_FORMAT_CSV] = tc_escape_csv,
        [TC_FORMAT_JSON] = tc_escape_json,   [TC_FORMAT_MARKDOWN] = tc_escape_markdown,
        [TC_FORMAT_LATEX] = tc_escape_latex, [TC_FORMAT_HTML] = tc_escape_xml};
    escape[format](out, text);
}

void tc_format_cell(tc_text *out, const tc_table *table, size_t row, size_t column,
                    tc_format format)
{
    tc_column_kind kind = table->columns[column].kind;
    tc_cell cell = tc_table_cell(table, row, column);
    if (kind == TC_COLUMN_TEXT) {
        add_escaped(out, tc_table_text(table, row, column), format);
    } else if (is_missing(cell, kind)) {
        tc_text_add(out, format == TC_FORMAT_JSON ? "null" : "");
    } else if (format == TC_FORMAT_LATEX) {
        tc_text_add_char(out, '$');
        size_t start = out->length;
        add_number(out, table, row, column, true);
        tc_typeset_number(out, start);
        tc_text_add_char(out, '$');
    } else {
        /* JSON's numbers have no infinity, and readers would round exact ones to doubles. */
        bool quoted = format == TC_FORMAT_JSON && kind != TC_COLUMN_INTEGER &&
                      (kind != TC_COLUMN_REAL || isinf(cell.real));
        if (quoted)
            tc_text_add_char(out, '"');
        add_number(out, table, row, column, tc_format_is_for_people(format));
        if (quoted)
            tc_text_add_char(out, '"');
    }
}

void tc_format_heading(tc_text *out, const tc_column *column, tc_format format)
{
    if (format == TC_FORMAT_LATEX && column->latex)
        tc_text_printf(out, "$%s$", column->latex);
    else if (tc_format_is_for_people(format) && column->heading)
        add_escaped(out, column->heading, format);
    else
        add_escaped(out, column->name, format);
}
