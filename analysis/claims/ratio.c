#include "analysis/claims/ratio.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

typedef __int128 wide;

static const tc_ratio undefined = {0, 0};

static bool fits(wide value)
{
    return value >= COEFF_MIN && value <= COEFF_MAX;
}

static tc_ratio in_lowest_terms(wide above, wide below)
{
    wide divisor = below;
    for (wide next = above < 0 ? -above : above; next != 0;) {
        wide rest = divisor % next;
        divisor = next;
        next = rest;
    }
    if (below == 0 || !fits(above / divisor) || !fits(below / divisor))
        return undefined;
    return tc_over((int64_t)(above / divisor), (int64_t)(below / divisor));
}

/* Divisions are slow, so common factors stay until they are in the way. */
static tc_ratio narrow(wide above, wide below)
{
    if (fits(above) && fits(below))
        return tc_over((int64_t)above, (int64_t)below);
    return in_lowest_terms(above, below);
}

tc_ratio tc_plus(tc_ratio a, tc_ratio b)
{
    if (a.below == b.below)
        return narrow((wide)a.above + b.above, a.below);
    return narrow((wide)a.above * b.below + (wide)b.above * a.below, (wide)a.below * b.below);
}

tc_ratio tc_minus(tc_ratio a, tc_ratio b)
{
    return tc_plus(a, tc_over(-b.above, b.below));
}

tc_ratio tc_times(tc_ratio a, tc_ratio b)
{
    return narrow((wide)a.above * b.above, (wide)a.below * b.below);
}

tc_ratio tc_power(tc_ratio base, int exponent)
{
    tc_ratio power = tc_whole(1);
    while (exponent-- > 0)
        power = tc_times(power, base);
    return power;
}

tc_ratio tc_complement(tc_ratio value)
{
    return tc_minus(tc_whole(1), value);
}

int tc_ratio_compare(tc_ratio a, tc_ratio b)
{
    wide left = (wide)a.above * b.below, right = (wide)b.above * a.below;
    return (left > right) - (left < right);
}

tc_ratio tc_ratio_max(tc_ratio a, tc_ratio b)
{
    if (a.below == 0 || b.below == 0)
        return undefined;
    return tc_ratio_compare(a, b) < 0 ? b : a;
}

tc_ratio tc_ratio_of_double(double value)
{
    double scaled = value * 1024;
    return fabs(scaled) < 0x1p53 && scaled == floor(scaled) ? tc_over((int64_t)scaled, 1024)
                                                            : undefined;
}

tc_ratio tc_ratio_of_rational(const fmpq_t value)
{
    if (COEFF_IS_MPZ(value->num) || COEFF_IS_MPZ(value->den))
        return undefined;
    return tc_over(value->num, value->den);
}

fmpq tc_ratio_rational(tc_ratio value)
{
    value = in_lowest_terms(value.above, value.below);
    return (fmpq){value.above, value.below};
}

tc_words tc_ratio_words(tc_ratio value)
{
    tc_words words = {""};
    value = in_lowest_terms(value.above, value.below);
    tc_words_add(&words, "%" PRId64, value.above);
    if (value.below != 1)
        tc_words_add(&words, "/%" PRId64, value.below);
    return words;
}

void tc_words_add(tc_words *words, const char *format, ...)
{
    size_t length = strlen(words->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words->text + length, sizeof words->text - length, format, arguments);
    va_end(arguments);
}
