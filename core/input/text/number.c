/* strtod takes several times longer than the rest of reading. So a number of up to 19 digits and
 * modest exponent, which is nearly every one, is rounded here by one exact operation. */
#include "core/input/text/number.h"

#include <endian.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXACT_DIGITS = 15,    /* fit in a double */
    WORD_DIGITS = 19,     /* fit in 64 bits */
    EXACT_TENS = 22,      /* 10^22 is a double */
    WORD_FIVES = 27,      /* 5^27 fits in 64 bits */
    DECISIVE_DIGITS = 768 /* no midpoint of two doubles has more */
};

static bool is_digit(const char *at, const char *end)
{
    return at < end && (unsigned char)(*at - '0') < 10;
}

/* Appends the digits to *digits, which wraps round if they are too many. */
static inline const char *add_digits(uint64_t *digits, const char *at, const char *end)
{
    for (; is_digit(at, end); at++)
        *digits = 10 * *digits + (uint64_t)(*at - '0');
    return at;
}

/* The same, eight at a time: neighbouring digits merge into pairs, then fours, then the eight. */
static const char *add_many_digits(uint64_t *digits, const char *at, const char *end)
{
    for (; end - at >= 8; at += 8) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        word = le64toh(word) ^ 0x3030303030303030;
        if ((word | (word + 0x7676767676767676)) & 0x8080808080808080)
            break;
        word = (10 * word + (word >> 8)) & 0x00ff00ff00ff00ff;
        word = (100 * word + (word >> 16)) & 0x0000ffff0000ffff;
        *digits = 100000000 * *digits + (uint32_t)(10000 * word + (word >> 32));
    }
    return add_digits(digits, at, end);
}

static const char *add_exponent(int64_t *exponent, const char *start, const char *end)
{
    if (end - start < 2 || (*start | 0x20) != 'e')
        return start;
    const char *at = start + 1 + (start[1] == '-' || start[1] == '+');
    if (!is_digit(at, end))
        return start;
    int64_t written = 0;
    for (; is_digit(at, end); at++)
        if (written < INT64_MAX / 100)
            written = 10 * written + (*at - '0');
    *exponent += start[1] == '-' ? -written : written;
    return at;
}

/* digits / 10^places, for digits and places above 0. The quotient by 5^places gets 62 or 63 bits,
 * of which the last also records any remainder; converting that rounds as the true quotient would.
 */
static double divide_exactly(uint64_t digits, int places)
{
    /* clang-format off */
    static const uint64_t fives[WORD_FIVES + 1] = {
        1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625,
        1220703125, 6103515625, 30517578125, 152587890625, 762939453125, 3814697265625,
        19073486328125, 95367431640625, 476837158203125, 2384185791015625, 11920928955078125,
        59604644775390625, 298023223876953125, 1490116119384765625, 7450580596923828125};
    /* clang-format on */
    uint64_t divisor = fives[places];
    int shift = 62 + __builtin_clzll(digits) - __builtin_clzll(divisor);
    unsigned __int128 dividend = (unsigned __int128)digits << shift;
    uint64_t quotient = (uint64_t)(dividend / divisor);
    quotient |= quotient * divisor != (uint64_t)dividend;

    uint64_t scale_bits = (uint64_t)(1023 - shift - places) << 52;
    double scale;
    memcpy(&scale, &scale_bits, sizeof scale);
    return (double)(int64_t)quotient * scale;
}

/* Any number, as digits and an exponent: with no decimal point, strtod ignores the locale. */
__attribute__((noinline)) static double convert_slowly(const char *at, const char *end,
                                                       int64_t exponent)
{
    char text[DECISIVE_DIGITS + 32];
    int count = 0;
    bool dropped_nonzero = false;
    for (; at < end; at++) {
        if (!is_digit(at, end) || (count == 0 && *at == '0'))
            continue;
        if (count < DECISIVE_DIGITS) {
            text[count++] = *at;
        } else {
            dropped_nonzero |= *at != '0';
            exponent++;
        }
    }
    snprintf(text + count, sizeof text - (size_t)count, "%de%lld", dropped_nonzero,
             (long long)exponent - 1);
    return strtod(text, NULL);
}

static bool fits_a_word(const char *at, const char *end, int64_t count)
{
    for (; count > WORD_DIGITS && at < end && (*at == '0' || !is_digit(at, end)); at++)
        count -= *at == '0';
    return count <= WORD_DIGITS;
}

const char *tc_parse_number(double *value, const char *start, const char *end, char mark)
{
    static const double tens[EXACT_TENS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    static const double signs[] = {1, -1}; /* a branch on the sign would be unpredictable */
    if (start == end)
        return NULL;
    bool negative = *start == '-';
    start += negative | (*start == '+');

    uint64_t digits = 0;
    const char *last = add_digits(&digits, start, end);
    int64_t count = last - start, exponent = 0;
    if (last < end && *last == mark) {
        const char *fraction = last + 1;
        last = add_many_digits(&digits, fraction, end);
        exponent = fraction - last;
        count -= exponent;
    }
    if (count == 0)
        return NULL;
    const char *after = add_exponent(&exponent, last, end);

    double size;
    if (count <= EXACT_DIGITS && exponent >= 0 && exponent <= EXACT_TENS)
        size = (double)(int64_t)digits * tens[exponent];
    else if (count <= EXACT_DIGITS && exponent < 0 && exponent >= -EXACT_TENS)
        size = (double)(int64_t)digits / tens[-exponent];
    else if (exponent < 0 && exponent >= -WORD_FIVES && fits_a_word(start, last, count))
        size = digits ? divide_exactly(digits, (int)-exponent) : 0;
    else
        size = convert_slowly(start, last, exponent);
    *value = signs[negative] * size;
    return isinf(size) ? NULL : after;
}
