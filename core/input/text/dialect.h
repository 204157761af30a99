/* How a text separates its fields and writes its numbers, judged from its first rows. */
#ifndef TC_CORE_INPUT_TEXT_DIALECT_H
#define TC_CORE_INPUT_TEXT_DIALECT_H

#include "core/input/text/records.h"

enum { TC_SAMPLE_ROWS = 32 };

/* What one record holds. Empty fields at its end count in `fields` and nowhere else. */
typedef struct {
    size_t fields, width;
    size_t kinds[TC_FIELD_KINDS];
    tc_field first;
    tc_field_kind first_kind;
    int counts_from; /* its numbers are written 0, 1, 2... or 1, 2, 3...; otherwise -1 */
    bool has_decimals;
    char separator;
} tc_row_shape;

/* Stops just past the limit on columns. */
tc_row_shape tc_row_shape_of(tc_record record, char separator);

/* Under the separator that suits this record best. */
tc_row_shape tc_best_row_shape(tc_record record);

/* The commonest shape among the first rows with a number in them. In a text with none, that of a
 * row of words; in a text with no rows, one of width 0. */
tc_row_shape tc_typical_row_shape(tc_lines lines);

tc_dialect tc_find_dialect(tc_lines rows, char separator);

#endif
