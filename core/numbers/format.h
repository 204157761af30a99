/* Numbers as text, whatever the locale. */
#ifndef TC_CORE_NUMBERS_FORMAT_H
#define TC_CORE_NUMBERS_FORMAT_H

#include <stdint.h>

#include "core/runtime/text.h"

void tc_format_integer(tc_text *text, int64_t value);

/* digits * 10^exponent, with every digit kept: plain (0.00120) where that is short, and otherwise
 * scientific (1.20e-9). The first digit is not 0. */
void tc_format_digits(tc_text *text, const char *digits, size_t count, int64_t exponent);

/* The shortest decimal that reads back as `value`; or inf, -inf, nan. */
void tc_format_double(tc_text *text, double value);

/* Rounded to nearest, at 1 to 17 significant digits, without trailing zeros. */
void tc_format_rounded(tc_text *text, double value, int digits);

/* Writes the digits of `value` so that they end just before `end`, and returns the first. */
char *tc_digits_before(char *end, uint64_t value);

#endif
