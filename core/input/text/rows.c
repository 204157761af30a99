#include "core/input/text/rows.h"

#include <math.h>
#include <string.h>

#include "core/runtime/memory.h"
#include "core/runtime/parallel.h"

enum { BLOCK_BYTES = 1 << 19 };

typedef struct {
    tc_lines start;
    size_t first_row;
} block;

typedef struct {
    tc_array *values;
    const tc_layout *layout;
    const tc_headings *headings;
    const tc_selection *selection;
    const tc_table_rules *rules;
    size_t least_fields;
    block *blocks;
    size_t block_count, block_capacity, rows;
} parser;

tc_status tc_check_table_size(size_t rows, size_t columns, tc_context *context)
{
    if (rows > TC_MAX_INPUT_POINTS)
        return tc_fail(context, TC_LIMIT, "is past the limit of %d rows", TC_MAX_INPUT_POINTS);
    if (rows * columns > TC_MAX_INPUT_NUMBERS)
        return tc_fail(context, TC_LIMIT, "is past the limit of %d numbers", TC_MAX_INPUT_NUMBERS);
    return TC_OK;
}

static tc_status find_blocks(parser *self, tc_context *context)
{
    tc_lines place = self->layout->rows, before = place;
    const char *block_start = NULL;
    for (tc_record record; tc_next_record(&record, &place); before = place, self->rows++) {
        if (block_start && before.at - block_start < BLOCK_BYTES)
            continue;
        TC_TRY(tc_check_cancelled(context));
        TC_TRY(tc_check_table_size(self->rows, self->selection->count, context));
        TC_TRY(tc_reserve(&self->blocks, &self->block_capacity, self->block_count + 1,
                          sizeof *self->blocks, context));
        self->blocks[self->block_count++] = (block){before, self->rows};
        block_start = before.at;
    }
    return tc_check_table_size(self->rows, self->selection->count, context);
}

/* A fault in the first row may lie in how the table was taken, and not in the table. */
static const char *advice(const parser *self, tc_field field, size_t row)
{
    double unused;
    bool word = tc_field_value(&unused, field, 0) == TC_FIELD_WORD;
    if (!self->rules->options || row > 0)
        return "";
    if (word && strchr("[({", *field.start))
        return "; a table has no brackets, so save it as CSV or .npy";
    if (self->headings->names)
        return word ? "; --columns or --label-column leaves a column out" : "";
    if (field.start == field.end)
        return "; if the line is a header, add --header yes";
    return word ? "; see --header, --columns and --label-column" : "";
}

static tc_status parse_field(double *value, const parser *self, tc_field field, size_t row,
                             tc_context *context)
{
    if (tc_field_number(value, field, self->layout->dialect.decimal_mark, context) != TC_OK)
        return tc_fail(context, TC_BAD_INPUT, "%s%s", context->message, advice(self, field, row));
    if (isinf(*value) && !self->rules->infinite_values)
        return tc_fail(context, TC_BAD_INPUT, "'%.*s' is not finite", TC_SHOW_FIELD(field));
    return TC_OK;
}

static tc_status parse_row(const parser *self, tc_record record, size_t row, tc_context *context)
{
    double *values = tc_array_row(self->values, row);
    const size_t *places = self->selection->place;
    size_t width = self->headings->width, column = 0, count;
    tc_fields fields = tc_fields_of(record, self->layout->dialect);
    tc_field field;
    for (; column < width && fields.at; column++) {
        size_t place = places[column];
        if (place != TC_NO_COLUMN && tc_take_number(&values[place], &fields))
            continue;
        if (!tc_next_field(&field, &fields))
            break;
        if (place != TC_NO_COLUMN && parse_field(&values[place], self, field, row, context)) {
            tc_locate_message(context, "line %zu, column %zu", record.line, column + 1);
            return TC_BAD_INPUT;
        }
    }
    for (count = column; tc_next_field(&field, &fields); column++)
        if (field.start < field.end)
            count = column + 1;
    if (count >= self->least_fields && count <= width)
        return TC_OK;
    return tc_fail(context, TC_BAD_INPUT,
                   "line %zu, column %zu: the row has %zu field%s, where others have %zu",
                   record.line, (count < width ? count : width) + 1, count, count == 1 ? "" : "s",
                   width);
}

static tc_status parse_block(size_t index, void *data, tc_context *worker)
{
    const parser *self = data;
    tc_lines place = self->blocks[index].start;
    size_t end = index + 1 < self->block_count ? self->blocks[index + 1].first_row : self->rows;
    tc_record record;
    for (size_t row = self->blocks[index].first_row; row < end && tc_next_record(&record, &place);
         row++)
        TC_TRY(parse_row(self, record, row, worker));
    return TC_OK;
}

tc_status tc_parse_rows(tc_array *values, const tc_layout *layout, const tc_headings *headings,
                        const tc_selection *selection, const tc_table_rules *rules,
                        tc_context *context)
{
    parser self = {.values = values,
                   .layout = layout,
                   .headings = headings,
                   .selection = selection,
                   .rules = rules,
                   .least_fields = headings->width};
    while (layout->short_rows && self.least_fields > 0 &&
           selection->place[self.least_fields - 1] == TC_NO_COLUMN)
        self.least_fields--;
    tc_status status = find_blocks(&self, context);
    if (status == TC_OK)
        status = tc_array_init(values, self.rows, selection->count, context);
    if (status == TC_OK)
        status = tc_parallel_for(self.block_count, parse_block, &self, "reading", context);
    free(self.blocks);
    return status;
}
