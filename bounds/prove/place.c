#include "bounds/prove/place.h"

#include "core/numbers/enclosure.h"

/* The shorter of a fraction and a decimal. */
static void format_number(tc_text *text, const fmpq_t value)
{
    size_t start = text->length;
    tc_format_fraction(text, value);
    size_t fraction_length = text->length - start;
    text->length = start;
    tc_format_rational(text, value);
    if (text->length - start > fraction_length) {
        text->length = start;
        tc_format_fraction(text, value);
    }
}

/* An end of a box is only a rough place, so a long one is rounded outwards. */
static void format_end(tc_text *text, const tc_range *range, int side)
{
    fmpq_t end;
    fmpq_init(end);
    fmpq_set(end, range->ends[side]->number);
    if (fmpq_height_bits(end) > 16) {
        tc_decimal decimal;
        tc_decimal_init(&decimal);
        tc_decimal_round_rational(&decimal, end, 12, side ? TC_ROUND_UP : TC_ROUND_DOWN);
        tc_decimal_get_rational(end, &decimal);
        tc_decimal_clear(&decimal);
    }
    format_number(text, end);
    fmpq_clear(end);
}

void tc_format_box(tc_text *text, const tc_statement *statement, const tc_box *box)
{
    for (int x = 0; x < statement->variable_count; x++) {
        const tc_range *range = &box->ranges[x];
        bool point = range->ends[0] == range->ends[1];
        tc_text_printf(text, "%s%s %s", x ? ", " : "", statement->variables[x].name,
                       point            ? "= "
                       : range->open[0] ? "in ("
                                        : "in [");
        if (point) {
            format_number(text, range->ends[0]->number);
            continue;
        }
        format_end(text, range, 0);
        tc_text_add(text, ", ");
        format_end(text, range, 1);
        tc_text_add(text, range->open[1] ? ")" : "]");
    }
}
