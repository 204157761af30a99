/* Decimal text to the nearest double, whatever the locale. */
#ifndef TC_CORE_INPUT_TEXT_NUMBER_H
#define TC_CORE_INPUT_TEXT_NUMBER_H

/* Reads a number such as -1.5e-3 from the start of the text, with `mark` as its decimal point.
 * Returns where it ends, or NULL if there is none or it is too large for a double. */
const char *tc_parse_number(double *value, const char *start, const char *end, char mark);

#endif
