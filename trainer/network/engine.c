#include "trainer/network/engine.h"

#include <fenv.h>
#include <omp.h>
#include <sys/param.h>

/* Fewer do not repay waking a thread and moving the data to its cache. */
enum { CYCLES_A_THREAD = 12000 };

void tc_share(size_t count, size_t cycles, tc_share_task *task, const void *data,
              const tc_engine *engine)
{
    int threads = (int)MIN(MIN(count, cycles / CYCLES_A_THREAD), (size_t)engine->threads);
    if (threads <= 1) {
        task(data, 0, count, 0);
        return;
    }
    fenv_t callers;
    fegetenv(&callers);
#pragma omp parallel num_threads(threads)
    {
        size_t thread = (size_t)omp_get_thread_num(), team = (size_t)omp_get_num_threads();
        fenv_t own;
        if (thread != 0) {
            fegetenv(&own);
            fesetenv(&callers);
        }
        task(data, thread * count / team, (thread + 1) * count / team, (int)thread);
        if (thread != 0)
            fesetenv(&own);
    }
}
