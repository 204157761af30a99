#include "core/input/text/number.h"

#include <math.h>
#include <stdlib.h>

#include "core/numbers/flint.h"
#include "core/runtime/text.h"
#include "tests/harness.h"

static bool parses_as_strtod_does(const char *text)
{
    char *end;
    double value = NAN, expected = strtod(text, &end);
    const char *after = tc_parse_number(&value, text, text + strlen(text), '.');
    test_describe("%.60s gives %a, not %a", text, value, expected);
    if (end == text || isinf(expected))
        return after == NULL;
    return after == end && value == expected && !signbit(value) == !signbit(expected);
}

TEST(hard_numbers_round_to_nearest)
{
    static const char *const texts[] = {"0",
                                        "-0",
                                        "+.5",
                                        "5.",
                                        ".",
                                        "-",
                                        "",
                                        "1e",
                                        "1e+",
                                        "1E+2x",
                                        "1.6967853e-001",
                                        "0e999999",
                                        "9007199254740993",
                                        "9007199254740993.0",
                                        "9007199254740993.0000000000000000000001",
                                        "18446744073709551616",
                                        "18446744073709551616e-5",
                                        "1e23",
                                        "1e-400",
                                        "1e309",
                                        "2.4703282292062327e-324",
                                        "2.4703282292062328e-324",
                                        "2.2250738585072011e-308",
                                        "1.7976931348623158e308",
                                        "1.7976931348623159e308",
                                        "1e-99999999999999999999999",
                                        "0.000000000000000000000000000001e30",
                                        "000000000000000000000001.5",
                                        "1.2345678:"};
    for (size_t i = 0; i < TC_COUNT(texts); i++)
        CHECK(parses_as_strtod_does(texts[i]));
}

TEST(random_digits_round_to_nearest)
{
    for (size_t i = 0, cases = test_cases(100000); i < cases; i++) {
        tc_random random = test_random(i);
        char text[48];
        size_t count = 1 + tc_random_below(&random, 22);
        for (size_t k = 0; k <= count; k++)
            text[k] = (char)('0' + tc_random_below(&random, 10));
        text[tc_random_below(&random, count + 1)] = '.';
        int range = i % 16 ? 25 : 330;
        snprintf(text + count + 1, 16, "e%d",
                 (int)tc_random_below(&random, 2 * (uint64_t)range) - range);
        CHECK(parses_as_strtod_does(text));
    }
}

TEST(numbers_at_and_near_midpoints_round_to_nearest)
{
    mpfr_t midpoint;
    mpfr_init2(midpoint, 54);
    for (size_t i = 0, cases = test_cases(10000); i < cases; i++) {
        tc_random random = test_random(i);
        int exponent = i % 50 ? (int)tc_random_below(&random, 90) - 80 : -1070;
        mpfr_set_ui_2exp(midpoint, tc_random_bits(&random) >> 10 | 1, exponent, MPFR_RNDN);
        char text[1000];
        mpfr_snprintf(text, sizeof text, "%.*Re", i % 10 ? 18 : 900, midpoint);
        CHECK(parses_as_strtod_does(text));
        strchr(text, 'e')[-1] = '1';
        CHECK(parses_as_strtod_does(text));
    }
    mpfr_clear(midpoint);
}
