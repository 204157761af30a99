/* How a network's arithmetic is carried out. Results never depend on the number of threads. */
#ifndef TC_TRAINER_NETWORK_ENGINE_H
#define TC_TRAINER_NETWORK_ENGINE_H

#include "core/runtime/context.h"

typedef struct {
    tc_isa isa;
    int threads;
    bool naive; /* every product goes through tc_gemm_naive */
} tc_engine;

/* Does items `first` to `end` - 1. `thread` is below the engine's `threads`. */
typedef void tc_share_task(const void *data, size_t first, size_t end, int thread);

/* Gives each thread one run of the items. `cycles` is roughly what all of them cost on one core,
 * and keeps small work on the calling thread. Unlike tc_parallel_for, it costs nanoseconds there,
 * and other threads take on the caller's rounding and flushing of underflow. */
void tc_share(size_t count, size_t cycles, tc_share_task *task, const void *data,
              const tc_engine *engine);

#endif
