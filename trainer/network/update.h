/* What becomes of a gradient. A layer hands each piece over as soon as it is complete and the old
 * values are no longer needed, so that whole gradients never travel to memory and back. */
#ifndef TC_TRAINER_NETWORK_UPDATE_H
#define TC_TRAINER_NETWORK_UPDATE_H

#include "trainer/network/parameter.h"

#define TC_ADAM_FIRST 0.9
#define TC_ADAM_SECOND 0.999

typedef enum {
    TC_UPDATE_KEEP, /* adds it to the parameter's `gradient`, without the decay */
    TC_UPDATE_ADAM, /* as PyTorch has it by default */
    TC_UPDATE_NESTEROV
} tc_update_kind;

/* {0} keeps. */
typedef struct {
    tc_update_kind kind;
    float rate, momentum, epsilon;
} tc_update;

/* Steps count from 1. */
tc_update tc_adam_update(double rate, uint64_t step);
tc_update tc_nesterov_update(double rate, double momentum);

/* For the stored items from `first`. `count` is rounded up to whole vectors, of which `first` is a
 * multiple; `gradient` is that long, and zero over the padding. Runs on the calling thread. */
void tc_apply_gradient(const tc_parameter *parameter, size_t first, size_t count,
                       const float *gradient, const tc_update *update, tc_isa isa);

/* Applies the gradient that was kept, and sets it to zero. */
void tc_apply_kept_gradient(const tc_parameter *parameter, const tc_update *update, tc_isa isa);

typedef void tc_update_kernel(const tc_parameter *parameter, size_t first, size_t count,
                              const float *gradient, const tc_update *update);
TC_DECLARE_KERNEL(tc_update_kernel, tc_update_items);

#endif
