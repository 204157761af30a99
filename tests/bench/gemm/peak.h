/* Multiply-adds that touch no memory, to measure what a core can do. */
#ifndef TC_TESTS_BENCH_GEMM_PEAK_H
#define TC_TESTS_BENCH_GEMM_PEAK_H

#include "core/runtime/isa.h"

/* Returns the number of floating-point operations. */
typedef double peak_kernel(volatile float *seed);
TC_DECLARE_KERNEL(peak_kernel, multiply_and_add);

#endif
