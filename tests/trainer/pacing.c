#include "trainer/run/pacing.h"

#include "tests/harness.h"

TEST(a_stalled_write_does_not_put_off_the_next)
{
    tc_pause pause = {.ratio = 40, .cost = 0.25};
    tc_start_pause(&pause, 0, 0.25);
    CHECK(pause.due == 10.25);
    tc_start_pause(&pause, 11, 3600);
    CHECK(pause.due == 3610);
    tc_start_pause(&pause, 3610, 7200);
    CHECK(pause.due == 7200 + TC_GREATEST_PAUSE_SECONDS);
    tc_start_pause(&pause, 8000, 8000);
    CHECK(pause.due == 8000 + TC_LEAST_PAUSE_SECONDS);
}

/* The time of 20,000 steps that take 1 ms alone, on a machine that preempts at the given rate. */
static double simulate(tc_crew *crew, double together, double preemptions_a_second)
{
    double total = 0;
    for (int step = 0; step < 20000; step++) {
        double seconds = crew->alone ? 1e-3 : together;
        total += seconds;
        if (tc_crew_count_step(crew, seconds))
            tc_crew_choose(crew, crew->preemptions + (long)(preemptions_a_second * crew->seconds));
    }
    return total;
}

TEST(steps_take_one_thread_only_while_that_is_quicker)
{
    tc_crew crew = {0};
    CHECK(simulate(&crew, 5e-4, 10) < 10.001);
    CHECK(simulate(&crew, 5e-4, 300) < 10.5);
    CHECK(simulate(&crew, 2e-2, 300) < 21.5);
    CHECK(simulate(&crew, 5e-4, 0) < 12);
    CHECK(!crew.alone);
}
