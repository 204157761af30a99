/* Leading eigenvectors of a symmetric matrix with no negative eigenvalue, from products with it. */
#ifndef TC_TRAINER_PCA_EIGEN_H
#define TC_TRAINER_PCA_EIGEN_H

#include "core/gemm/gemm.h"

typedef struct {
    size_t dimension;
    tc_gemm_function *gemm;
    /* Multiplies each of `count` rows by the matrix. `calls_left` is a forecast. */
    tc_status (*apply)(float *images, const float *vectors, size_t count, double calls_left,
                       void *data, tc_context *context);
    void *data;
} tc_eigenproblem;

/* The most rows in one product, when so many eigenvectors are wanted. */
size_t tc_eigen_block(size_t count, size_t dimension);

/* `count` orthonormal rows, by falling eigenvalue. */
tc_status tc_leading_eigenvectors(float *vectors, double *values, size_t count,
                                  const tc_eigenproblem *problem, tc_context *context);

#endif
