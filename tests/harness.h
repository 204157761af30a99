/* CUnit, with each test registering itself in the suite of its file.
 *
 * `build/unit-tests WORD` runs the tests whose file or name contains WORD. TOPOCERT_TEST_SEED
 * changes every random stream, and TOPOCERT_TEST_SCALE multiplies the number of random cases. */
#ifndef TC_TESTS_HARNESS_H
#define TC_TESTS_HARNESS_H

#include <CUnit/CUnit.h>

#include "core/numbers/random.h"
#include "core/runtime/context.h"

void test_register(const char *file, const char *name, void (*run)(void));

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        test_register(__FILE__, #name, name);                                                      \
    }                                                                                              \
    static void name(void)

void test_check(bool holds, const char *file, int line, const char *condition);
_Noreturn void test_abandon(const char *file, int line, const char *condition);

/* CHECK goes on after a failure; REQUIRE ends the test. Both are for the main thread only. */
#define CHECK(condition) test_check(condition, __FILE__, __LINE__, #condition)
#define REQUIRE(condition)                                                                         \
    ((condition) ? test_check(true, __FILE__, __LINE__, #condition)                                \
                 : test_abandon(__FILE__, __LINE__, #condition))

/* Names the case at hand, to be printed if a check fails. */
void test_describe(const char *format, ...) TC_PRINTF(1);

/* A context that is fresh for each test. */
tc_context *test_context(void);

/* How many random cases to run, given the usual number. */
size_t test_cases(size_t usual);

/* The stream of one random case. A failure prints the seed and the case. */
tc_random test_random(size_t index);

#endif
