/* Principal component analysis, by subspace iteration on our products. The code of a scaled sample
 * x is components (x - mean), and mean + code components is its reconstruction. */
#ifndef TC_TRAINER_PCA_H
#define TC_TRAINER_PCA_H

#include "trainer/data/scaling.h"

/* Starts as {0}. */
typedef struct {
    size_t count, dimension;
    float *mean;
    /* `count` orthonormal rows of `dimension`, by falling variance. The item of greatest magnitude
     * in each is positive. Past the rank of the data they are arbitrary, but still orthonormal. */
    float *components;
    double *variances; /* along each component, divided by the number of samples */
    double total_variance;
} tc_pca;

void tc_pca_clear(tc_pca *pca);

/* The `count` leading components of the part, as tc_scale_samples gives it. More components than
 * dimensions are refused. `naive` sends every product through tc_gemm_naive. The result is left
 * empty on failure, and does not depend on the number of threads. */
tc_status tc_fit_pca(tc_pca *pca, const tc_part *part, const tc_scaling *scaling, size_t count,
                     bool naive, tc_context *context);

#endif
