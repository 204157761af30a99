/* Exact numbers as users write them: 0.1, 1/3, 1e-18. No double is involved. */
#ifndef TC_CORE_NUMBERS_RATIONAL_H
#define TC_CORE_NUMBERS_RATIONAL_H

#include "core/numbers/flint.h"
#include "core/runtime/text.h"

/* The most digits in a number, and the largest exponent either way. */
enum { TC_MAX_NUMBER_DIGITS = 100000 };

/* Reads `length` bytes: a decimal, or a quotient of two. Spaces around it are ignored. */
tc_status tc_rational_parse(fmpq_t value, const char *text, size_t length, tc_context *context);

/* A decimal if one is exact, and a fraction otherwise. tc_rational_parse reads either back. */
void tc_format_rational(tc_text *text, const fmpq *value);

/* Always as an integer or a fraction in lowest terms. */
void tc_format_fraction(tc_text *text, const fmpq_t value);

/* mantissa * 10^exponent, with every digit of the mantissa kept. */
void tc_format_scaled(tc_text *text, const fmpz_t mantissa, slong exponent);

double tc_rational_nearest(const fmpq_t value);

/* The greatest double that is at most `value`. */
double tc_rational_below(const fmpq_t value);

/* Exactly, from a finite double. */
void tc_rational_set_double(fmpq_t value, double from);

/* value = mantissa * 10^exponent */
void tc_rational_set_scaled(fmpq_t value, const fmpz_t mantissa, slong exponent);

#endif
