/* A product whose operands are read where they lie: in images, panels or transformed tiles. */
#ifndef TC_TRAINER_LAYERS_CONVOLUTION_PRODUCT_H
#define TC_TRAINER_LAYERS_CONVOLUTION_PRODUCT_H

#include "core/runtime/context.h"

/* Memory that is wanted next. */
typedef struct {
    const float *values;
    size_t floats;
} tc_fetched;

/* For r < rows and c < columns, adds up a[r * a_row + j * a_run + k * a_step] times
 * b[c + j * b_run + k * b_step], over j < runs and within each over k < depth, in that order. Then
 * it adds start[r * start_row + c], unless that is NULL, and stores it in to[r * to_row + c].
 *
 * `runs` and `depth` are at least 1, and the columns are at most a panel's. `b` is read in whole
 * vectors, but what lies past the columns reaches no result. */
typedef struct {
    size_t rows, columns, runs, depth;
    const float *a;
    size_t a_row, a_run, a_step;
    const float *b;
    size_t b_run, b_step;
    const float *start;
    size_t start_row;
    float *to;
    size_t to_row;
    tc_fetched ahead[2]; /* fetched at an even pace, unless the first is empty */
} tc_strided_product;

typedef void tc_strided_kernel(const tc_strided_product *product);
TC_DECLARE_KERNEL(tc_strided_kernel, tc_multiply_strided);

/* For half a vector of columns, which fill the lanes by taking four terms at once. The depth is a
 * multiple of 4, and each four rows of `b` are interleaved in two vectors. The rows of `to` are
 * adjacent. Rows of `a` are read, and rows of `to` written, up to a multiple of TC_NARROW_ROWS. */
enum { TC_NARROW_ROWS = 8 };
typedef void tc_narrow_kernel(float *to, const float *a, size_t a_row, size_t rows, const float *b,
                              size_t depth);
TC_DECLARE_KERNEL(tc_narrow_kernel, tc_multiply_narrow);

#endif
