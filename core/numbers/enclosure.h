/* Certified numbers: two decimals, rounded outwards, with the true value between them. */
#ifndef TC_CORE_NUMBERS_ENCLOSURE_H
#define TC_CORE_NUMBERS_ENCLOSURE_H

#include "core/numbers/rational.h"

enum { TC_MAX_DIGITS = 10000 };

/* mantissa * 10^exponent. The mantissa is 0, or has exactly the number of figures asked for. */
typedef struct {
    fmpz_t mantissa;
    slong exponent;
} tc_decimal;

/* For `digits` certified digits, each end has digits + 1 figures. */
typedef struct {
    tc_decimal lower, upper;
} tc_enclosure;

typedef enum { TC_ROUND_DOWN, TC_ROUND_UP } tc_rounding;

void tc_decimal_init(tc_decimal *decimal);
void tc_decimal_clear(tc_decimal *decimal);
void tc_decimal_set(tc_decimal *decimal, const tc_decimal *from);
bool tc_decimal_equal(const tc_decimal *a, const tc_decimal *b);
void tc_decimal_get_rational(fmpq_t value, const tc_decimal *decimal);
/* For drawing: not certified. */
double tc_decimal_approximate(const tc_decimal *decimal);
void tc_decimal_round_rational(tc_decimal *decimal, const fmpq_t value, slong figures,
                               tc_rounding rounding);

/* Moves a positive decimal to its neighbour with as many figures. */
void tc_decimal_step(tc_decimal *decimal, slong figures, tc_rounding direction);

/* An enclosure whose bytes are all zero is initialised, and is [0, 0]. */
void tc_enclosure_init(tc_enclosure *enclosure);
void tc_enclosure_clear(tc_enclosure *enclosure);
void tc_enclosure_negate(tc_enclosure *enclosure);

/* The narrowest enclosure of `value`. */
void tc_enclosure_set_rational(tc_enclosure *enclosure, const fmpq_t value, slong digits);

/* Encloses every point of a finite ball, whose decimal exponent must fit a word. The cost does not
 * grow with the exponent; in return, an end that is a decimal may move out by one unit. */
void tc_enclosure_set_ball(tc_enclosure *enclosure, const arb_t ball, slong digits);

/* How many steps of tc_decimal_step lie between non-negative ends: 0, 1, 2, or 3 for more. */
int tc_enclosure_steps(const tc_enclosure *enclosure, slong digits);

/* Enough bits to tell apart the neighbours among decimals of digits + 1 figures. */
slong tc_bits_for_digits(slong digits);

#endif
