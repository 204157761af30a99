#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/numbers/format.h"
#include "tests/harness.h"

static bool prints_as(double value, const char *expected)
{
    tc_text text = {0};
    tc_format_double(&text, value);
    test_describe("%s for %s", tc_text_string(&text), expected);
    bool same = strcmp(tc_text_string(&text), expected) == 0;
    tc_text_clear(&text);
    return same;
}

TEST(doubles_print_as_people_write_them)
{
    CHECK(prints_as(0, "0"));
    CHECK(prints_as(0.1, "0.1"));
    CHECK(prints_as(-1200, "-1200"));
    CHECK(prints_as(1.00000001, "1.00000001"));
    CHECK(prints_as(0.1 + 0.2, "0.30000000000000004"));
    CHECK(prints_as(3e-200, "3e-200"));
    CHECK(prints_as(1e23, "1e23"));
    CHECK(prints_as(0x1p-1074, "5e-324"));
    CHECK(prints_as(-INFINITY, "-inf"));
}

static int significant_digits(const char *text)
{
    int count = 0, through_last_nonzero = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++) {
        count += *text != '.';
        if (*text != '.' && *text != '0')
            through_last_nonzero = count;
    }
    return through_last_nonzero;
}

TEST(doubles_read_back_exactly_and_have_no_spare_digit)
{
    tc_text text = {0};
    for (size_t i = 0, cases = test_cases(50000); i < cases; i++) {
        tc_random random = test_random(i);
        int range = i % 8 ? 60 : 1000;
        int exponent = (int)tc_random_below(&random, 2 * (uint64_t)range) - range;
        double value = i % 3 == 0 ? ldexp(1 + tc_random_uniform(&random), exponent)
                       : i % 3 == 1
                           ? (double)(1 + tc_random_below(&random, 1000000)) / 1000
                           : nextafter(ldexp(1, exponent), ldexp((double)(i / 3 % 3), exponent));
        text.length = 0;
        tc_format_double(&text, value);
        const char *printed = tc_text_string(&text);
        test_describe("%a as %s", value, printed);
        CHECK(strtod(printed, NULL) == value);

        char shorter[40];
        int digits = significant_digits(printed);
        snprintf(shorter, sizeof shorter, "%.*e", digits > 1 ? digits - 2 : 0, value);
        CHECK(digits == 1 || strtod(shorter, NULL) != value);
    }
    tc_text_clear(&text);
}
