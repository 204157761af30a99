#include "tests/harness.h"

#include <CUnit/Basic.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "core/numbers/flint.h"

enum { MOST_TESTS = 2048, MOST_FAILURES_SHOWN = 10 };

static struct {
    const char *file, *name;
    void (*run)(void);
} tests[MOST_TESTS];
static size_t test_count, case_index, failures;
static char description[1024];
static tc_context context;

void test_register(const char *file, const char *name, void (*run)(void))
{
    if (test_count == MOST_TESTS)
        abort();
    tests[test_count].file = file;
    tests[test_count].name = name;
    tests[test_count++].run = run;
}

static unsigned long setting(const char *name, unsigned long usual)
{
    const char *text = getenv(name);
    return text ? strtoul(text, NULL, 10) : usual;
}

void test_check(bool holds, const char *file, int line, const char *condition)
{
    if (!holds && failures++ >= MOST_FAILURES_SHOWN)
        return;
    if (!holds)
        printf("\n%s:%d: seed %lu, case %zu: %s [%s]", file, line, setting("TOPOCERT_TEST_SEED", 0),
               case_index, description, context.message);
    CU_assertImplementation(holds, (unsigned)line, condition, file, "", CU_FALSE);
}

void test_abandon(const char *file, int line, const char *condition)
{
    test_check(false, file, line, condition);
    CU_assertImplementation(CU_FALSE, (unsigned)line, "abandoned", file, "", CU_TRUE);
    abort();
}

void test_describe(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(description, sizeof description, format, arguments);
    va_end(arguments);
}

tc_context *test_context(void)
{
    return &context;
}

size_t test_cases(size_t usual)
{
    return usual * setting("TOPOCERT_TEST_SCALE", 1);
}

tc_random test_random(size_t index)
{
    case_index = index;
    return tc_random_stream(setting("TOPOCERT_TEST_SEED", 0), index);
}

static void start_test(void)
{
    tc_context_init(&context);
    description[0] = '\0';
    case_index = failures = 0;
}

int main(int count, char **arguments)
{
    const char *word = count > 1 ? arguments[1] : "";
    if (CU_initialize_registry() != CUE_SUCCESS)
        return EXIT_FAILURE;
    for (size_t i = 0; i < test_count; i++) {
        if (!strstr(tests[i].file, word) && !strstr(tests[i].name, word))
            continue;
        CU_pSuite suite = CU_get_suite(tests[i].file);
        if (!suite)
            suite =
                CU_add_suite_with_setup_and_teardown(tests[i].file, NULL, NULL, start_test, NULL);
        CU_add_test(suite, tests[i].name, tests[i].run);
    }
    CU_basic_set_mode(count > 1 ? CU_BRM_VERBOSE : CU_BRM_NORMAL);
    CU_basic_run_tests();
    bool passed = CU_get_number_of_tests_run() > 0 && CU_get_number_of_failures() == 0;
    CU_cleanup_registry();
    flint_cleanup_master();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
