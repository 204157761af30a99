/* The scores of a linear classifier. */
#ifndef TC_ANALYSIS_AUDIT_SCORES_H
#define TC_ANALYSIS_AUDIT_SCORES_H

#include "core/metric/distances.h"

/* scores[j * stride + i] is the product of weight vector j and point i, summed in the order of the
 * coordinates without fused operations. The stride is a multiple of TC_PANEL. */
typedef void tc_score_kernel(double *scores, size_t stride, const tc_array *weights,
                             const tc_distances *points);
TC_DECLARE_KERNEL(tc_score_kernel, tc_linear_scores);

#endif
