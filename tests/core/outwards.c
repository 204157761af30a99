#include "core/numbers/outwards.h"

#include <float.h>
#include <math.h>

#include "core/runtime/rounding.h"
#include "tests/harness.h"

TEST(a_decimal_lies_between_its_two_roundings_even_if_underflow_is_flushed)
{
    static const struct {
        const char *decimal;
        double below, above;
    } cases[] = {{"0", 0, 0},
                 {"0.5", 0.5, 0.5},
                 {"0.1", 0x1.9999999999999p-4, 0x1.999999999999ap-4},
                 {"2.2250738585072014e-308", DBL_MIN, 0x1.0000000000001p-1022},
                 {"2.2e-308", 0, DBL_MIN},
                 {"1e-5000", 0, DBL_MIN},
                 {"-1e-310", -DBL_MIN, 0},
                 {"1e400", DBL_MAX, INFINITY},
                 {"inf", INFINITY, INFINITY}};
    for (size_t k = 0; k < TC_COUNT(cases); k++) {
        tc_float_state saved = tc_enter_fast_rounding();
        double below = tc_round_outwards(cases[k].decimal, false);
        double above = tc_round_outwards(cases[k].decimal, true);
        tc_leave_fast_rounding(saved);
        test_describe("%s", cases[k].decimal);
        CHECK(below == cases[k].below && above == cases[k].above);
    }
}
