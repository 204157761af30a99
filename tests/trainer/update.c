#include <float.h>
#include <math.h>

#include "tests/harness.h"
#include "trainer/network/update.h"

enum { ITEMS = 4096 };

/* With no earlier state, Adam's first step is -rate g / (|g| + epsilon), which shows its root. */
TEST(adams_first_step_is_within_a_few_roundings_at_every_scale)
{
    static float room[4 * ITEMS], gradient[ITEMS];
    for (tc_isa isa = 0; isa <= tc_best_isa(); isa++) {
        tc_random random = test_random(isa);
        tc_parameter parameter = {"p", 1, {ITEMS}, .start = 0};
        REQUIRE(tc_parameter_lay_out(&parameter, isa) == TC_COUNT(room));
        for (size_t k = 0; k < TC_COUNT(room); k++)
            room[k] = 0;
        tc_parameter_place(&parameter, room);
        for (size_t k = 0; k < ITEMS; k++)
            gradient[k] =
                k == 0 ? 0 : ldexpf((float)tc_random_normal(&random), (int)(k % 120) - 70);
        tc_update update = tc_adam_update(0.5, 1);
        tc_apply_gradient(&parameter, 0, ITEMS, gradient, &update, isa);
        for (size_t k = 0; k < ITEMS; k++) {
            double expected = -0.5 * gradient[k] / (fabs((double)gradient[k]) + 1e-8);
            test_describe("%s, a gradient of %g", tc_isa_names[isa], gradient[k]);
            CHECK(fabs(parameter.values[k] - expected) <= 4 * FLT_EPSILON * fabs(expected));
        }
    }
}
