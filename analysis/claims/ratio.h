/* Small exact fractions, passed by value, for searches that try millions of cases. */
#ifndef TC_ANALYSIS_CLAIMS_RATIO_H
#define TC_ANALYSIS_CLAIMS_RATIO_H

#include <stdint.h>

#include "core/numbers/flint.h"

/* Not always in lowest terms. `below` is positive, or 0 for a result that is undefined or does not
 * fit 62 bits. Such a result spreads through arithmetic, and leaves a claim undecided. */
typedef struct {
    int64_t above, below;
} tc_ratio;

static inline tc_ratio tc_over(int64_t above, int64_t below)
{
    return (tc_ratio){above, below};
}

static inline tc_ratio tc_whole(int64_t value)
{
    return (tc_ratio){value, 1};
}

tc_ratio tc_plus(tc_ratio a, tc_ratio b);
tc_ratio tc_minus(tc_ratio a, tc_ratio b);
tc_ratio tc_times(tc_ratio a, tc_ratio b);
tc_ratio tc_power(tc_ratio base, int exponent);

/* 1 - value */
tc_ratio tc_complement(tc_ratio value);

/* The sign of a - b, where both are defined. */
int tc_ratio_compare(tc_ratio a, tc_ratio b);
tc_ratio tc_ratio_max(tc_ratio a, tc_ratio b);

/* Undefined unless `value` is a multiple of 1/1024 of moderate size. */
tc_ratio tc_ratio_of_double(double value);
tc_ratio tc_ratio_of_rational(const fmpq_t value);

/* For a defined value. The result is small enough to need no clearing. */
fmpq tc_ratio_rational(tc_ratio value);

/* A short string by value, to use as an argument: printf("%s", tc_ratio_words(x).text). */
typedef struct {
    char text[256];
} tc_words;

tc_words tc_ratio_words(tc_ratio value);

/* Appends, and cuts what does not fit. */
void tc_words_add(tc_words *words, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
