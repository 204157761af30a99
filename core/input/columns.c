#include "core/input/columns.h"

#include <string.h>

#include "core/runtime/memory.h"

bool tc_names_index(tc_field name)
{
    /* Each time that pandas reads an index back and saves it again, it adds a numbered copy.
     * R's readr calls one "...1". */
    static const char *const names[] = {"", "Unnamed: 0", "...1", NULL};
    static const char copy[] = "Unnamed: 0.";
    return tc_field_is_among(name, names) ||
           (tc_field_length(name) > strlen(copy) && memcmp(name.start, copy, strlen(copy)) == 0);
}

bool tc_names_labels(tc_field name)
{
    static const char *const names[] = {"label", "labels", "class", NULL};
    return tc_field_is_among(name, names);
}

tc_status tc_check_width(size_t width, tc_context *context)
{
    if (width <= TC_MAX_INPUT_COLUMNS)
        return TC_OK;
    return tc_fail(context, TC_LIMIT, "is past the limit of %d columns", TC_MAX_INPUT_COLUMNS);
}

size_t tc_find_column(const tc_headings *headings, const char *const *names)
{
    for (size_t column = 0; headings->names && column < headings->width; column++)
        if (tc_field_is_among(headings->names[column], names))
            return column;
    return TC_NO_COLUMN;
}

tc_status tc_selection_init(tc_selection *selection, size_t width, tc_context *context)
{
    *selection = (tc_selection){0, tc_allocate(width, sizeof(size_t), context), TC_NO_COLUMN};
    if (!selection->place)
        return TC_NO_MEMORY;
    for (size_t column = 0; column < width; column++)
        selection->place[column] = TC_NO_COLUMN;
    return TC_OK;
}

void tc_selection_clear(tc_selection *selection)
{
    free(selection->place);
    *selection = (tc_selection){0};
}

size_t tc_selected_column(const tc_selection *selection, size_t place)
{
    size_t column = 0;
    while (selection->place[column] != place)
        column++;
    return column;
}

static bool is_whole_number(tc_field field)
{
    size_t length = tc_field_length(field);
    return length > 0 && strspn(field.start, "0123456789") >= length;
}

static size_t count_named(size_t *column, const tc_headings *headings, tc_field name)
{
    size_t count = 0, length = tc_field_length(name);
    for (size_t i = 0; headings->names && length > 0 && i < headings->width; i++) {
        if (tc_field_length(headings->names[i]) == length &&
            memcmp(headings->names[i].start, name.start, length) == 0) {
            *column = i;
            count++;
        }
    }
    return count;
}

static tc_status resolve(size_t *column, const tc_headings *headings, tc_field name,
                         tc_context *context)
{
    size_t count = count_named(column, headings, name);
    if (count == 1)
        return TC_OK;
    if (count > 1)
        return tc_fail(context, TC_BAD_INPUT, "%zu columns are named '%.*s'; give a position",
                       count, TC_SHOW_FIELD(name));
    bool numbers_are_names = false;
    for (size_t i = 0; headings->names && i < headings->width; i++)
        numbers_are_names |= is_whole_number(headings->names[i]);
    if (numbers_are_names || !is_whole_number(name))
        return tc_fail(context, TC_BAD_INPUT, "no column is named '%.*s'%s", TC_SHOW_FIELD(name),
                       !headings->names        ? ": there is no header"
                       : is_whole_number(name) ? ": this header has numbers for names"
                                               : "");
    *column = strtoull(name.start, NULL, 10) - 1;
    if (*column < headings->width)
        return TC_OK;
    return tc_fail(context, TC_BAD_INPUT, "there is no column %.*s: they count from 1 to %zu",
                   TC_SHOW_FIELD(name), headings->width);
}

static tc_status select_range(tc_selection *selection, const tc_headings *headings, tc_field item,
                              tc_context *context)
{
    size_t first, last;
    const char *colon = memchr(item.start, ':', tc_field_length(item));
    if (count_named(&first, headings, item) > 0)
        colon = NULL;
    TC_TRY(resolve(&first, headings, colon ? (tc_field){item.start, colon, false} : item, context));
    TC_TRY(
        resolve(&last, headings, colon ? (tc_field){colon + 1, item.end, false} : item, context));
    if (first > last)
        return tc_fail(context, TC_BAD_INPUT, "'%.*s' runs backwards", TC_SHOW_FIELD(item));
    for (size_t column = first; column <= last; column++) {
        if (selection->place[column] != TC_NO_COLUMN)
            return tc_fail(context, TC_BAD_INPUT, "column %zu is chosen twice", column + 1);
        selection->place[column] = selection->count++;
    }
    return TC_OK;
}

static tc_status select_listed(tc_selection *selection, const tc_headings *headings,
                               const char *list, tc_context *context)
{
    tc_fields items = {list, list + strlen(list), {',', 0}};
    tc_status status = TC_OK;
    for (tc_field item; status == TC_OK && tc_next_field(&item, &items);)
        status = select_range(selection, headings, item, context);
    if (status != TC_OK)
        tc_locate_message(context, "--columns");
    return status;
}

static tc_status select_all(tc_selection *selection, const tc_headings *headings,
                            bool refuse_doubtful, tc_context *context)
{
    static const char *const doubtful[] = {"id", "index", "idx", NULL};
    for (size_t column = headings->starts_with_index; column < headings->width; column++) {
        if (column == selection->label)
            continue;
        if (headings->names) {
            tc_field name = headings->names[column];
            bool unnamed_inside = tc_field_length(name) == 0 && selection->count > 0;
            bool in_doubt = unnamed_inside || tc_field_is_among(name, doubtful);
            if (in_doubt && refuse_doubtful)
                return tc_fail(context, TC_BAD_INPUT,
                               "is column %zu ('%.*s') a coordinate? Choose them with --columns",
                               column + 1, TC_SHOW_FIELD(name));
            if (in_doubt || tc_names_index(name) || tc_names_labels(name))
                continue;
        }
        selection->place[column] = selection->count++;
    }
    return TC_OK;
}

tc_status tc_select_columns(tc_selection *selection, const tc_headings *headings,
                            const tc_table_options *options, bool refuse_doubtful,
                            tc_context *context)
{
    TC_TRY(tc_selection_init(selection, headings->width, context));
    for (size_t column = headings->width; headings->names && column-- > 0;)
        if (tc_names_labels(headings->names[column]))
            selection->label = column;
    const char *label = options ? options->label_column : NULL;
    if (label && resolve(&selection->label, headings,
                         (tc_field){label, label + strlen(label), false}, context) != TC_OK) {
        tc_locate_message(context, "--label-column");
        return TC_BAD_INPUT;
    }
    if (options && options->columns)
        return select_listed(selection, headings, options->columns, context);
    return select_all(selection, headings, refuse_doubtful, context);
}
