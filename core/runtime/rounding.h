/* The rounding mode belongs to the thread, and another library may have changed it. */
#ifndef TC_CORE_RUNTIME_ROUNDING_H
#define TC_CORE_RUNTIME_ROUNDING_H

#include <fenv.h>

typedef struct {
    fenv_t environment;
} tc_float_state;

/* Rounds to nearest with no traps. On x86 it also flushes underflow to zero, since subnormal
 * numbers there cost a hundred cycles each. Returns the state to restore. */
tc_float_state tc_enter_fast_rounding(void);
void tc_leave_fast_rounding(tc_float_state saved);

#endif
