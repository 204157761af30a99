#include "core/runtime/rounding.h"

#if defined(__x86_64__)
#include <pmmintrin.h>
#endif

tc_float_state tc_enter_fast_rounding(void)
{
    tc_float_state saved;
    feholdexcept(&saved.environment);
    fesetround(FE_TONEAREST);
#if defined(__x86_64__)
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
    return saved;
}

void tc_leave_fast_rounding(tc_float_state saved)
{
    fesetenv(&saved.environment);
}
