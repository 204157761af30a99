/* Loops over threads, with failure, progress and cancellation handled once. */
#ifndef TC_CORE_RUNTIME_PARALLEL_H
#define TC_CORE_RUNTIME_PARALLEL_H

#include <stddef.h>

#include "core/runtime/context.h"

/* `worker` is the thread's own context. It has one thread and no listener, and worker->worker
 * indexes per-thread workspaces. A loop of one task keeps the caller's threads and, if it has a
 * label, the listener. */
typedef tc_status tc_task(size_t index, void *data, tc_context *worker);

/* Runs tasks 0 to count - 1, handed out in rising order. After a failure no later task starts, and
 * the failure returned is that of the lowest index, whatever the number of threads. `label` names
 * the work in progress reports; NULL reports none. */
tc_status tc_parallel_for(size_t count, tc_task *task, void *data, const char *label,
                          tc_context *context);

/* The same, but each task is followed on its thread by `deliver`. Deliveries run one at a time, in
 * the order of their indices, so results can stream from per-thread buffers. */
tc_status tc_parallel_stream(size_t count, tc_task *task, tc_task *deliver, void *data,
                             const char *label, tc_context *context);

#endif
