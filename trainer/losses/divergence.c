/* The encoder's side of a variational autoencoder. */
#include <math.h>
#include <stdbool.h>

#include "trainer/losses/fit.h"

static bool is_clamped(float log_variance)
{
    return fabsf(log_variance) > TC_MOST_LOG_VARIANCE;
}

static float clamp(float log_variance)
{
    return is_clamped(log_variance) ? copysignf(TC_MOST_LOG_VARIANCE, log_variance) : log_variance;
}

void tc_sample_codes(float *codes, float *draws, tc_rows gaussians, tc_random *random)
{
    size_t size = gaussians.columns / 2;
    for (size_t i = 0; i < gaussians.count; i++, codes += size, draws += size) {
        const float *means = tc_nth_row(gaussians, i), *log_variances = means + size;
        for (size_t k = 0; k < size; k++) {
            draws[k] = (float)tc_random_normal(random);
            codes[k] = means[k] + draws[k] * expf(clamp(log_variances[k]) / 2);
        }
    }
}

double tc_code_divergence(float *gradient, tc_rows gaussians, const float *draws,
                          const float *code_gradient, size_t columns)
{
    size_t size = gaussians.columns / 2;
    float share = 1 / (float)(gaussians.count * columns);
    double total = 0;
    for (size_t i = 0; i < gaussians.count; i++) {
        const float *means = tc_nth_row(gaussians, i), *log_variances = means + size;
        for (size_t k = 0, at = i * size; k < size; k++, at++) {
            float log_variance = clamp(log_variances[k]), deviation = expf(log_variance / 2);
            float excess = deviation * deviation - 1;
            total += (double)means[k] * means[k] + (excess - log_variance);
            if (!gradient)
                continue;
            gradient[2 * i * size + k] = code_gradient[at] + share * means[k];
            gradient[(2 * i + 1) * size + k] =
                is_clamped(log_variances[k])
                    ? 0
                    : (code_gradient[at] * draws[at] * deviation + share * excess) / 2;
        }
    }
    return total / 2 / (double)(gaussians.count * columns);
}
