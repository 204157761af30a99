#include "core/runtime/isa.h"

#include <stddef.h>

const char *const tc_isa_names[] = {"baseline", "avx2", "avx512", NULL};

/* These tests must cover the Makefile's ISA_FLAGS. */
tc_isa tc_best_isa(void)
{
#if defined(__x86_64__)
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2") ||
        !__builtin_cpu_supports("popcnt"))
        return TC_ISA_BASELINE;
    if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512vl"))
        return TC_ISA_AVX2;
    return TC_ISA_AVX512;
#else
    return TC_ISA_BASELINE;
#endif
}
