#include "bounds/certified.h"

#include <float.h>
#include <math.h>

#include "tests/bounds/definition.h"

/* The sign of a decimal less a rational. */
static int compare(const char *decimal, const fmpq_t value)
{
    fmpq_t read;
    fmpq_init(read);
    CHECK(tc_rational_parse(read, decimal, strlen(decimal), test_context()) == TC_OK);
    int order = fmpq_cmp(read, value);
    fmpq_clear(read);
    return order;
}

static void check_doubles_lie_outside(const tc_certified *value)
{
    fmpq_t end;
    fmpq_init(end);
    tc_rational_set_double(end, value->below);
    CHECK(compare(value->lower, end) >= 0);
    tc_rational_set_double(end, value->above);
    CHECK(compare(value->upper, end) <= 0);
    CHECK(value->above - value->below <= fmax(1e-14 * value->above, DBL_MIN));
    fmpq_clear(end);
}

TEST(certified_psi_holds_the_definition_in_decimals_and_in_doubles)
{
    tc_certified value = {0};
    for (size_t i = 0; i < test_cases(100); i++) {
        tc_random random = test_random(i);
        owned_case drawn;
        random_case_init(&drawn, &random, 12);
        describe_case(&drawn.at);
        char *p = fmpq_get_str(NULL, 10, drawn.p), *q = fmpq_get_str(NULL, 10, drawn.q);
        REQUIRE(tc_certify_psi(&value, p, q, (int64_t)drawn.at.b, (int64_t)drawn.at.l,
                               i % 2 ? 15 : 40, test_context()) == TC_OK);
        defined_psi(drawn.c, TC_PSI, &drawn.at);
        CHECK(compare(value.lower, drawn.c) <= 0 && compare(value.upper, drawn.c) >= 0);
        check_doubles_lie_outside(&value);
        flint_free(p);
        flint_free(q);
        owned_case_clear(&drawn);
    }
    CHECK(tc_certify_psi(&value, "1e-99999", "0.999999", 1000000, 1, 15, test_context()) == TC_OK);
    CHECK(value.below == 0 && value.above == DBL_MIN);
    tc_certified_clear(&value);
}

TEST(certified_roots_match_closed_forms)
{
    tc_context *context = test_context();
    tc_certified value = {0};
    /* At b = 2, Ψ = 2 p (1 - q), so R = 1 - (1 - c) / (2 p); and p² + (1 - p)² = 5/9 at 1/3. */
    REQUIRE(tc_certify_mass(&value, "0.3", INT64_MAX, 2, "0.9", 3, context) == TC_OK);
    CHECK(strcmp(value.lower, "0.8333") == 0 && strcmp(value.upper, "0.8334") == 0);
    REQUIRE(tc_certify_mass(&value, value.lower, 1, 2, "0.9", 3, context) == TC_OK);
    CHECK(strcmp(value.lower, "0.9399") == 0);
    REQUIRE(tc_certify_critical(&value, 2, "5/9", 3, context) == TC_OK);
    CHECK(strcmp(value.lower, "0.3333") == 0 && strcmp(value.upper, "0.3334") == 0);
    tc_certified_clear(&value);
}

TEST(nothing_is_certified_outside_the_domain)
{
    tc_context *context = test_context();
    tc_certified value = {0};
    CHECK(tc_certify_psi(&value, "0.1", "0.2", 4, 1, 15, context) == TC_OK);
    CHECK(tc_certify_psi(&value, "0.3", "0.2", 4, 1, 15, context) == TC_BAD_INPUT);
    CHECK(!value.lower && !value.upper);
    CHECK(tc_certify_psi(&value, "-0.1", "0.2", 4, 1, 15, context) == TC_BAD_INPUT);
    CHECK(tc_certify_psi(&value, "0.1", "0.2", 0, 1, 15, context) == TC_BAD_INPUT);
    CHECK(tc_certify_psi(&value, "0.1", "0.2", 4, -1, 15, context) == TC_BAD_INPUT);
    CHECK(tc_certify_psi(&value, "0.1", "0.2", 4, 1, 0, context) == TC_BAD_INPUT);
    CHECK(tc_certify_psi(&value, "0.1", "0.2", 1000001, 1, 15, context) == TC_LIMIT);
    CHECK(tc_certify_psi(&value, "0.1", "0.2", 4, 1, 10001, context) == TC_LIMIT);
    CHECK(tc_certify_mass(&value, "0.1,0.2", 1, 4, "0.9", 15, context) == TC_BAD_INPUT);
    CHECK(tc_certify_mass(&value, "0.1", 1, 4, "90", 15, context) == TC_BAD_INPUT);
    CHECK(strcmp(context->message, "c: 90 is not between 0 and 1") == 0);
    CHECK(tc_certify_critical(&value, 2, "0.4", 15, context) == TC_BAD_INPUT);
}
