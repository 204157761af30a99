/* One panel of a product, on the calling thread, for callers that do their own blocking. */
#ifndef TC_CORE_GEMM_PANEL_H
#define TC_CORE_GEMM_PANEL_H

#include "core/gemm/kernel.h"

enum { TC_LOOKAHEAD_REGIONS = 48 };

/* Memory that is wanted next. Products fetch it in order, at a pace that hides it behind their
 * arithmetic. Starts with `count` and `done` at 0. */
typedef struct {
    size_t count, done;
    struct {
        const float *values;
        size_t floats;
    } regions[TC_LOOKAHEAD_REGIONS];
} tc_lookahead;

static inline void tc_look_ahead(tc_lookahead *ahead, const float *values, size_t floats)
{
    if (ahead->count < TC_LOOKAHEAD_REGIONS && floats > 0) {
        ahead->regions[ahead->count].values = values;
        ahead->regions[ahead->count++].floats = floats;
    }
}

/* `a` has a step of 1. `kernel` is NULL for the triple loop. */
void tc_multiply_panel(tc_product product, const tc_operand *a, const tc_gemm_panel *b,
                       tc_lookahead *ahead, const tc_gemm_kernel *kernel);

#endif
