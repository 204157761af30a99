/* Matrix products in single precision.
 *
 * Each operand is a set of lines of one depth, and entry (i, j) of the product is the dot product
 * of line i of the first with line j of the second. So A B takes the rows of A and the columns of
 * B, and A B^T takes the rows of both. The product overlaps neither operand.
 *
 * An entry depends only on its two lines and on whether the instruction set fuses multiplication
 * with addition: not on the threads, the other lines, or whether an operand was packed. */
#ifndef TC_CORE_GEMM_GEMM_H
#define TC_CORE_GEMM_GEMM_H

#include <stddef.h>
#include <stdint.h>

#include "core/runtime/context.h"

/* Item k of line i is values[i * stride + k * step], with picks[i] for i unless `picks` is NULL. */
typedef struct {
    const float *values;
    size_t count, depth;
    size_t stride, step;
    const uint32_t *picks;
} tc_operand;

/* Of a matrix that is stored row by row. */
static inline tc_operand tc_rows_of(const float *values, size_t rows, size_t columns)
{
    return (tc_operand){values, rows, columns, columns, 1, NULL};
}

static inline tc_operand tc_columns_of(const float *values, size_t rows, size_t columns)
{
    return (tc_operand){values, columns, rows, 1, columns, NULL};
}

static inline const float *tc_line(const tc_operand *lines, size_t index)
{
    return lines->values + (lines->picks ? lines->picks[index] : index) * lines->stride;
}

/* Entry (i, j) is values[i * stride + j]. It is added to if `accumulate`, and else never read. */
typedef struct {
    float *values;
    size_t stride;
    bool accumulate;
} tc_product;

typedef tc_status tc_gemm_function(tc_product product, tc_operand a, tc_operand b,
                                   tc_context *context);

/* Blocked, vectorised and threaded; and the triple loop that is its oracle. */
tc_gemm_function tc_gemm, tc_gemm_naive;

/* The most roundings between a term and an entry of tc_gemm, the term's own included. */
size_t tc_gemm_roundings(size_t depth);

/* A second operand in the kernel's layout: panels of `width` lines, of which the last is filled up
 * with zeros. Starts as {0}; threads may share one, and its items may be changed in place. */
typedef struct {
    float *values;
    size_t count, depth, width;
    size_t capacity;
    tc_isa isa;
} tc_packed;

static inline float *tc_packed_item(const tc_packed *packed, size_t line, size_t k)
{
    size_t lane = line % packed->width;
    return packed->values + (line - lane) * packed->depth + k * packed->width + lane;
}

/* On the calling thread. It allocates only if the room of an earlier packing is too small. */
tc_status tc_pack(tc_packed *packed, tc_operand lines, tc_context *context);
void tc_packed_clear(tc_packed *packed);

/* The lines from `first`, a multiple of TC_PACKED_GROUP. The result is borrowed. */
enum { TC_PACKED_GROUP = 64 };
tc_packed tc_packed_part(const tc_packed *packed, size_t first, size_t count);

/* Allocates nothing. */
tc_status tc_gemm_packed(tc_product product, tc_operand a, const tc_packed *b, tc_context *context);

#endif
