#include "analysis/plan/plan.h"

#include <math.h>

#include "tests/harness.h"

/* Trials that fail with a known probability: `rate` below the size `enough`, and 0 from there. */
typedef struct {
    uint64_t seed;
    double rate;
    size_t enough;
    ulong least_batch; /* in a smaller one, none fails */
    uint64_t seen;     /* no trial from this number on was asked for */
    bool last_was_new; /* none of the last batch had been asked for before */
} coins;

static tc_status toss(ulong *failures, size_t m, uint64_t first, ulong count, void *data,
                      tc_context *context)
{
    (void)context;
    coins *self = data;
    *failures = 0;
    bool may_fail = m < self->enough && count >= self->least_batch;
    for (uint64_t trial = first; may_fail && trial < first + count; trial++) {
        tc_random random = tc_random_stream(self->seed + m, trial);
        *failures += tc_random_uniform(&random) < self->rate;
    }
    self->last_was_new = first >= self->seen;
    self->seen = first + count > self->seen ? first + count : self->seen;
    return TC_OK;
}

/* A risk and an error of 1/4 fit in a word, and need no clearing. */
static const fmpq quarter = {1, 4};

/* Past its expectation by five standard deviations. */
static bool is_too_many(size_t wrong, size_t runs, double error)
{
    return (double)wrong > (double)runs * error + 5 * sqrt((double)runs * error * (1 - error));
}

/* Every size below the safe one just misses the risk, and the search, whose batches are small,
 * is always fooled. A rule that gave each attempt the whole error would be wrong in most runs. */
TEST(retried_confirmations_keep_the_overall_error)
{
    enum { SAFE = 12, TRIALS = 100 };
    tc_plan_standard standard = {&quarter, &quarter, TRIALS};
    size_t runs = test_cases(300), wrong = 0, retried = 0;
    for (size_t index = 0; index < runs; index++) {
        tc_random random = test_random(index);
        coins trials = {tc_random_bits(&random), 0.251, SAFE, .least_batch = TRIALS};
        tc_confirmed_size size;
        REQUIRE(tc_confirm_size(&size, &standard, SAFE, toss, &trials, test_context()) == TC_OK);
        wrong += size.m < SAFE;
        retried += size.attempts > 2;
        CHECK(size.m < SAFE ? trials.last_was_new && size.risk_upper <= 0.25
                            : size.trials == 0 && isnan(size.risk_upper));
    }
    test_describe("%zu wrong and %zu retried in %zu runs", wrong, retried, runs);
    CHECK(wrong > 0 && retried > runs / 2 && !is_too_many(wrong, runs, 0.25));
}

TEST(the_search_ends_close_above_a_sharp_threshold)
{
    tc_plan_standard standard = {&quarter, &quarter, 0};
    REQUIRE(tc_settle_trials(&standard, test_context()) == TC_OK);
    for (size_t enough = 1; enough < 100000; enough += 1 + enough / 3) {
        test_describe("from %zu on, no trial fails", enough);
        coins trials = {.rate = 1, .enough = enough};
        tc_confirmed_size size;
        REQUIRE(tc_confirm_size(&size, &standard, 1000000, toss, &trials, test_context()) == TC_OK);
        CHECK(size.m >= enough && size.m <= enough + enough / 60);
        CHECK(size.attempts == 1 && size.trials == 1000 && size.failures == 0);
    }
}

/* Of 60 points, 8 are at 1 and the others at 0. A subsample fails, for either distance, exactly
 * when it lies at one end. */
enum { POINTS = 60, FAR = 8 };

static double true_risk(size_t m)
{
    double all_near = 1, all_far = 1;
    for (size_t k = 0; k < m; k++) {
        all_near *= fmax(POINTS - FAR - (double)k, 0) / (POINTS - (double)k);
        all_far *= fmax(FAR - (double)k, 0) / (POINTS - (double)k);
    }
    return all_near + all_far;
}

TEST(confirmed_sizes_cover_a_known_risk)
{
    double values[POINTS];
    for (size_t i = 0; i < POINTS; i++)
        values[i] = i < FAR;
    tc_space space = {.count = POINTS, .points = {POINTS, 1, values}};
    tc_context *context = test_context();
    context->threads = 1;
    size_t runs = test_cases(300), wrong = 0, confirmed = 0;
    for (size_t index = 0; index < runs; index++) {
        tc_random random = test_random(index);
        tc_plan plan = {.epsilon = 0.25, .standard = {&quarter, &quarter, 30}};
        tc_plan_options options = {(tc_plan_target)(index % 2), 0, tc_random_bits(&random)};
        REQUIRE(tc_make_plans(&plan, 1, &space, &options, context) == TC_OK);
        CHECK(true_risk(plan.certified) <= 0.25 && plan.sampled.m <= plan.certified);
        wrong += true_risk(plan.sampled.m) > fmin(plan.sampled.risk_upper, 0.25);
        confirmed += plan.sampled.m < plan.certified;
    }
    test_describe("%zu wrong and %zu confirmed in %zu runs", wrong, confirmed, runs);
    CHECK(confirmed > runs / 2 && !is_too_many(wrong, runs, 0.25));
}
