#include "core/runtime/parallel.h"

#include <string.h>

#include "tests/harness.h"

enum { TASKS = 500 };

typedef struct {
    size_t first_failure, delivered;
    bool out_of_order;
} record;

static tc_status fail_late(size_t index, void *data, tc_context *worker)
{
    const record *seen = data;
    return index < seen->first_failure ? TC_OK : tc_fail(worker, TC_LIMIT, "task %zu", index);
}

static tc_status deliver(size_t index, void *data, tc_context *worker)
{
    (void)worker;
    record *seen = data;
    seen->out_of_order |= index != seen->delivered++;
    return TC_OK;
}

TEST(a_stream_delivers_in_order_up_to_the_first_failure)
{
    tc_context *context = test_context();
    for (context->threads = 1; context->threads <= 5; context->threads += 2) {
        record whole = {.first_failure = TASKS}, cut = {.first_failure = 123};
        CHECK(tc_parallel_stream(TASKS, fail_late, deliver, &whole, NULL, context) == TC_OK);
        CHECK(whole.delivered == TASKS && !whole.out_of_order);
        CHECK(tc_parallel_stream(TASKS, fail_late, deliver, &cut, NULL, context) == TC_LIMIT);
        CHECK(cut.delivered == 123 && !cut.out_of_order);
        CHECK(strcmp(context->message, "task 123") == 0);
    }
}

TEST(a_cancelled_loop_runs_no_task)
{
    record seen = {0};
    tc_cancel(test_context());
    CHECK(tc_parallel_for(TASKS, deliver, &seen, NULL, test_context()) == TC_CANCELLED);
    CHECK(seen.delivered == 0);
}
