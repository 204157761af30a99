/* bench-gemm ROWS DEPTH COLUMNS prints, for each of the two best instruction sets: its name, the
 * cores' peak in operations a second, the seconds of a product with the second operand packed and
 * not, and a checksum. gemm_peer.py builds the same matrices. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "core/gemm/gemm.h"
#include "core/runtime/parallel.h"
#include "tests/bench/gemm/peak.h"

enum { HUGE_PAGE = 1 << 21 };

static const double budget = 0.5;

/* On huge pages, where NumPy puts its arrays. */
static float *pattern(size_t count, size_t period)
{
    size_t bytes = (count * sizeof(float) / HUGE_PAGE + 1) * HUGE_PAGE;
    float *values = aligned_alloc(HUGE_PAGE, bytes);
    if (!values)
        exit(1);
    madvise(values, bytes, MADV_HUGEPAGE);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(i % period) - 2;
    return values;
}

static tc_status spin(size_t index, void *data, tc_context *worker)
{
    double operations = TC_SELECT_KERNEL(multiply_and_add, worker->isa)(&(volatile float){0.5F});
    if (index == 0)
        *(double *)data = operations;
    return TC_OK;
}

static double peak(tc_context *context)
{
    double best = 0;
    for (double end = tc_seconds() + budget; tc_seconds() < end;) {
        double operations = 0, start = tc_seconds();
        tc_parallel_for((size_t)context->threads, spin, &operations, NULL, context);
        best = fmax(best, operations * context->threads / (tc_seconds() - start));
    }
    return best;
}

static double best_time(tc_product product, tc_operand a, tc_operand b, const tc_packed *packed,
                        tc_context *context)
{
    double best = INFINITY;
    for (double end = tc_seconds() + budget; tc_seconds() < end;) {
        double start = tc_seconds();
        if ((packed ? tc_gemm_packed(product, a, packed, context)
                    : tc_gemm(product, a, b, context)) != TC_OK)
            exit(1);
        best = fmin(best, tc_seconds() - start);
    }
    return best;
}

int main(int count, char **words)
{
    if (count != 4)
        return 2;
    size_t rows = strtoul(words[1], NULL, 10), depth = strtoul(words[2], NULL, 10);
    size_t columns = strtoul(words[3], NULL, 10);
    tc_operand a = tc_rows_of(pattern(rows * depth, 5), rows, depth);
    tc_operand b = tc_columns_of(pattern(depth * columns, 7), depth, columns);
    tc_product product = {pattern(rows * columns, 1), columns, false};
    tc_context context;
    tc_context_init(&context);
    tc_packed packed = {0};
    for (int isa = (int)tc_best_isa(); isa == (int)tc_best_isa() || isa > TC_ISA_BASELINE; isa--) {
        context.isa = (tc_isa)isa;
        if (tc_pack(&packed, b, &context) != TC_OK)
            exit(1);
        printf("%s %g ", tc_isa_names[isa], peak(&context));
        printf("%g ", best_time(product, a, b, &packed, &context));
        printf("%g ", best_time(product, a, b, NULL, &context));
        double checksum = 0;
        for (size_t i = 0; i < rows * columns; i++)
            checksum += (double)product.values[i] * (double)(i % 11);
        printf("%.0f\n", checksum);
    }
    tc_packed_clear(&packed);
    free((void *)a.values);
    free((void *)b.values);
    free(product.values);
    return 0;
}
