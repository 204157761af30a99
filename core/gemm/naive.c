#include "core/gemm/gemm.h"

tc_status tc_gemm_naive(tc_product product, tc_operand a, tc_operand b, tc_context *context)
{
    for (size_t i = 0; i < a.count; i++) {
        TC_TRY(tc_check_cancelled(context));
        for (size_t j = 0; j < b.count; j++) {
            const float *x = tc_line(&a, i), *y = tc_line(&b, j);
            float sum = 0, *entry = &product.values[i * product.stride + j];
            for (size_t k = 0; k < a.depth; k++)
                sum += x[k * a.step] * y[k * b.step];
            *entry = product.accumulate ? *entry + sum : sum;
        }
    }
    return TC_OK;
}
